#pragma once

#include <reel/frame.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace reel {

/// A frame's place on the video's grid: tick n is at n/fps seconds.
using Tick = std::int64_t;

inline double seconds_in(Time time) { return std::chrono::duration<double>(time).count(); }
inline Time time_of(double seconds) {
  return std::chrono::round<Time>(std::chrono::duration<double>(seconds));
}
inline double ticks_in(Time time, FrameRate rate) { return seconds_in(time) * rate.per_second(); }
inline Time time_of(Tick tick, FrameRate rate) {
  return time_of(static_cast<double>(tick) / rate.per_second());
}

/// Whether `time` is at or past `mark`, allowing for the rounding of times to nanoseconds.
inline bool reaches(Time time, Time mark) { return time + std::chrono::microseconds(1) >= mark; }

/// Monotonic time. Tests put in their own.
using Clock = std::function<Time()>;

inline Time monotonic_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

/// Time in the video: a clock that starts at the first frame and stands still when told to.
/// One thread runs it, and any thread may read it without a lock.
class Timeline {
 public:
  explicit Timeline(Clock clock) : clock_(std::move(clock)) {}

  Time now() const {
    const std::int64_t state = state_.load();
    return (state & 1) != 0 ? clock_() - Time(state >> 1) : Time(state >> 1);
  }
  /// The time at a moment on the clock since the last `run`.
  Time at(Time moment) const {
    const std::int64_t state = state_.load();
    return (state & 1) != 0 ? moment - Time(state >> 1) : Time(state >> 1);
  }
  Time clock_now() const { return clock_(); }
  bool running() const { return (state_.load() & 1) != 0; }

  /// The time of the next frame to be captured, or a little before.
  Time upcoming() const { return std::max(now(), Time(after_last_frame_.load())); }
  void note_frame_until(Time end) { after_last_frame_ = end.count(); }

  /// A number for the present stretch between pauses, or none while nothing is being recorded.
  std::optional<int> stretch() const {
    const int changes = changes_;
    return (changes & 1) != 0 ? std::optional(changes) : std::nullopt;
  }
  void set_rolling(bool rolling) { changes_ += rolling != stretch().has_value(); }

  void run() { run_since(clock_()); }
  void run_since(Time moment) { state_ = (moment - now()).count() * 2 + 1; }
  void stand_at(Time time) { state_ = time.count() * 2; }

 private:
  Clock clock_;
  // The low bit is set while running. The rest is the clock's origin then, and else the time.
  std::atomic<std::int64_t> state_ = 0;
  std::atomic<std::int64_t> after_last_frame_ = 0;
  std::atomic<int> changes_ = 0;
};

}  // namespace reel
