#include "encoder/pipeline/convert_stage.hpp"

namespace reel {

ConvertStage::ConvertStage(const VideoSpec& spec, EncodeStage& next,
                           RecordingState& recording_state)
    : is_offline_(!spec.realtime),
      format_(spec.format),
      colour_(spec.colour),
      framing_(spec.framing),
      most_frames_kept_(spec.realtime || !spec.hardware.empty() ? RecordingState::max_in_flight + 6
                                                                : SIZE_MAX),
      next_(next),
      recording_state_(recording_state),
      converter_(spec.colour, spec.cores, spec.framing),
      changes_(spec.vfr) {}

void ConvertStage::close(Tick end) {
  last_.reset();
  if (end > 0) start_with_earlier_frame();
  next_.close(end);
}

// Such a frame takes some tens of microseconds, which the caller would spend waiting anyway.
bool ConvertStage::is_read_by_caller(const Frame& frame) const {
  constexpr int most_pixels = 128 * 1024;
  const Size size = frame.picture.size;
  return is_offline_ && frame.is_awaited && size.width * size.height <= most_pixels &&
         size == frame.canvas && !frame.captured.is_shared && frame.blending == nullptr &&
         !frame.picture.layout.is_float() && !format_.layout.is_float();
}

ConvertedFrame ConvertStage::read(const Frame& frame) {
  ConvertedFrame converted{.tick = frame.tick};
  if (!frame.lease.readable()) return converted;
  recording_state_.catch_failure([&] {
    const StageTimer timer(recording_state_, &Stats::convert_time);
    const Cutout& cutout = frame.captured;
    if (std::exchange(canvas_, cutout.canvas) != cutout.canvas) {
      pool_.reset();
      last_.reset();
    }
    if (last_source_ && last_source_->cutout != cutout) {
      last_source_.reset();
      last_.reset();
    }
    converted.pixels = cutout.is_shared ? convert_shared(frame) : convert(frame);
    converted.source = last_source_;
    const std::size_t bytes =
        (pool_ ? pool_->buffer_bytes() : 0) + converter_.buffer_bytes() + sources_.buffer_bytes();
    recording_state_.count(&Stats::buffer_bytes,
                           static_cast<std::int64_t>(bytes - std::exchange(counted_bytes_, bytes)));
    if (converted.pixels) note_origin(*converted.pixels, framing_, cutout);
  });
  return converted;
}

Av<AVFrame> ConvertStage::convert(const Frame& frame) {
  // Pixels that may vanish are read only once, so it is their result that is compared.
  const bool compares_result = FrameStaging::is_needed(frame);
  if (!compares_result && is_same_as_last(frame.picture)) return owned(av_frame_clone(last_.get()));
  Av<AVFrame> before = std::move(last_);
  if (!compares_result) before.reset();
  Av<AVFrame> pixels = new_frame();
  const Picture result = picture_of(*pixels, format_.layout);
  if (!converter_.convert(frame, result)) return nullptr;
  last_ = std::move(before);
  if (!compares_result || !is_same_as_last(result)) last_ = std::move(pixels);
  return owned(av_frame_clone(last_.get()));
}

Av<AVFrame> ConvertStage::convert_shared(const Frame& frame) {
  SharedSource source = sources_.copy(frame);
  if (!source) return nullptr;
  if (!last_source_) last_.reset();
  if (is_same_as_last(source->picture)) return owned(av_frame_clone(last_.get()));
  last_.reset();
  Av<AVFrame> pixels = new_frame();
  converter_.convert(source->part_for(framing_, canvas_), canvas_,
                     picture_of(*pixels, format_.layout));
  last_ = owned(av_frame_clone(pixels.get()));
  last_source_ = std::move(source);
  return pixels;
}

Av<AVFrame> ConvertStage::new_frame() {
  if (!pool_) pool_.emplace(format_, colour_, format_.layout.padded(canvas_), most_frames_kept_);
  return pool_->take();
}

bool ConvertStage::is_same_as_last(const Picture& picture) {
  const bool is_same = changes_.is_same_as_last(picture) && last_;
  if (is_same) recording_state_.count(&Stats::unchanged);
  return is_same;
}

void ConvertStage::finish(ConvertedFrame converted, bool intact) {
  if (!intact && converted.pixels) {
    corrupt_ = std::move(converted.pixels);
    last_.reset();
  }
  if (!intact) return;
  if (!converted.pixels) return recording_state_.drop(converted.tick, &Stats::dropped_abandoned);
  if (corrupt_ && share_pixels(*converted.pixels, *corrupt_))
    return recording_state_.drop(converted.tick, &Stats::dropped_unreadable);
  if (converted.tick <= 0) earlier_frame_ = {};
  if (converted.tick < 0) {
    earlier_frame_ = std::move(converted);
    return recording_state_.end_frame(std::exchange(earlier_frame_.tick, 0));
  }
  start_with_earlier_frame();
  converted.ready_at = monotonic_now();
  next_.deliver(std::move(converted));
}

void ConvertStage::start_with_earlier_frame() {
  if (!earlier_frame_.pixels) return;
  recording_state_.count(&Stats::captured);
  earlier_frame_.ready_at = monotonic_now();
  next_.deliver(std::exchange(earlier_frame_, {}));
}

}  // namespace reel
