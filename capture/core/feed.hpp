#pragma once

#include <optional>

#include "capture/core/pacer.hpp"
#include "capture/core/recording_state.hpp"
#include "capture/core/throttle.hpp"

namespace reel {

/// Decides, before a pixel is read, whether the host's frame is wanted and at which tick.
class Intake {
 public:
  struct Options {
    FrameRate rate;
    bool offline = false;
    std::optional<Size> canvas{};  // By default, the first frame's size.
  };

  Intake(const Options& options, Timeline& timeline, RecordingState& recording_state);

  /// The tick of a frame drawn now, or at `host_time`. Gives none if no frame is due, or if the
  /// frame is empty and so holds the picture. Throws on a bad size or time.
  std::optional<Tick> due(Size size, std::optional<Time> host_time);

  /// For the last frame that was skipped, once it is clear that no other follows it: the next tick,
  /// if `moment` on the clock has reached that, or in any case with no moment.
  std::optional<Tick> due_after_all(std::optional<Time> moment) const;

  /// The frames from now on were drawn at this moment on the clock; or, with none, as they come.
  void backdate(std::optional<Time> moment) { drawn_at_ = moment; }
  bool backdated() const { return drawn_at_.has_value(); }

  /// Whether the workers can take another frame. If not, the one at `tick` is dropped.
  bool has_room_for(Tick tick);

  /// Puts the frame that was due into the video, unless `read`, which gets its pixels, throws.
  template <class Read>
  void admit(Tick tick, Size size, Read&& read) {
    // In flight first: reading can be slow, and the encoder must not fill the tick meanwhile.
    recording_state_.admit(tick);
    try {
      read();
    } catch (...) {
      recording_state_.settle(tick);
      throw;
    }
    recording_state_.count(&Stats::captured);
    canvas_ = canvas_for(size);
    take(tick);
  }

  void drop(Tick tick, Counter cause);

  /// While paused no frame is due, and the video's time stands still. A pause may have begun at an
  /// earlier moment on the clock, but not before the last frame.
  void set_paused(bool paused, std::optional<Time> since = {});
  void stop() { timeline_.stand_at(timeline_.now()); }
  bool paused() const { return paused_; }

  /// The size that the video shows, if `frame` were the next frame.
  Size canvas_for(Size frame) const { return canvas_.value_or(frame); }

  Time clock_now() const { return timeline_.clock_now(); }
  bool offline() const { return offline_; }
  bool started() const { return pacer_.last_taken() >= 0; }

  /// The tick after the video's last, were it to end now.
  Tick end() const;

 private:
  std::optional<Tick> next_tick(std::optional<Time> host_time);
  Time since_first_frame(Time host_time);
  bool passes_throttle(Tick tick);
  void take(Tick tick);

  FrameRate rate_;
  bool offline_;
  std::optional<Size> canvas_;
  Timeline& timeline_;
  RecordingState& recording_state_;
  Pacer pacer_;
  std::optional<Time> time_by_host_;  // In the video, of the last frame that had the host's time.
  Time last_host_time_{};
  std::optional<Time> drawn_at_;
  Throttle throttle_;
  Counter overload_cause_ = &Stats::dropped_encoder_busy;
  std::atomic<bool> paused_ = false;
  bool at_standstill_ = true;
};

}  // namespace reel
