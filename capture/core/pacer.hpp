#pragma once

#include <optional>

#include "base/clock.hpp"

namespace reel {

/// Puts frames that come at any times onto the video's grid, at most one to a tick.
class Pacer {
 public:
  explicit Pacer(FrameRate rate) : rate_(rate) {}

  /// The tick for a frame drawn at `time`, or none if the video needs no frame yet.
  std::optional<Tick> offer(Time time);

  /// Marks the tick as filled.
  void take(Tick tick) { last_taken_ = tick; }
  Tick last_taken() const { return last_taken_; }

 private:
  FrameRate rate_;
  Tick last_taken_ = -1;
  std::optional<double> last_position_;
  double usual_interval_ = 1;  // In ticks.
};

}  // namespace reel
