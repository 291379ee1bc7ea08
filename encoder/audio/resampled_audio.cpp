#include "encoder/audio/resampled_audio.hpp"

#include <algorithm>
#include <cmath>

namespace reel {

void ResampledAudio::set_track_format(PcmFormat track) {
  const std::deque<Chunk> earlier = std::exchange(chunks_, {});
  const PcmFormat old = std::exchange(track_, track);
  end_ = av_rescale(earlier.empty() ? end_ : earlier.front().first, track.rate, old.rate);
  resampler_ = Resampler(old, track);
  for (const Chunk& chunk : earlier) {
    append(chunk.samples.data(), static_cast<int>(chunk.samples.size()) / old.channels);
  }
  finish();
  resampler_ = Resampler(source_, track);
}

void ResampledAudio::move_end_by(double seconds) {
  end_ += std::llround(seconds * track_.rate);
  while (!chunks_.empty() && chunks_.back().first >= end_) chunks_.pop_back();
  if (!chunks_.empty() && end_of(chunks_.back()) > end_) {
    chunks_.back().samples.resize((end_ - chunks_.back().first) * track_.channels);
  }
}

void ResampledAudio::append(const void* samples, int count) {
  // The resampler's bound does not allow for drift compensation.
  const int capacity = resampler_.max_output_for(count) + count / 32 + 32;
  Chunk chunk{end_, std::vector<float>(static_cast<std::size_t>(capacity) * track_.channels)};
  auto* output = reinterpret_cast<std::uint8_t*>(chunk.samples.data());
  chunk.samples.resize(
      static_cast<std::size_t>(resampler_.convert(samples, count, &output, capacity)) *
      track_.channels);
  end_ = end_of(chunk);
  if (!chunk.samples.empty()) chunks_.push_back(std::move(chunk));
}

void ResampledAudio::mix_into(std::span<float> mix, std::int64_t first, float gain) {
  const int channels = track_.channels;
  const std::int64_t last = first + std::ssize(mix) / channels;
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
