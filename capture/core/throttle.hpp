#pragma once

#include <cstddef>

#include "base/clock.hpp"

namespace reel {

/// Under lasting overload, lets only every nth frame in: an even, lower rate looks far better than
/// bursts of drops. It tries the next higher rate now and then, less often the more that fails.
class Throttle {
 public:
  explicit Throttle(FrameRate rate);

  /// Whether the frame that is due at `tick` may go in, with `backlog` frames still in flight.
  bool offer(Tick tick, std::size_t backlog);

  /// A frame that was let in found no room.
  void note_drop() { dropped_ = true; }

  /// 0 is the full rate. Levels 1 and 2 both halve it, so that the owner can shed other work first.
  int level() const { return level_; }
  int stride() const;

 private:
  void end_window();
  void step_down();

  static constexpr int least_calm_windows = 4;

  Tick window_;  // Half a second.
  Tick window_end_;
  Tick last_passed_ = -1;
  int level_ = 0;
  bool dropped_ = false;
  std::size_t peak_backlog_ = 0;
  int bad_windows_ = 0;
  int calm_windows_ = 0;
  int calm_windows_needed_ = least_calm_windows;  // Before a step up.
  int probe_windows_left_ = 0;  // Windows until the last step up counts as a success.
};

}  // namespace reel
