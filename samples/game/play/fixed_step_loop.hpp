#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "play/simulation.hpp"

namespace game {

/// Turns fixed steps into a game that can be seen at any time, whatever the frame rate.
class FixedStepLoop {
 public:
  /// Asked once for each step.
  using Player = std::function<Input(const State&)>;

  explicit FixedStepLoop(std::uint64_t seed);

  /// Plays on to `seconds` after the start, and returns what happened. Time never goes back.
  std::vector<Event> advance_to(double seconds, const Player& player);

  /// The game at the time last advanced to.
  State now() const;

 private:
  State before_;
  State after_;
  double seconds_ = 0;
};

}  // namespace game
