#include "encoder/audio/mixer_input.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace reel {

Voice::Voice(std::shared_ptr<SourceQueue> inlet, PcmFormat track, Time delay, bool offline)
    : inlet_(std::move(inlet)),
      track_(track),
      delay_(seconds_in(delay)),
      offline_(offline),
      resampler_(inlet_->format(), track),
      end_(std::llround(delay_ * track.rate)) {}

std::int64_t Voice::drain() {
  abandoned_ = inlet_.use_count() == 1;
  std::int64_t taken = 0;
  while (const std::optional<SourceQueue::Block> block = inlet_->read(bytes_)) {
    place(*block);
    convert(bytes_.data(), block->count);
    taken += block->count;
  }
  return taken;
}

void Voice::move_to(PcmFormat track) {
  const std::deque<Chunk> earlier = std::exchange(chunks_, {});
  const PcmFormat old = std::exchange(track_, track);
  end_ = av_rescale(earlier.empty() ? end_ : earlier.front().first, track.rate, old.rate);
  resampler_ = Resampler(old, track);
  for (const Chunk& chunk : earlier) {
    convert(reinterpret_cast<const std::uint8_t*>(chunk.samples.data()),
            static_cast<int>(chunk.samples.size()) / old.channels);
  }
  finish();
  resampler_ = Resampler(inlet_->format(), track);
}

void Voice::place(const SourceQueue::Block& block) {
  const double arrival = seconds_in(block.pushed_at) + delay_;
  const double next_place = static_cast<double>(end_ + resampler_.held()) / track_.rate;
  if (offline_) {
    constexpr double most_samples_ahead = 1200 * 48000 * 2;  // They wait in memory.
    const double longest_lead = std::floor(most_samples_ahead / track_.rate / track_.channels);
    if (next_place - arrival > longest_lead)
      refuse("the sound is more than {} s ahead of the picture", longest_lead);
    if (arrival - next_place > seconds_in(longest_offline_lag)) move_end_by(arrival - next_place);
    return;
  }
  const double length = static_cast<double>(block.count) / inlet_->format().rate;
  const DriftTracker::Correction correction =
      drift_.observe(arrival, length, next_place, block.follows_on);
  move_end_by(correction.jump);
  if (correction.stretch) resampler_.stretch(*correction.stretch);
}

void Voice::move_end_by(double seconds) {
  end_ += std::llround(seconds * track_.rate);
  while (!chunks_.empty() && chunks_.back().first >= end_) chunks_.pop_back();
  if (!chunks_.empty() && end_of(chunks_.back()) > end_) {
    chunks_.back().samples.resize((end_ - chunks_.back().first) * track_.channels);
  }
}

void Voice::convert(const std::uint8_t* bytes, int count) {
  // The bound leaves stretching out of account.
  const int room = resampler_.room_for(count) + count / 32 + 32;
  Chunk chunk{end_, std::vector<float>(static_cast<std::size_t>(room) * track_.channels)};
  auto* output = reinterpret_cast<std::uint8_t*>(chunk.samples.data());
  chunk.samples.resize(static_cast<std::size_t>(resampler_.convert(bytes, count, &output, room)) *
                       track_.channels);
  end_ = end_of(chunk);
  if (!chunk.samples.empty()) chunks_.push_back(std::move(chunk));
}

void Voice::mix_into(std::span<float> mix, std::int64_t first) {
  const int channels = track_.channels;
  const std::int64_t last = first + std::ssize(mix) / channels;
  const float gain = inlet_->gain;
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
