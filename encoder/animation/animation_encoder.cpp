#include "encoder/animation/animation_encoder.hpp"

#include <algorithm>
#include <cstring>

namespace reel {
namespace {

/// A rectangle that holds every difference between two RGBA pictures, and at least one pixel.
/// Its corner is on a grid of 8, so that dither patterns and chroma samples stay in place.
Rect changed_area(const Picture& now, const Picture& before) {
  constexpr int grid = 8;
  const auto [width, height] = now.size;
  const auto same = [&](int y, std::ptrdiff_t from, std::ptrdiff_t to) {
    return std::memcmp(now.planes[0].row(y) + 4 * from, before.planes[0].row(y) + 4 * from,
                       4 * (to - from)) == 0;
  };
  int top = 0;
  while (top < height && same(top, 0, width)) ++top;
  if (top == height) return {0, 0, {1, 1}};
  int bottom = height;
  while (same(bottom - 1, 0, width)) --bottom;

  int left = (width - 1) / grid * grid;
  int right = std::min(grid, width);
  for (int y = top; y < bottom; ++y) {
    while (!same(y, 0, left)) left -= grid;
    while (!same(y, right, width)) right = std::min(right + grid, width);
  }
  top = top / grid * grid;
  return {left, top, {right - left, std::min(bottom + bottom % 2, height) - top}};
}

CompressedFrame compress_changed_region(const AVFrame& frame, const AVFrame* previous,
                                        Compressor& compress) {
  const Picture now = picture_of(frame, layouts::rgba);
  if (previous == nullptr) return {{0, 0, now.size}, compress({now, std::nullopt})};
  const Picture before = picture_of(*previous, layouts::rgba);
  const Rect area = changed_area(now, before);
  return {area, compress({part_of(now, area), part_of(before, area)})};
}

}  // namespace

AnimationEncoder::AnimationEncoder(const VideoSpec& spec, const AVFrame& first_frame)
    : name_(spec.encoder->name),
      format_(animation_format_for(spec)),
      limits_(format_->limits()),
      rate_(spec.rate),
      max_threads_(std::min(spec.cores, 16)),
      tasks_(2 * max_threads_ + 2) {
  limits_.most_fps = std::min(limits_.most_fps, spec.animation->most_fps.value_or(INT_MAX));
  const Size given{first_frame.width, first_frame.height};
  const Size size = spec.bounds ? fit(given, *spec.bounds).size : given;
  if (size != given || first_frame.format != spec.format.id) {
    adapter_.emplace(first_frame, spec.format, spec.colour, size);
  }
  Av<AVCodecParameters> parameters = owned(avcodec_parameters_alloc());
  parameters->codec_type = AVMEDIA_TYPE_VIDEO;
  parameters->codec_id = spec.encoder->id;
  parameters->width = size.width;
  parameters->height = size.height;
  stream_.parameters = std::move(parameters);
  stream_.units = limits_.delay_units;
}

// Each start is rounded by itself, so what one delay loses the next one gains.
std::int64_t AnimationEncoder::start_of(Tick tick) const {
  const std::int64_t units = limits_.delay_units;
  if (rate_.per_second() <= limits_.most_fps)
    return av_rescale(tick, units * rate_.seconds, rate_.frames);
  const std::int64_t slot = tick * limits_.most_fps * rate_.seconds / rate_.frames;
  return av_rescale(slot, units, limits_.most_fps);
}

void AnimationEncoder::encode(AVFrame& frame, Tick tick, bool /*force_keyframe*/,
                              const PacketHandler& handle) {
  // A deferred frame is shown at the first tick that the format allows, if no newer frame has it.
  if (const Av<AVFrame> early = std::move(deferred_frame_)) {
    Tick later = last_tick_ + 1;
    while (later < tick && is_too_soon(later)) ++later;
    if (later < tick) start_compressing(*early, start_of(later), handle);
  }
  last_tick_ = tick;
  if (is_too_soon(tick)) {
    deferred_frame_ = owned(av_frame_clone(&frame));
  } else {
    start_compressing(frame, start_of(tick), handle);
  }
}

bool AnimationEncoder::is_too_soon(Tick tick) const {
  return pending_.empty() ? start_of(tick) < emitted_until_
                          : start_of(tick) == pending_.back().start;
}

void AnimationEncoder::start_compressing(const AVFrame& frame, std::int64_t start,
                                         const PacketHandler& handle) {
  const std::shared_ptr<const AVFrame> now =
      adapter_ ? adapter_->adapt(frame) : owned(av_frame_clone(&frame));
  if (threads_.size() < max_threads_) {
    threads_.emplace_back("reel-animate", 0, [this, compress = format_->compressor()]() mutable {
      while (std::optional<Task> next = tasks_.pop()) (*next)(compress);
    });
  }
  // The future keeps the task, which must not keep the frames.
  Task task([frames = std::array{now, previous_}](Compressor& compress) mutable {
    const auto held = std::move(frames);
    return compress_changed_region(*held[0], held[1].get(), compress);
  });
  if (limits_.allows_partial_frames) previous_ = now;
  pending_.push_back({start, task.get_future()});
  tasks_.push(std::move(task));

  const auto oldest_is_ready = [&] {
    return pending_.front().compressed.wait_for(Time{}) == std::future_status::ready;
  };
  while (pending_.size() > 2 * max_threads_ || (pending_.size() > 1 && oldest_is_ready())) {
    emit(pending_[1].start, handle);
  }
}

void AnimationEncoder::flush(const PacketHandler& handle) {
  while (pending_.size() > 1) emit(pending_[1].start, handle);
  if (pending_.empty()) return;
  const std::int64_t units = limits_.delay_units;
  const std::int64_t end = av_rescale(last_tick_ + 1, units * rate_.seconds, rate_.frames);
  const std::int64_t shortest = std::max<std::int64_t>(1, units / limits_.most_fps);
  emit(std::max(end, pending_[0].start + shortest), handle);
}

void AnimationEncoder::emit(std::int64_t end, const PacketHandler& handle) {
  PendingFrame oldest = std::move(pending_.front());
  pending_.pop_front();
  emitted_until_ = end;
  const int delay = static_cast<int>(std::min<std::int64_t>(end - oldest.start, UINT16_MAX));
  const Bytes bytes = format_->frame(oldest.compressed.get(), emitted_, delay);

  Av<AVPacket> packet = owned(av_packet_alloc());
  av_check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), ErrorCode::encoder,
           "encoding failed");
  std::ranges::copy(bytes, packet->data);
  packet->pts = packet->dts = oldest.start;
  packet->duration = delay;
  if (emitted_++ == 0) packet->flags |= AV_PKT_FLAG_KEY;
  handle(share_packet(std::move(packet), 0, time_base_of(stream_.units)));
}

}  // namespace reel
