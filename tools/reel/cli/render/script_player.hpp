#pragma once

#include "tools/reel/cli/render/render_plan.hpp"
#include "tools/reel/launch/input_injector.hpp"

namespace reel::cli {

/// Gives the program the script's input, while its clock is held.
class Performer {
 public:
  /// Before the program starts. Throws if the script needs more keys than the display has.
  Performer(const ShootingPlan& plan, launch::XConnection display);

  /// The tick at which the program must next be held.
  std::optional<std::int64_t> next_tick() const;

  /// On return the program has, ready to be read, all the input up to this tick.
  void perform_until(std::int64_t tick, Size window);

 private:
  void find_next_input();

  const ShootingPlan& plan_;
  launch::Hands hands_;
  std::size_t next_cue_ = 0;
};

}  // namespace reel::cli
