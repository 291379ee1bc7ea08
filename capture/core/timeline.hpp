#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <vector>

#include "capture/core/frame_size_history.hpp"
#include "capture/core/framing.hpp"
#include "capture/core/pacer.hpp"

namespace reel {

struct Marker {
  Time time;
  std::string title;
};

/// Throws unless a recording with so many markers takes this one too.
void check_marker(std::string_view title, std::size_t earlier);

/// The ticks of the host's run that an offline video keeps, from `first` up to `end`.
struct TickRange {
  Tick first = 0;
  std::optional<Tick> end{};
};

/// A recording's time. It starts at the first frame and stands still in a pause. It gives each
/// frame its tick, and keeps the markers and the requests for keyframes.
///
/// Ticks and times are the video's, which start at its range. Those that are called uncut start at
/// the host's first frame.
class Timeline {
 public:
  /// Lets a thread sleep for as long as the timeline stands still. `wake` must be quick.
  class Listener {
   public:
    Listener(const Timeline& timeline, std::function<void()> wake);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

   private:
    friend class Timeline;
    const Timeline& timeline_;
    std::function<void()> wake_;
  };

  Timeline(Clock clock, FrameRate rate, bool offline, TickRange range = {});

  // These are for the thread that captures.

  /// The tick of a frame drawn now, or at `host_time`, if one is due. Throws on a bad time.
  /// It may lie before the video's start or past its end.
  std::optional<Tick> due_tick(std::optional<Time> host_time);

  /// Whether the video may show the next frame. One with the host's time may do so even from before
  /// the range, since it is held until the one after it.
  bool may_show_next_frame(bool has_host_time) const;
  bool is_past_the_end(Tick tick) const { return range_.end && range_.first + tick >= *range_.end; }

  /// The tick after the last, if `moment` on the clock has reached it, or with no moment always.
  std::optional<Tick> next_tick_by(std::optional<Time> moment) const;

  /// Moves on to a tick, whether or not its frame could be kept.
  void advance_to(Tick tick);

  /// The frames from now on were drawn at this moment on the clock; or, with none, as they come.
  void backdate(std::optional<Time> moment);
  bool is_backdated() const { return drawn_at_.has_value(); }

  /// A pause may have begun at an earlier moment on the clock, but not before the last frame.
  void set_paused(bool paused, std::optional<Time> since = {});

  /// Stands still for good, and gives the tick after the video's last.
  Tick stop();

  // The rest is for any thread. Reading the time takes no lock.

  FrameRate rate() const { return rate_; }
  bool is_offline() const { return offline_; }
  const TickRange& range() const { return range_; }
  bool has_started() const { return next_uncut_tick_ > 0; }
  bool has_host_time() const { return has_host_time_; }
  bool is_paused() const { return paused_; }
  bool is_running() const { return (state_.load() & 1) != 0; }
  Time clock_now() const { return clock_(); }
  Time uncut_now() const { return at(std::nullopt); }
  Time now() const { return cut(uncut_now()); }

  /// The time of the next frame to be captured, or a little before.
  Time upcoming() const { return std::max(now(), cut(time_of(next_uncut_tick(), rate_))); }
  Tick next_uncut_tick() const { return next_uncut_tick_; }

  /// A number for the present segment between pauses, or none while nothing is being recorded.
  std::optional<int> segment() const;

  /// Frames have been backdated, so more may be on their way that nobody has heard of yet.
  bool frames_come_late() const { return frames_come_late_; }

  /// The Throttle's level, while it is the encoder that is too slow.
  void set_encoder_overload(int level) { encoder_overload_ = level; }
  int encoder_overload() const { return encoder_overload_; }

  /// Marks the next frame, if that is in the range. Throws past the limits.
  void mark(std::string title);

  /// Those from `start` up to `end`. Markers at one moment are joined, as a chapter has a length.
  std::vector<Marker> markers_in(Time start, Time end) const;

  /// Asks for the next frame to be a keyframe, and gives its time.
  Time request_keyframe() { return request_keyframe_at(upcoming()); }
  Time request_keyframe_at(Time time);

  /// The first such time that a frame at `time` has not served.
  std::optional<Time> keyframe_wanted_after(Time time) const;

  FrameSizeHistory& frame_sizes() { return frame_sizes_; }
  FurtherFramings& further_framings() { return further_framings_; }

  /// Frames are fitted into the video's size as they are read, which a GPU does for nothing. Once
  /// a file may start at another size, they keep their own, and each encode fits them itself.
  void request_unfitted_frames() { wants_unfitted_frames_ = true; }
  bool wants_unfitted_frames() const { return wants_unfitted_frames_; }

  /// While this is on, files keep what they need to be written anew at a larger size. One that
  /// cannot turns it off.
  void allow_enlarging(bool allowed) { may_enlarge_ = allowed; }
  bool may_enlarge() const { return may_enlarge_; }

  /// The next frame has this size, which the files are to have from their start. False if too late.
  bool enlarge_to(Size frame);
  std::optional<Size> enlarged_size() const;

  /// An output is waiting for the frames before this time, which no further frame is pushing out.
  void await_frames_until(Time time);
  Time awaited() const { return awaited_; }

 private:
  Time at(std::optional<Time> moment) const;
  Time cut(Time uncut) const;
  Time since_first_frame(Time host_time);
  void stand_at(Time time) { state_ = time.count() * 2; }
  void set_recording(bool on) { segment_edges_ += on != segment().has_value(); }
  void wake_listeners() const;

  const Clock clock_;
  const FrameRate rate_;
  const bool offline_;
  const TickRange range_;
  Pacer pacer_{rate_};
  Time time_by_host_{};  // Uncut, of the last frame that had the host's time.
  Time last_host_time_{};
  std::optional<Time> drawn_at_;
  bool waits_for_frame_ = true;  // At the start, and after a pause.

  // The low bit is set while running. The rest is the clock's origin then, and else the uncut time.
  std::atomic<std::int64_t> state_ = 0;
  std::atomic<Tick> next_uncut_tick_ = 0;
  std::atomic<bool> has_host_time_ = false;
  std::atomic<int> segment_edges_ = offline_;  // Offline, audio may come before the first frame.
  std::atomic<bool> paused_ = false;
  std::atomic<bool> frames_come_late_ = false;
  std::atomic<int> encoder_overload_ = 0;
  std::atomic<bool> wants_unfitted_frames_ = false;
  std::atomic<bool> may_enlarge_ = false;
  std::atomic<Time> awaited_{};

  FrameSizeHistory frame_sizes_;
  FurtherFramings further_framings_;
  mutable std::mutex listeners_mutex_;
  mutable std::vector<const Listener*> listeners_;
  mutable std::mutex events_mutex_;
  std::vector<Marker> markers_;
  std::optional<Size> enlarged_size_;
  std::array<Time, 96> keyframe_requests_{};  // The latest ones; earlier ones are long encoded.
};

}  // namespace reel
