#include "encoder/audio/mixer_input.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace reel {

MixerInput::MixerInput(std::shared_ptr<SourceQueue> queue, PcmFormat track, Time delay,
                       bool offline)
    : queue_(std::move(queue)),
      track_(track),
      delay_(seconds_in(delay)),
      offline_(offline),
      resampler_(queue_->format(), track),
      end_(std::llround(delay_ * track.rate)) {}

std::int64_t MixerInput::drain() {
  source_released_ = queue_.use_count() == 1;
  std::int64_t taken = 0;
  while (const std::optional<SourceQueue::Block> block = queue_->read(bytes_)) {
    position_block(*block);
    convert(bytes_.data(), block->count);
    taken += block->count;
  }
  return taken;
}

void MixerInput::set_track_format(PcmFormat track) {
  const std::deque<Chunk> earlier = std::exchange(chunks_, {});
  const PcmFormat old = std::exchange(track_, track);
  end_ = av_rescale(earlier.empty() ? end_ : earlier.front().first, track.rate, old.rate);
  resampler_ = Resampler(old, track);
  for (const Chunk& chunk : earlier) {
    convert(reinterpret_cast<const std::uint8_t*>(chunk.samples.data()),
            static_cast<int>(chunk.samples.size()) / old.channels);
  }
  finish();
  resampler_ = Resampler(queue_->format(), track);
}

void MixerInput::position_block(const SourceQueue::Block& block) {
  const double arrival = seconds_in(block.pushed_at) + delay_;
  const double next_start = static_cast<double>(end_ + resampler_.buffered_samples()) / track_.rate;
  if (offline_) {
    constexpr double max_samples_ahead = 1200 * 48000 * 2;  // They wait in memory.
    const double max_lead = std::floor(max_samples_ahead / track_.rate / track_.channels);
    if (next_start - arrival > max_lead)
      refuse("the sound is more than {} s ahead of the picture", max_lead);
    if (arrival - next_start > seconds_in(max_offline_lag)) move_end_by(arrival - next_start);
    return;
  }
  const double length = static_cast<double>(block.count) / queue_->format().rate;
  const DriftTracker::Correction correction =
      drift_.observe(arrival, length, next_start, block.is_contiguous);
  move_end_by(correction.jump);
  if (correction.compensation) resampler_.set_compensation(*correction.compensation);
}

void MixerInput::move_end_by(double seconds) {
  end_ += std::llround(seconds * track_.rate);
  while (!chunks_.empty() && chunks_.back().first >= end_) chunks_.pop_back();
  if (!chunks_.empty() && end_of(chunks_.back()) > end_) {
    chunks_.back().samples.resize((end_ - chunks_.back().first) * track_.channels);
  }
}

void MixerInput::convert(const std::uint8_t* bytes, int count) {
  // The resampler's bound does not allow for drift compensation.
  const int capacity = resampler_.max_output_for(count) + count / 32 + 32;
  Chunk chunk{end_, std::vector<float>(static_cast<std::size_t>(capacity) * track_.channels)};
  auto* output = reinterpret_cast<std::uint8_t*>(chunk.samples.data());
  chunk.samples.resize(
      static_cast<std::size_t>(resampler_.convert(bytes, count, &output, capacity)) *
      track_.channels);
  end_ = end_of(chunk);
  if (!chunk.samples.empty()) chunks_.push_back(std::move(chunk));
}

void MixerInput::mix_into(std::span<float> mix, std::int64_t first) {
  const int channels = track_.channels;
  const std::int64_t last = first + std::ssize(mix) / channels;
  const float gain = queue_->gain;
  for (; !chunks_.empty() && chunks_.front().first < last; chunks_.pop_front()) {
    const Chunk& chunk = chunks_.front();
    const std::int64_t from = std::max(first, chunk.first);
    const std::int64_t values = (std::min(last, end_of(chunk)) - from) * channels;
    for (std::int64_t i = 0; i < values; ++i) {
      mix[(from - first) * channels + i] +=
          gain * chunk.samples[(from - chunk.first) * channels + i];
    }
    if (end_of(chunk) > last) break;
  }
}

}  // namespace reel
