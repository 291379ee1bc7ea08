#include "capture/gl/gl_feed.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace reel {
namespace {

// A host with no window has most likely left the viewport as large as its frames.
Size likely_capture_size(const GlContext& context) {
  if (const auto window = context.handle().window()) return window->size;
  std::array<GLint, 4> viewport{};
  context.gl().GetIntegerv(GL_VIEWPORT, viewport.data());
  constexpr Size largest_guess{3840, 2160};
  return {std::clamp(viewport[2], 1, largest_guess.width),
          std::clamp(viewport[3], 1, largest_guess.height)};
}

}  // namespace

GlFeed::GlFeed(std::shared_ptr<GlContext> context, const GpuWork& work, Intake& intake,
               RecordingState& recording_state, FrameSink& sink, Blending* blending)
    : context_(std::move(context)),
      intake_(intake),
      recording_state_(recording_state),
      sink_(sink),
      blending_(blending ? *blending : plain_),
      cpu_sums_(intake, recording_state, sink, &blending_),
      reader_(work, blending_, intake.offline()),
      ring_(*context_, intake.offline() ? offline_slots : realtime_slots, *this,
            work.completion_markers) {}

GlFeed::~GlFeed() { recording_state_.count(&Stats::buffer_bytes, -counted_bytes_); }

template <class Work>
void GlFeed::watching_gl(Work&& work) {
  collected_at_ = intake_.clock_now();
  try {
    work();
  } catch (const Failure& failure) {
    // After a reset in mid-call, GL answers as if the host's source were bad.
    const bool is_lost = context_->presence() == GlContext::Presence::lost;
    if (failure.code() != ErrorCode::gl && !is_lost) throw;
    if (is_lost) ring_.abandon();
    if (is_lost) recording_state_.watch([&] { context_->require_current(); });
    recording_state_.fail({failure.code(), failure.what()});
  }
}

template <class Work>
void GlFeed::with_gl(Work&& work) {
  watching_gl([&] {
    context_->require_current();
    StateGuard guard(*context_);
    work(guard);
  });
}

void GlFeed::prepare() {
  if (intake_.offline() || context_->features().software || !context_->seems_current()) return;
  with_gl([&](StateGuard& guard) {
    const Size capture = likely_capture_size(*context_);
    const int factor = blending_.options().supersample;
    const Size frame{std::max(1, capture.width / factor), std::max(1, capture.height / factor)};
    reader_.prepare(guard, frame, intake_.canvas_for(frame));
    ring_.reserve(guard, offline_slots, std::ptrdiff_t{4} * capture.width * capture.height);
    count_buffers();
  });
}

template <class Read>
bool GlFeed::close_frame(Size size, std::optional<Time> time, Read&& read) {
  const std::optional<Tick> tick = intake_.due(size, time);
  if (!tick) return collect_if_neglected(), false;
  const StageTimer timer(recording_state_, &Stats::capture_time);
  bool is_taken = false;
  with_gl([&](StateGuard& guard) {
    ring_.collect(guard);
    if (!make_room(guard, *tick)) return;
    intake_.admit(*tick, size, [&] { note(read(guard, intake_.canvas_for(size)), *tick, size); });
    is_taken = true;
    // A software renderer has finished already, and the pixels are still in cache.
    if (context_->features().software) ring_.collect(guard);
  });
  return is_taken;
}

void GlFeed::note(const SourceReader::Submitted& submitted, Tick tick, Size size) {
  in_flight_[submitted.slot] = {tick, size, intake_.canvas_for(size), submitted.planes,
                                submitted.needs_blending};
  if (submitted.needs_blending) {
    blending_.overlay().freeze();
    blendings_[submitted.slot] = blending_;
  }
  recording_state_.count(&Stats::bytes_read_back, submitted.bytes);
  count_buffers();
}

void GlFeed::count_buffers() {
  recording_state_.count(&Stats::buffer_bytes, ring_.buffer_bytes() - counted_bytes_);
  counted_bytes_ = ring_.buffer_bytes();
}

// It waits for each readback, so it is only for offline work.
bool GlFeed::sum_on_cpu(const Source& source) {
  const Blending::Options& options = blending_.options();
  const bool sums = options.sub_frames > 1 || options.supersample > 1;
  if (!sums || !intake_.offline() || !reader_.sums_on_cpu(context_->features())) return false;
  check_size({source.width, source.height}, "the frame");
  bool is_read = true;
  with_gl([&](StateGuard& guard) {
    ring_.drain(guard);
    const std::optional<SubmittedPicture> submitted = reader_.read_to_sum(guard, ring_, source);
    is_read = submitted.has_value();
    if (!submitted) return;
    note({*submitted}, blending_.next().frame, {});
    in_flight_[submitted->slot].is_to_be_summed = true;
    last_time_ = source.time;
    ring_.drain(guard);
  });
  return is_read;
}

bool GlFeed::sum_on_gpu(const Source& source, Size size, const SubFrame& sub_frame) {
  check_size(size, "the frame");
  bool is_summed = true;
  with_gl([&](StateGuard& guard) {
    ring_.collect(guard);
    is_summed = reader_.accumulate(guard, source, intake_.canvas_for(size), sub_frame);
  });
  return is_summed;
}

