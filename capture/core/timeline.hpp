#pragma once

#include <array>
#include <mutex>
#include <string>
#include <vector>

#include "base/clock.hpp"

namespace reel {

struct Marker {
  Time time;
  std::string title;
};

/// A recording's time, and the moments in it that the host has pointed out. Handles that outlive
/// the recording share it. Thread: any.
class TimelineEvents {
 public:
  /// Lets a thread sleep for as long as the recording stands still. `wake` must be quick.
  class Listener {
   public:
    Listener(const TimelineEvents& events, std::function<void()> wake);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

   private:
    friend class TimelineEvents;
    const TimelineEvents& events_;
    std::function<void()> wake_;
  };

  explicit TimelineEvents(Clock clock) : timeline(std::move(clock)) {}

  /// Marks the next frame. Throws past the limits.
  void mark(std::string title);

  /// Those from `start` up to `end`. Markers at one moment are joined, as a chapter has a length.
  std::vector<Marker> markers_in(Time start, Time end) const;

  /// Asks for the next frame to be a keyframe, and gives its time.
  Time request_keyframe();

  /// The first such time that a frame at `time` has not served.
  std::optional<Time> keyframe_wanted_after(Time time) const;

  /// An output is waiting for the frames before this time, which no further frame is pushing out.
  void await_frames_until(Time time);
  Time awaited() const { return awaited_; }

  /// Wakes the listeners if the timeline has started since the last call. Thread: the host's.
  void announce_start();

  Timeline timeline;

 private:
  void wake_listeners() const;

  std::atomic<Time> awaited_{};
  std::pair<std::optional<int>, bool> announced_;  // The stretch, and whether the clock ran.
  mutable std::mutex listeners_mutex_;
  mutable std::vector<const Listener*> listeners_;
  mutable std::mutex mutex_;
  std::vector<Marker> markers_;
  std::array<Time, 64> keyframe_requests_{};  // The latest ones; older ones are long encoded.
  std::size_t request_count_ = 0;
};

}  // namespace reel
