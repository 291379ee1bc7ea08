#include "encoder/recorder/recording.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/log.hpp"
#include "capture/core/callback_sink.hpp"
#include "capture/gl/gl_feed.hpp"
#include "encoder/recorder/plan.hpp"
#include "encoder/recorder/settings.hpp"
#include "encoder/recorder/shard.hpp"

namespace reel {

Recording::Recording(const Settings& settings, Clock clock)
    : convert_((check_ranges(settings), settings.convert)),
      events_(std::make_shared<TimelineEvents>(std::move(clock))),
      intake_({settings.fps, settings.mode == Mode::offline, settings.size}, events_->timeline,
              recording_state_),
      blending_(plan_blending(settings)) {}

Recording::Recording(const std::string& output, const Settings& settings, Clock clock)
    : Recording(settings, std::move(clock)) {
  sink_ = &encoding_.emplace(output, settings, events_, recording_state_).pipeline();
}

Recording::Recording(FrameCallback callback, const Settings& settings, Clock clock)
    : Recording(settings, std::move(clock)) {
  callback_ = std::make_unique<CallbackSink>(std::move(callback), settings.fps,
                                             niceness_of(settings.priority), recording_state_);
  sink_ = callback_.get();
}

Recording::~Recording() {
  if (sink_ != nullptr) attempt([&] { stop(); });
}

void Recording::attach(std::shared_ptr<GlContext> context) {
  check_running();
  if (!context) refuse("the Gl has been moved from");
  if (gl_feed_) fail(ErrorCode::wrong_state, "the recorder still has a context; detach it first");
  const GpuWork work =
      encoding_ ? plan_gpu_work(convert_, encoding_->video(), context->features()) : GpuWork{};
  gl_feed_ = std::make_unique<GlFeed>(std::move(context), work, intake_, recording_state_, *sink_,
                                      &blending_);
  gl_feed_->prepare();
}

void Recording::detach() {
  check_caller();
  if (gl_feed_ && !gl_feed_->idle() && gl_feed_->context_is_elsewhere()) {
    log(LogLevel::warning, "detached while the context was not current; frames in flight are lost");
  }
  release_context();
  status().value();
}

// Many hosts ignore what a capture returns, so the first refusal is also logged, and kept for
// `stop`.
template <class Work>
void Recording::feeding(Work&& work) {
  if (finished_) return collect_last_frames();
  check_running();
  try {
    work();
  } catch (const Failure& failure) {
    if (first_refusal_.ok()) {
      first_refusal_ = current_error();
      log(LogLevel::warning, "a frame was not recorded: {}", failure.what());
    }
    throw;
  }
  events_->announce_start();
  check_running();
}

void Recording::poll() {
  if (finished_) return collect_last_frames();
  check_running();
  if (gl_feed_ && !gl_feed_->idle()) gl_feed_->collect();
  check_running();
}

void Recording::collect_if_current() {
  if (!end_ && gl_feed_ && !gl_feed_->idle() && !gl_feed_->context_is_elsewhere())
    gl_feed_->collect();
}

// A frame from memory must not overtake those that are still being read back.
bool Recording::make_way_for(const FrameView& frame) {
  if (!gl_feed_ || gl_feed_->idle()) return true;
  intake_.offline() ? gl_feed_->flush() : gl_feed_->collect();
  if (gl_feed_->idle()) return true;
  if (const auto tick = intake_.due({frame.width, frame.height}, frame.time))
    intake_.drop(*tick, &Stats::dropped_gpu_busy);
  return false;
}

void Recording::capture(const Source& source) {
  feeding([&] {
    if (!gl_feed_) fail(ErrorCode::wrong_state, "the recorder has no GL context; attach one first");
    gl_feed_->capture(source);
  });
}

void Recording::submit(const FrameView& frame) {
  feeding([&] {
    if (!make_way_for(frame)) return;
    if (!memory_feed_) memory_feed_.emplace(intake_, recording_state_, *sink_, &blending_);
    memory_feed_->submit(frame);
  });
}

void Recording::relay(const FrameView& frame, Time drawn_at) {
  if (frame.time) refuse("a relayed frame has the moment when it was drawn, and no other time");
  // As for a host's time, a wrong unit or clock must not fill the disk with repeats.
  const double age = seconds_in(events_->timeline.clock_now()) - seconds_in(drawn_at);
  if (!intake_.offline() && std::abs(age) > 3600) {
    refuse("the frame was drawn {:g} s ago; give a moment on the steady clock within an hour", age);
  }
  recording_state_.expect_late_frames();
  intake_.backdate(drawn_at);
  const Status submitted = attempt([&] { submit(frame); });
  intake_.backdate(std::nullopt);
  submitted.value();
}

void Recording::set_overlay(const Overlay& overlay) {
  const bool had_overlay = static_cast<bool>(blending_.overlay());
  blending_.overlay().set(overlay);
  if (gl_feed_ && !had_overlay && blending_.overlay()) gl_feed_->prepare();
}

void Recording::mark(const std::string& title) {
  running_encoding();
  if (blending_.is_in_range()) events_->mark(title);
}

void Recording::set_paused(bool paused, std::optional<Time> since) {
  check_running();
  collect_if_current();
  intake_.set_paused(paused, since);
  events_->announce_start();
}

void Recording::stop() {
  check_caller();
  close_shutter();
  end_here();
  release_context();
  if (finished_) return Pending<void>(finished_).result().value();
  sink_->close(*end_);
  const Status finished = wait_until_finished();
  memory_feed_.reset();
  finished.value();
}

Pending<void> Recording::stop_async() {
  check_caller();
  if (finished_) return Pending<void>(finished_);
  close_shutter();
  end_here();
  if (intake_.offline()) release_context();
  auto finished = std::make_shared<Promise<void>>();
  finisher_ = BackgroundThread("reel-stop", 0, [this, finished] {
    // Only the host's thread can collect the last frames, and it may not call again.
    frames_are_in_.await(std::chrono::milliseconds(500));
    sink_->close(*end_);
    finished->keep(wait_until_finished());
  });
  finished_ = finished;
  attempt([&] { collect_last_frames(); });
  return Pending<void>(finished_);
}

void Recording::collect_last_frames() {
  check_caller();
  if (gl_feed_ && !gl_feed_->idle()) gl_feed_->collect();
  if (!gl_feed_ || gl_feed_->idle()) frames_are_in_.keep({});
}

Status Recording::wait_until_finished() {
  return attempt([&] {
    sink_->join();
    recording_state_.drop_all(&Stats::dropped_abandoned);
    status().value();
    if (encoding_) encoding_->pipeline().outputs_status().value();
    if (intake_.started()) return;
    explained([] { return "no frame was recorded"; }, [&] { first_refusal_.value(); });
  });
}

Encoding& Recording::encoding() {
  if (!encoding_)
    fail(ErrorCode::wrong_state, "the recorder has a callback in place of an encoder");
  return *encoding_;
}

Encoding& Recording::running_encoding() {
  check_running();
  return encoding();
}

std::shared_ptr<SourceQueue> Recording::add_audio(const AudioFormat& format) {
  const Blending::Options& frames = blending_.options();
  Encoding& encoding = running_encoding();
  if (frames.first_frame > 0 && blending_.next().frame > 0) {
    fail(ErrorCode::wrong_state,
         "frame-range and shard count the samples, so add each source before the first capture");
  }
  const FrameRate rate = encoding.video().rate;
  // As much of a delay as has passed by the first frame is applied by keeping earlier samples.
  AudioFormat rest = format;
  if (rest.delay > Time{}) rest.delay -= std::min(rest.delay, time_of(frames.first_frame, rate));
  std::shared_ptr<SourceQueue> inlet = encoding.add_audio(rest, !intake_.started());
  // The mixer itself cuts what an early source has before the first frame.
  const std::int64_t delay = std::llround(seconds_in(format.delay) * format.rate);
  const auto sample_of = [&](std::int64_t frame) {
    return first_sample_of(frame, rate, format.rate);
  };
  inlet->keep_only(sample_of(frames.first_frame) - std::max<std::int64_t>(0, delay),
                   frames.end_frame == INT64_MAX ? INT64_MAX : sample_of(frames.end_frame) - delay);
  return inlet;
}

Status Recording::status() {
  if (encoding_ && !recording_state_.failed() && encoding_->pipeline().all_outputs_failed()) {
    recording_state_.fail_quietly(encoding_->pipeline().outputs_status().error());
  }
  return recording_state_.status();
}

void Recording::check_caller() const {
  if (sink_->is_calling())
    fail(ErrorCode::wrong_state, "a recorder cannot be driven from its own callback");
}

void Recording::check_running() {
  check_caller();
  const Status so_far = status();
  if (!so_far && !end_) {
    // The workers finish the file now, however long the host takes to stop.
    end_here();
    if (intake_.offline()) release_context();
    sink_->close(*end_);
  }
  so_far.value();
  if (end_) fail(ErrorCode::wrong_state, "the recorder has been stopped");
}

void Recording::release_context() {
  if (gl_feed_) gl_feed_->finish();
  gl_feed_.reset();
  if (end_) frames_are_in_.keep({});
}

void Recording::close_shutter() {
  if (end_ || recording_state_.failed()) return;
  recording_state_.watch([&] {
    if (gl_feed_) gl_feed_->close_shutter();
    if (memory_feed_) memory_feed_->close_shutter();
  });
}

void Recording::end_here() {
  if (end_) return;
  intake_.stop();
  end_ = intake_.end();
}

}  // namespace reel
