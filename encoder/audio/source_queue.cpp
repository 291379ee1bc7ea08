#include "encoder/audio/source_queue.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

namespace reel {

SourceQueue::SourceQueue(PcmFormat format, bool planar, bool waits,
                         std::shared_ptr<const Timeline> timeline)
    : format_(format),
      planar_(planar),
      waits_(waits),
      timeline_(std::move(timeline)),
      sample_bytes_(av_get_bytes_per_sample(format.samples)),
      frame_bytes_(sample_bytes_ * format.channels),
      capacity_(std::size_t{2} * format.rate),
      ring_(capacity_ * frame_bytes_),
      blocks_(4096) {}

void SourceQueue::push(const void* samples, std::size_t count) noexcept {
  const std::optional<int> segment = timeline_->segment();
  if (!segment || samples == nullptr || closed_) return;
  const Time now = timeline_->now();
  const std::int64_t start = samples_offered_;
  samples_offered_ += static_cast<std::int64_t>(count);
  const auto index_of = [&](std::int64_t sample) -> std::size_t {
    return std::clamp(sample, start, samples_offered_) - start;
  };
  const std::size_t end = index_of(end_of_kept_);
  for (std::size_t done = index_of(first_kept_); done < end;) {
    // A block never wraps around the ring's end.
    const std::size_t piece =
        std::min({end - done, capacity_ / 4, capacity_ - samples_written_ % capacity_});
    if (!wait_for_space(piece)) {
      dropped_ += end - done;
      last_segment_.reset();
      return;
    }
    store(samples, done, piece);
    samples_written_ += piece;
    done += piece;
    blocks_[blocks_written_ % blocks_.size()] = {now, static_cast<int>(piece),
                                                 last_segment_ == segment};
    last_segment_ = segment;
    ++blocks_written_;
  }
}

bool SourceQueue::wait_for_space(std::size_t count) const {
  while (samples_written_ - samples_read_ + count > capacity_ ||
         blocks_written_ - blocks_read_ == blocks_.size()) {
    if (!waits_ || closed_) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

void SourceQueue::store(const void* samples, std::size_t first, std::size_t count) {
  std::uint8_t* to = &ring_[samples_written_ % capacity_ * frame_bytes_];
  if (!planar_) {
    std::memcpy(to, static_cast<const std::uint8_t*>(samples) + first * frame_bytes_,
                count * frame_bytes_);
    return;
  }
  for (int channel = 0; channel < format_.channels; ++channel, to += sample_bytes_) {
    const std::uint8_t* plane = static_cast<const std::uint8_t* const*>(samples)[channel];
    for (std::size_t i = 0; i < count; ++i) {
      std::memcpy(to + i * frame_bytes_, plane + (first + i) * sample_bytes_, sample_bytes_);
    }
  }
}

std::optional<SourceQueue::Block> SourceQueue::read(std::vector<std::uint8_t>& bytes) {
  if (blocks_read_ == blocks_written_) return std::nullopt;
  const Block block = blocks_[blocks_read_ % blocks_.size()];
  const std::uint8_t* from = &ring_[samples_read_ % capacity_ * frame_bytes_];
  bytes.assign(from, from + block.count * frame_bytes_);
  samples_read_ += block.count;
  ++blocks_read_;
  return block;
}

}  // namespace reel
