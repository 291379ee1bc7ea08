#include "encoder/pipeline/encode_stage.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "base/system.hpp"
#include "encoder/animation/animation_encoder.hpp"
#include "encoder/ffmpeg/frame_adapter.hpp"
#include "encoder/ffmpeg/hardware_encoder.hpp"

namespace reel {

using namespace std::chrono_literals;

EncodeStage::EncodeStage(Setup setup, std::shared_ptr<PacketFanout> next, AudioStage& audio,
                         const Timeline& timeline, RecordingState& recording_state)
    : spec_(std::move(setup.video)),
      zero_(setup.zero),
      policy_(spec_),
      audio_spec_(std::move(setup.audio)),
      observer_(setup.observer),
      next_(std::move(next)),
      audio_(audio),
      timeline_(timeline),
      recording_state_(recording_state),
      write_([this](const Packet& packet) { write(packet); }),
      encoder_name_(spec_.encoder->name),
      inbox_(spec_.realtime ? RecordingState::max_in_flight : 8) {
  audio_.expect_encode();
  try {
    // Asked here, since an export starts its timeline and only then adds its audio track.
    const bool tracks_are_settled = timeline_.has_started();
    thread_ =
        BackgroundThread("reel-encode", setup.niceness, [=, this] { run(tracks_are_settled); });
  } catch (...) {
    release_audio();
    throw;
  }
}

bool EncodeStage::deliver(ConvertedFrame frame) {
  // Two large frames keep the encoder busy. More small ones save waking a thread for each.
  const std::size_t limit = frame.bytes() > 1 << 18 ? 2 : SIZE_MAX;
  if (spec_.realtime ? inbox_.try_push(std::move(frame)) : inbox_.push(std::move(frame), limit))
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
void EncodeStage::unless_broken(Work&& work) {
  if (broken_) return;
  broken_ = true;
  recording_state_.catch_failure([&] {
    work();
    broken_ = false;
  });
  if (!broken_) return;
  release_audio();
  next_->end_all(recording_state_.status());
}

void EncodeStage::run(bool tracks_are_settled) {
  if (tracks_are_settled) unless_broken([&] { connect_audio(); });
  while (!inbox_.drained() || !backlog_.empty()) {
    // With no wait it sleeps, and once woken it first gives any further frames time to come.
    std::optional<Time> wait;
    if (encoder_ && !broken_) wait = must_hold() ? 100ms : policy_.time_until_repeat(moment());
    if (std::optional<ConvertedFrame> frame = backlog_.empty() ? inbox_.pop(wait) : pop_backlog()) {
      const Tick tick = frame->tick;
      unless_broken([&] { take(std::move(*frame)); });
      recording_state_.drop(tick, &Stats::dropped_abandoned);  // Unless it has ended.
    } else if (wait && !inbox_.drained()) {
      unless_broken([&] {
        if (const std::optional<Tick> tick = policy_.overdue_repeat(moment())) encode_held(*tick);
        if (!backlog_.empty()) return;
        drain_if_awaited();
        if (must_hold()) hold();
      });
    }
  }
  release_audio();
  unless_broken([&] { finish(); });
  if (observer_ != nullptr) observer_->close(time_at(policy_.last_encoded() + 1));
  if (!encoder_) next_->end_all({});
  encoder_.reset();
  over_ = true;
}

// The audio waits for each encode until it connects, or says that it never will.
void EncodeStage::release_audio() {
  if (std::exchange(audio_waits_, false)) audio_.cancel_encode();
}

// As soon as the tracks are settled, since the audio of every output waits for it.
void EncodeStage::connect_audio() {
  if (!audio_waits_) return;
  audio_.connect(audio_spec_, next_);
  audio_waits_ = false;
}

void EncodeStage::open(const ConvertedFrame& first) {
  connect_audio();
  const Size size = spec_.size_for(resizing_.frame_size_at(0));
  use(new_encoder(spec_, size));
  if (timeline_.may_enlarge() && next_->has_animation()) first_frames_.emplace();
  // If the first frames were lost, this one stands in for them.
  held_ = owned(av_frame_clone(first.pixels.get()));
  held_source_ = first.source;
}

std::unique_ptr<FrameEncoder> EncodeStage::new_encoder(const VideoSpec& spec, Size size) {
  if (spec.animation) return std::make_unique<AnimationEncoder>(spec, size);
  return open_video_encoder(spec, size,
                            [this](Time waited) { return keep_frames_while_waiting(waited); });
}

// A call that is merely slow holds the host back as slow software does.
bool EncodeStage::keep_frames_while_waiting(Time waited) {
  if (!spec_.realtime || waited < std::min<Time>(50ms, time_of(3, spec_.rate))) return true;
  return backlog_.take_all() || waited < 500ms;
}

// The backlog goes only as fast as the further encodes take it, but always faster than it grows.
ConvertedFrame EncodeStage::pop_backlog() {
  const Time latest = backlog_popped_at_ + time_of(1, spec_.rate) * 9 / 10;
  while (observer_ != nullptr && observer_->is_behind() && monotonic_now() < latest)
    os::sleep_for(1ms);
  backlog_popped_at_ = monotonic_now();
  if (broken_) recording_state_.count(&Stats::dropped_abandoned);
  return backlog_.pop();
}

void EncodeStage::write(Packet packet) {
  if (packet.keyframe) describe_video();
  packet.time += zero_;
  packet.video = video_;
  next_->write(packet);
}

void EncodeStage::use(std::unique_ptr<FrameEncoder> encoder) {
  encoder_ = std::move(encoder);
  describe_video();
}

void EncodeStage::describe_video() {
  encoder_name_ = encoder_->name();
  StreamInfo video = encoder_->stream_info();
  if (video_ && video.parameters == video_->parameters) return;
  video.zero = zero_;
  video_ = std::make_shared<const StreamInfo>(std::move(video));
}

void EncodeStage::resize_for_new_file(Tick tick) {
  const Size size = size_of(*video_->parameters);
  const Size wanted = spec_.size_for(resizing_.frame_size_at(tick));
  if (wanted == size || wanted == refused_size_) return;
  const Tick last = policy_.last_encoded();
  const bool enlarges = timeline_.enlarged_size() == resizing_.frame_size_at(tick) &&
                        wanted.width * wanted.height > size.width * size.height;
  if (enlarges && !first_frames_ && next_->has_animation()) return;
  if (!enlarges && !resizing_.is_due(size, wanted, last, tick) &&
      !next_->starts_file_in(time_at(last), time_at(tick)))
    return;

  auto resized =
      attempt([&] { return new_encoder(spec_.continuing(encoder_->stream_info()), wanted); });
  if (!resized) {
    refused_size_ = wanted;
    return log(LogLevel::warning, "the video keeps its size: {}", resized.error().message);
  }
  encoder_->drain(write_);
  use(std::move(resized).value());
  if (enlarges && first_frames_) first_frames_->encode_with(*encoder_, write_);
  if (!enlarges) resizing_.on_resized(tick);
}

bool EncodeStage::must_hold() const {
  return !streams_hold_ && !timeline_.segment() && next_->has_stream();
}

void EncodeStage::hold() {
  encoder_->drain(write_);
  next_->hold(*held_);
  streams_hold_ = true;
}

void EncodeStage::observe_until(Tick end) {
  if (observer_ != nullptr)
    observer_->observe(*held_, held_source_, time_at(end), resizing_.frame_size_at(end - 1));
}

void EncodeStage::take(ConvertedFrame frame) {
  if (spec_.reads_source && frame.source) frame.pixels = source_converter_.convert(frame.source);
  resizing_.on_next_frame(frame.tick,
                          frame.size_to_come.value_or(origin_of(*frame.pixels).captured));
  if (!encoder_) open(frame);
  if (observer_ != nullptr && timeline_.is_running()) policy_.follow_clock();
  load_.on_frame(time_at(frame.tick), observer_ != nullptr && timeline_.encoder_overload() > 0,
                 is_behind());
  repeat_until(frame.tick, frame.ready_at);
  if (spec_.vfr && share_pixels(*frame.pixels, *held_) &&
      frame.tick < policy_.next_repeat(moment())) {
    observe_until(frame.tick + 1);
    policy_.on_left_out(frame.tick);
    const Tick end = std::max(frame.tick, policy_.last_encoded()) + 1;
    recording_state_.set(&Stats::duration_ns, time_of(end, spec_.rate).count());
  } else {
    if (policy_.has_new_picture()) recording_state_.count(&Stats::dropped_late);
    observe_until(frame.tick);
    held_ = std::move(frame.pixels);
    held_source_ = std::move(frame.source);
    resizing_.on_next_frame_held();
    policy_.on_new_picture();
    // A frame whose tick has passed is shown at the next one, if nothing newer comes first.
    if (frame.tick > policy_.last_encoded()) encode_held(frame.tick);
  }
  recording_state_.end_frame(frame.tick);
  warn_once_if_slow();
}

void EncodeStage::repeat_until(Tick end, Time waiting_since) {
  if (end <= policy_.last_encoded() + 1 || policy_.has_leapt_to(end, moment())) return;
  const auto must_skip = [&] {
    return load_.must_leave_gaps() && policy_.has_encoded() &&
           (is_behind() || (backlog_.empty() && monotonic_now() - waiting_since > 1s));
  };
  // The frames that come after a stall are not to be dropped for the sake of its repeats.
  const bool follows_stall = spec_.realtime && backlog_.empty() &&
                             timeline_.encoder_overload() == 0 &&
                             time_of(end - policy_.next_repeat(moment()), spec_.rate) > 250ms;
  for (Tick next = 0; (next = policy_.next_repeat(moment())) < end && !must_skip();) {
    encode_held(next);
    if (follows_stall && !load_.wants_low_effort()) backlog_.take_all();
  }
}

void EncodeStage::drain_if_awaited() {
  const RepeatPolicy::Moment now = moment();
  if (!policy_.must_drain(now)) return;
  if (const Tick last = policy_.last_awaited(now); last > policy_.last_encoded()) {
    repeat_until(last, monotonic_now());
    encode_held(last);
  }
  encoder_->drain(write_);
  next_->on_video_drained();
  policy_.on_drained();
}

void EncodeStage::finish() {
  if (!encoder_) return;
  const Tick last = std::max<Tick>(end_ - 1, policy_.last_encoded() + policy_.has_new_picture());
  repeat_until(last, monotonic_now());
  if (last > policy_.last_encoded()) encode_held(last);
  const StageTimer timer(recording_state_, &Stats::encode_time);
  encoder_->flush(write_);
  next_->end_stream(0);
}

void EncodeStage::encode_held(Tick tick) {
  observe_until(tick + 1);
  {
    const StageTimer timer(recording_state_, &Stats::encode_time);
    resize_for_new_file(tick);
    const bool is_keyframe =
        std::exchange(streams_hold_, false) ||
        reaches(time_of(tick, spec_.rate), moment().keyframe.value_or(Time::max()));
    if (spec_.realtime) encoder_->set_low_effort(load_.wants_low_effort(), write_);
    const Time start = monotonic_now();
    encoder_->encode(*held_, tick, is_keyframe, write_);
    if (first_frames_ && !first_frames_->add(*held_, tick)) first_frames_.reset();
    if (spec_.realtime) note_cost(monotonic_now() - start);
  }
  warn_once_if_scaled_up(tick);
  recording_state_.count(&Stats::encoded);
  if (!policy_.has_new_picture()) recording_state_.count(&Stats::repeated);
  if (!spec_.vfr) count_gap_before(tick);
  recording_state_.set(&Stats::duration_ns, time_of(tick + 1, spec_.rate).count());
  policy_.on_encoded(tick);
}

void EncodeStage::note_cost(Time cost) {
  policy_.has_new_picture() ? load_.on_new_picture() : load_.on_repeat(cost);
  if (load_.must_leave_gaps() && encoder_->leave_slow_hardware(write_))
    load_ = EncoderLoad(spec_.rate);
}

void EncodeStage::count_gap_before(Tick tick) {
  const Tick first = policy_.last_encoded() + 1;
  if (tick == first) return;
  recording_state_.count(&Stats::gaps, tick - first);
  if (std::exchange(warned_of_gap_, true)) return;
  log(LogLevel::warning,
      "the video lacks {} frames at {:.1f} s, as {}; it keeps to the clock, but an editor may take "
      "its frame rate to be variable",
      tick - first, seconds_in(time_at(first)),
      load_.must_leave_gaps() ? "the encoder is too slow even to repeat a frame"
                              : "the recording stood still for over ten seconds");
}

void EncodeStage::warn_once_if_scaled_up(Tick tick) {
  const Size frame = origin_of(*held_).captured;
  if (warned_of_scaling_ || spec_.size || frame != resizing_.frame_size_at(tick)) return;
  const Size captured = spec_.framing.crop_in(frame).size;
  // It may have been fitted into a smaller frame before any file needed its own size.
  const Size fitted = fit(captured, size_of(*held_)).size;
  warned_of_scaling_ = warn_if_scaled_up(fitted.width < captured.width ? fitted : captured,
                                         size_of(*video_->parameters));
}

void EncodeStage::warn_once_if_slow() {
  if (warned_of_drops_ || !spec_.realtime || recording_state_.stats().dropped_encoder_busy == 0)
    return;
  warned_of_drops_ = true;
  log(LogLevel::warning,
      "{} cannot keep up, so frames are being dropped; choose a smaller `size`, a lower `fps` or a "
      "faster `preset`",
      encoder_->name());
}

RepeatPolicy::Moment EncodeStage::moment() const {
  const std::optional<Time> keyframe =
      timeline_.keyframe_wanted_after(time_at(policy_.last_encoded()));
  // A repeat that may start a file waits for the next frame, to learn its size.
  // If halving the rate has not relieved the first encode, it has no time for any repeats.
  const bool is_overloaded =
      load_.must_leave_gaps() && observer_ != nullptr && timeline_.encoder_overload() > 1;
  return {.now = timeline_.now() - zero_,
          .is_running = timeline_.is_running(),
          .must_leave_gaps = load_.must_leave_gaps(),
          .repeats_allowed = !is_overloaded,
          .frames_come_late =
              timeline_.frames_come_late() || (keyframe && *keyframe <= timeline_.now()),
          .oldest_in_flight = recording_state_.oldest_in_flight(),
          .keyframe = keyframe ? std::optional(*keyframe - zero_) : std::nullopt,
          .awaited = timeline_.awaited() - zero_};
}

}  // namespace reel
