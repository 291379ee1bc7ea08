#include "encoder/pipeline/encode_stage.hpp"

#include <algorithm>
#include <cmath>

#include "base/log.hpp"
#include "encoder/animation/animation_encoder.hpp"

namespace reel {

using namespace std::chrono_literals;

Tick first_tick_from(Time time, FrameRate rate) {
  return static_cast<Tick>(std::ceil(ticks_in(time, rate) - rounding_slack));
}

EncodeStage::EncodeStage(Setup setup, std::shared_ptr<PacketFanout> next, AudioStage& sound,
                         const TimelineEvents& events, RecordingState& recording_state)
    : spec_(std::move(setup.video)),
      ticks_per_second_(std::max<Tick>(1, std::llround(spec_.rate.per_second()))),
      audio_(std::move(setup.audio)),
      observer_(setup.observer),
      next_(std::move(next)),
      sound_(sound),
      events_(events),
      recording_state_(recording_state),
      write_([this](const Packet& packet) { next_->write(packet); }),
      last_encoded_(setup.first_tick - 1),
      encoder_name_(spec_.encoder->name),
      inbox_(spec_.realtime ? RecordingState::max_in_flight : 2),
      thread_("reel-encode", setup.niceness, [this] { run(); }) {
  sound_.expect_encode();
}

bool EncodeStage::deliver(ConvertedFrame frame) {
  if (spec_.realtime ? inbox_.try_push(std::move(frame)) : inbox_.push(std::move(frame)))
    return true;
  recording_state_.count(&Stats::dropped_encoder_busy);
  return false;
}

void EncodeStage::close(Tick end) {
  end_ = end;
  inbox_.close();
}

// After its own failure the stage still empties its inbox, so that nobody waits for it.
template <class Work>
void EncodeStage::encoding(Work&& work) {
  if (broken_) return;
  broken_ = true;
  recording_state_.watch([&] {
    work();
    broken_ = false;
  });
  if (!broken_) return;
  release_sound();
  next_->end_all(recording_state_.status());
}

void EncodeStage::run() {
  while (!inbox_.drained()) {
    // With no wait it sleeps, and once stirred it first gives any further frames time to come.
    const std::optional<Time> wait = time_until_repeat();
    if (std::optional<ConvertedFrame> frame = inbox_.pop(wait)) {
      const Tick tick = frame->tick;
      encoding([&] { show(std::move(*frame)); });
      recording_state_.drop(tick, &Stats::dropped_abandoned);  // Unless it was settled.
    } else if (wait && !inbox_.drained()) {
      encoding([&] {
        if (follows_clock_) repeat_if_overdue();
        drain_if_awaited();
      });
    }
  }
  release_sound();
  encoding([&] { finish(); });
  if (observer_ != nullptr) observer_->close(time_of(last_encoded_ + 1, spec_.rate));
  if (!encoder_) next_->end_all({});
  encoder_.reset();
  over_ = true;
}

// The sound waits for each encode until it connects, or says that it never will.
void EncodeStage::release_sound() {
  if (std::exchange(sound_waits_, false)) sound_.cancel_encode();
}

void EncodeStage::open(const AVFrame& first_frame) {
  if (spec_.animation) {
    encoder_ = std::make_unique<AnimationEncoder>(spec_, first_frame);
  } else {
    encoder_ = std::make_unique<VideoEncoder>(spec_, first_frame);
  }
  encoder_name_ = encoder_->name();
  sound_.connect(audio_, encoder_->stream_info(), next_);
  sound_waits_ = false;
  // If the first frames were lost, this one stands in for them.
  held_ = owned(av_frame_clone(&first_frame));
}

void EncodeStage::show(ConvertedFrame frame) {
  if (!encoder_) open(*frame.pixels);
  follows_clock_ = follows_clock_ || (observer_ != nullptr && events_.timeline.running());
  repeat_until(frame.tick, frame.ready_at);
  if (spec_.vfr && share_pixels(*frame.pixels, *held_) && frame.tick < next_repeat()) {
    if (observer_ != nullptr) observer_->show(*held_, time_of(frame.tick, spec_.rate));
    last_left_out_ = frame.tick;
    recording_state_.set(&Stats::duration_ns,
                         time_of(std::max(frame.tick, last_encoded_) + 1, spec_.rate).count());
  } else {
    hold(std::move(frame.pixels));
    // A frame whose tick has passed is shown at the next one, if nothing newer comes first.
    if (frame.tick > last_encoded_) encode_held(frame.tick);
  }
  recording_state_.settle(frame.tick);
  warn_once_if_slow();
}

void EncodeStage::hold(Av<AVFrame> pixels) {
  if (held_is_unseen_) recording_state_.count(&Stats::dropped_late);
  held_ = std::move(pixels);
  held_is_unseen_ = true;
}

void EncodeStage::repeat_until(Tick end, Time waiting_since) {
  // Repeats keep pace with the clock, so this many are due only if it has leapt.
  if (follows_clock_ && encoded_any_ && end - next_repeat() > 2 * ticks_per_second_) return;
  const auto is_behind = [&] {
    return spec_.realtime && encoded_any_ &&
           (inbox_.size() >= RecordingState::max_in_flight / 2 ||
            monotonic_now() - waiting_since > 1s);
  };
  while (next_repeat() < end && !is_behind()) encode_held(next_repeat());
}

void EncodeStage::repeat_if_overdue() {
  const Tick overdue = latest_overdue();
  if (next_repeat() > overdue) return;
  encode_held(overdue - next_repeat() > ticks_per_second_ ? overdue : next_repeat());
}

void EncodeStage::drain_if_awaited() {
  const bool standing = !follows_clock_ || !events_.timeline.running();
  if (!standing || reaches(time_of(drained_until_, spec_.rate), events_.awaited())) return;
  // A host that stalled before it paused leaves ticks that have yet to be filled.
  const Tick awaited = first_tick_from(events_.awaited(), spec_.rate);
  if (follows_clock_ && recording_state_.in_flight() == 0 && awaited - 1 > last_encoded_) {
    repeat_until(awaited - 1, monotonic_now());
    encode_held(awaited - 1);
  }
  if (const Tick last = std::min(last_left_out_, awaited - 1); last > last_encoded_)
    encode_held(last);
  encoder_->drain(write_);
  next_->release_video();
  drained_until_ = last_encoded_ + 1;
}

void EncodeStage::finish() {
  if (!encoder_) return;
  const Tick last = std::max<Tick>(end_ - 1, last_encoded_ + (held_is_unseen_ ? 1 : 0));
  repeat_until(last, monotonic_now());
  if (last > last_encoded_) encode_held(last);
  const StageTimer timer(recording_state_, &Stats::encode_time);
  encoder_->flush(write_);
  next_->end_stream(0);
}

void EncodeStage::encode_held(Tick tick) {
  const Time time = time_of(tick, spec_.rate);
  if (observer_ != nullptr) observer_->show(*held_, time);
  {
    const StageTimer timer(recording_state_, &Stats::encode_time);
    encoder_->encode(*held_, tick, reaches(time, keyframe_wanted().value_or(Time::max())), write_);
  }
  recording_state_.count(&Stats::encoded);
  if (!held_is_unseen_) recording_state_.count(&Stats::repeated);
  if (!spec_.vfr) recording_state_.count(&Stats::gaps, tick - last_encoded_ - 1);
  recording_state_.set(&Stats::duration_ns, time_of(tick + 1, spec_.rate).count());
  held_is_unseen_ = false;
  encoded_any_ = true;
  last_encoded_ = tick;
}

void EncodeStage::warn_once_if_slow() {
  if (warned_ || !spec_.realtime || recording_state_.stats().dropped_encoder_busy == 0) return;
  warned_ = true;
  log(LogLevel::warning,
      "{} cannot keep up, so frames are being dropped; choose a smaller size, a lower fps or a "
      "faster preset",
      encoder_->name());
}

Tick EncodeStage::next_repeat() const {
  const bool sparse =
      (spec_.vfr || !recording_state_.repeats_allowed()) && !held_is_unseen_ && encoded_any_;
  if (!sparse) return last_encoded_ + 1;
  return spec_.vfr ? next_beside_a_cut() : last_encoded_ + ticks_per_second_;
}

// A file ends with its last frame and begins with its first, so a cut needs one on either side.
// With no cut to come, the next is a second on.
Tick EncodeStage::next_beside_a_cut() const {
  Tick next = last_encoded_ + ticks_per_second_;
  const auto cut_at = [&](Tick tick) {
    next = std::min(next, std::max(last_encoded_ + 1, tick - 1));
  };
  const auto cut_every = [&](Tick ticks) { cut_at((last_encoded_ / ticks + 1) * ticks); };
  if (spec_.split_interval > 0) cut_every(spec_.split_interval);
  if (spec_.splits_by_size) cut_every(spec_.keyframe_interval);
  if (const std::optional<Time> time = keyframe_wanted())
    cut_at(first_tick_from(*time, spec_.rate));
  const Tick awaited = first_tick_from(events_.awaited(), spec_.rate);
  if (awaited - 1 > last_encoded_) cut_at(awaited);
  return next;
}

std::optional<Time> EncodeStage::keyframe_wanted() const {
  return events_.keyframe_wanted_after(time_of(last_encoded_, spec_.rate));
}

// The last tick for which no new frame is to be expected. A frame in flight is waited for only so
// long: it stays in the ring for as long as the host stalls.
Tick EncodeStage::latest_overdue() const {
  const Tick passed = static_cast<Tick>(ticks_in(events_.timeline.now(), spec_.rate)) - 2;
  if (recording_state_.frames_come_late()) return passed - ticks_per_second_ / 2;
  const std::optional<Tick> in_flight = recording_state_.oldest_in_flight();
  if (!in_flight) return passed;
  return std::clamp(*in_flight - 1, passed - ticks_per_second_ / 2, passed);
}

std::optional<Time> EncodeStage::time_until_repeat() const {
  if (!encoder_ || broken_) return std::nullopt;
  if (!follows_clock_ || !events_.timeline.running()) {
    // An output that waits, or a clock that runs again, stirs the inbox.
    const bool awaited = !reaches(time_of(drained_until_, spec_.rate), events_.awaited());
    return awaited ? std::optional<Time>(100ms) : std::nullopt;
  }
  const Tick ticks = std::clamp<Tick>(next_repeat() - latest_overdue(), 0, ticks_per_second_);
  return time_of(ticks, spec_.rate);
}

}  // namespace reel
