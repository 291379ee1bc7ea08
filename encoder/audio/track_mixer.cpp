#include "encoder/audio/track_mixer.hpp"

#include <algorithm>
#include <cmath>

namespace reel {

PcmFormat Track::format_for(const std::vector<PcmFormat>& sources) {
  const int rate = std::ranges::max(sources, {}, &PcmFormat::rate).rate;
  const int channels = std::ranges::max(sources, {}, &PcmFormat::channels).channels;
  return {rate, channels <= 2 ? channels : channels <= 6 ? 6 : 8};
}

void Track::set_format(PcmFormat format) {
  if (format.rate == format_.rate && format.channels == format_.channels) return;
  for (Voice& voice : voices_) voice.move_to(format);
  format_ = format;
}

std::int64_t Track::complete_until() const {
  std::int64_t end = INT64_MAX;
  for (const Voice& voice : voices_) end = std::min(end, voice.end());
  return voices_.empty() ? mixed_ : end;
}

std::span<const float> Track::mix_towards(std::int64_t end) {
  constexpr std::int64_t longest_block = 4096;
  const std::int64_t count = std::clamp<std::int64_t>(end - mixed_, 0, longest_block);
  mix_.assign(count * format_.channels, 0);
  for (Voice& voice : voices_) voice.mix_into(mix_, mixed_);
  voices_.remove_if([](const Voice& voice) { return voice.spent(); });
  // An encoder fails for good on a NaN.
  for (float& sample : mix_) sample = std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F);
  mixed_ += count;
  return mix_;
}

}  // namespace reel