bool GlFeed::capture(const Source& source) {
  if (intake_.paused()) return collect(), false;
  const SubFrame sub_frame = blending_.next();
  const Size size = blending_.frame_size({source.width, source.height});
  const bool counts = sub_frame.weight > 0 && size.width != 0 && size.height != 0;
  if (counts && sum_on_cpu(source)) return sub_frame.closes;
  bool is_taken = false;
  if (sub_frame.closes) {
    is_taken = close_frame(size, source.time, [&](StateGuard& guard, Size canvas) {
      return reader_.read(guard, ring_, source, canvas, sub_frame);
    });
    reader_.discard_sub_frames();
  } else if (!counts) {
    collect_if_neglected();
  } else if (!sum_on_gpu(source, size, sub_frame) && sum_on_cpu(source)) {
    return false;
  }
  last_time_ = source.time;
  blending_.advance();
  return is_taken;
}

bool GlFeed::capture_spare(const Source& source) {
  const Size size = blending_.frame_size({source.width, source.height});
  if (size.width == 0 || size.height == 0) return false;
  check_size(size, "the frame");
  with_gl([&](StateGuard& guard) {
    ring_.collect(guard);
    if (!ring_.has_room()) return;
    note(reader_.read(guard, ring_, source, intake_.canvas_for(size), {}), 0, size);
    ring_.hold_as_spare();
  });
  return ring_.spare().has_value();
}

void GlFeed::admit_spare(std::optional<Time> now) {
  const std::optional<Tick> tick = ring_.spare() ? intake_.due_after_all(now) : std::nullopt;
  if (!tick || recording_state_.in_flight() >= RecordingState::max_in_flight) return;
  InFlight& frame = in_flight_[*ring_.spare()];
  frame.tick = *tick;
  intake_.admit(*tick, frame.size, [&] { ring_.release_spare(); });
  if (recording_state_.stats().skipped > 0) recording_state_.count(&Stats::skipped, -1);
}

void GlFeed::close_shutter() {
  cpu_sums_.close_shutter();
  if (!reader_.sum_weight().open() || context_->presence() != GlContext::Presence::current) return;
  close_frame(reader_.sum_weight().size(), last_time_, [&](StateGuard& guard, Size canvas) {
    return reader_.read_sub_frames(guard, ring_, canvas);
  });
  reader_.discard_sub_frames();
}

bool GlFeed::make_room(StateGuard& guard, Tick tick) {
  while (intake_.offline() && !ring_.has_room()) ring_.wait(guard);
  if (ring_.has_room()) return intake_.has_room_for(tick);
  intake_.drop(tick, ring_.pending() > ring_.lent() ? &Stats::dropped_gpu_busy
                                                    : &Stats::dropped_converter_busy);
  return false;
}

void GlFeed::collect() {
  if (ring_.idle()) return;
  if (ring_.can_poll() && context_->seems_current()) return watching_gl([&] { ring_.poll(); });
  with_gl([&](StateGuard& guard) { ring_.collect(guard); });
}

// On Mesa even the poll of a fence waits for the driver's thread.
void GlFeed::collect_if_neglected() {
  const bool has_work = ring_.pending() > 0 || !ring_.can_poll();
  const bool is_neglected = has_work && intake_.clock_now() - collected_at_ > longest_neglect;
  if (is_neglected || context_is_elsewhere()) collect();
}

bool GlFeed::collect_without_gl(Time now) {
  admit_spare(now);
  ring_.collect_without_gl();
  return ring_.pending() > 0 || ring_.spare();
}

void GlFeed::flush() {
  with_gl([&](StateGuard& guard) {
    admit_spare(std::nullopt);
    ring_.drain(guard);
  });
}

void GlFeed::finish() noexcept {
  if ((!ring_.idle() || ring_.spare()) && !context_is_elsewhere())
    recording_state_.watch([&] { flush(); });
  if (!ring_.idle()) ring_.abandon();
}

bool GlFeed::context_is_elsewhere() const { return !context_->handle().is_current(); }

void GlFeed::on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) {
  const InFlight& frame = in_flight_[slot];
  if (frame.is_to_be_summed) {
    FrameView view = view_of(frame.planes.over(pixels));
    view.time = last_time_;
    return cpu_sums_.submit(view);
  }
  sink_.deliver({frame.tick, frame.canvas, frame.planes.over(pixels), std::move(lease), provisional,
                 frame.needs_blending ? &blendings_[slot] : nullptr});
}

void GlFeed::on_confirmed(int slot) {
  if (!in_flight_[slot].is_to_be_summed) sink_.confirm(true);
}

void GlFeed::on_lost(int slot, ReadbackRing::Loss loss, bool was_ready) {
  const Tick tick = in_flight_[slot].tick;
  const bool abandoned = loss == ReadbackRing::Loss::abandoned;
  recording_state_.drop(tick, abandoned ? &Stats::dropped_abandoned : &Stats::dropped_unreadable);
  if (was_ready && !in_flight_[slot].is_to_be_summed) sink_.confirm(false);
  if (!abandoned && intake_.offline()) {
    const bool mapping = loss == ReadbackRing::Loss::map_failed;
    recording_state_.fail(
        {ErrorCode::gl, fmt::format("frame {} is lost: {} failed for its pixel buffer", tick,
                                    mapping ? "glMapBufferRange" : "glUnmapBuffer")});
  }
}

}  // namespace reel
