#include "capture/core/intake.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "capture/core/picture.hpp"

namespace reel {

Intake::Intake(const Options& options, Timeline& timeline, RecordingState& recording_state)
    : rate_(options.rate),
      offline_(options.offline),
      canvas_(options.canvas),
      timeline_(timeline),
      recording_state_(recording_state),
      pacer_(options.rate),
      throttle_(options.rate) {
  // Offline, the first frame's sound may come before the frame.
  timeline_.set_rolling(offline_);
  recording_state_.set(&Stats::frame_stride, 1);
}

void Intake::set_paused(bool paused, std::optional<Time> since) {
  if (paused_.exchange(paused) == paused) return;
  timeline_.set_rolling(offline_ && !paused);
  if (!paused) return;
  const Time now = timeline_.now();
  const Time earliest = std::min(now, time_of(std::max<Tick>(pacer_.last_taken(), 0), rate_));
  timeline_.stand_at(since ? std::clamp(timeline_.at(*since), earliest, now) : now);
  at_standstill_ = true;
}

std::optional<Tick> Intake::due(Size size, std::optional<Time> host_time) {
  if (paused_) return std::nullopt;
  const bool minimised = started() && std::min(size.width, size.height) == 0;
  if (!minimised) check_size(size, "the frame");
  const std::optional<Tick> tick = next_tick(host_time);
  if (!tick) {
    recording_state_.count(&Stats::skipped);
  } else if (minimised) {
    take(*tick);
    return std::nullopt;
  } else if (!offline_ && !passes_throttle(*tick)) {
    recording_state_.count(overload_cause_);
    take(*tick);
    return std::nullopt;
  }
  return tick;
}

std::optional<Tick> Intake::due_after_all(std::optional<Time> moment) const {
  const Tick next = pacer_.last_taken() + 1;
  if (moment && std::llround(ticks_in(timeline_.at(*moment), rate_)) < next) return std::nullopt;
  return next;
}

bool Intake::passes_throttle(Tick tick) {
  const int level = throttle_.level();
  const bool passes = throttle_.offer(tick, recording_state_.in_flight());
  if (throttle_.level() != level) {
    recording_state_.set(&Stats::frame_stride, throttle_.stride());
    // If halving the rate has not relieved the encoder, it has no time for repeats either.
    recording_state_.allow_repeats(throttle_.level() <= 1 ||
                                   overload_cause_ != &Stats::dropped_encoder_busy);
  }
  return passes;
}

std::optional<Tick> Intake::next_tick(std::optional<Time> host_time) {
  if (started() && host_time.has_value() != time_by_host_.has_value()) {
    refuse("some frames have a time and some do not; give one for every frame or for none");
  }
  // Time starts, and starts again after a pause, with a frame that is exactly on the grid.
  if (at_standstill_) {
    const auto first_whole = static_cast<Tick>(std::ceil(ticks_in(timeline_.now(), rate_) - 1e-3));
    const Tick tick = std::max(pacer_.last_taken() + 1, first_whole);
    last_host_time_ = host_time.value_or(Time{});
    time_by_host_ = host_time ? std::optional(time_of(tick, rate_)) : std::nullopt;
    return tick;
  }
  if (host_time) return pacer_.offer(since_first_frame(*host_time));
  if (offline_) return pacer_.last_taken() + 1;
  return pacer_.offer(drawn_at_ ? timeline_.at(*drawn_at_) : timeline_.now());
}

Time Intake::since_first_frame(Time host_time) {
  // A time in the wrong unit would otherwise fill the disk with repeats.
  constexpr double longest_step = 3600;
  const double step = seconds_in(host_time) - seconds_in(last_host_time_);
  if (host_time < last_host_time_ || step > longest_step) {
    at_standstill_ = true;  // The next frame follows on, whatever its time.
    refuse("the frame's time is {:+g} s from the last one's; it must be from 0 to {} s later", step,
           longest_step);
  }
  return *time_by_host_ += host_time - std::exchange(last_host_time_, host_time);
}

bool Intake::has_room_for(Tick tick) {
  if (offline_ || recording_state_.in_flight() < RecordingState::max_in_flight) return true;
  drop(tick, &Stats::dropped_encoder_busy);
  return false;
}

void Intake::drop(Tick tick, Counter cause) {
  recording_state_.count(cause);
  overload_cause_ = cause;
  throttle_.note_drop();
  take(tick);
}

void Intake::take(Tick tick) {
  const bool follows_clock = !offline_ && !time_by_host_;
  if (at_standstill_ || !follows_clock)
    timeline_.stand_at(std::max(timeline_.now(), time_of(tick, rate_)));
  if (std::exchange(at_standstill_, false) && follows_clock) {
    drawn_at_ ? timeline_.run_since(*drawn_at_) : timeline_.run();
  }
  timeline_.note_frame_until(time_of(tick + 1, rate_));
  timeline_.set_rolling(true);
  pacer_.take(tick);
}

Tick Intake::end() const {
  const auto by_the_clock = static_cast<Tick>(std::floor(ticks_in(timeline_.now(), rate_)));
  return std::max(pacer_.last_taken() + 1, by_the_clock);
}

}  // namespace reel
