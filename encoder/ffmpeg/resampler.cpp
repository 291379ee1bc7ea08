#include "encoder/ffmpeg/resampler.hpp"

extern "C" {
#include <libswresample/swresample.h>
}

#include <array>
#include <cmath>

namespace reel {
namespace {

int check_sound(int status) {
  return av_check(status, ErrorCode::encoder, "cannot convert the sound");
}

}  // namespace

AVChannelLayout channel_layout_for(int channels) {
  constexpr std::array<std::uint64_t, 8> masks{AV_CH_LAYOUT_MONO,
                                               AV_CH_LAYOUT_STEREO,
                                               AV_CH_LAYOUT_2POINT1,
                                               AV_CH_LAYOUT_QUAD,
                                               AV_CH_LAYOUT_QUAD | AV_CH_LOW_FREQUENCY,
                                               AV_CH_LAYOUT_5POINT1_BACK,
                                               AV_CH_LAYOUT_6POINT1,
                                               AV_CH_LAYOUT_7POINT1};
  AVChannelLayout layout{};
  av_channel_layout_from_mask(&layout, masks.at(channels - 1));
  return layout;
}

Resampler::Resampler(PcmFormat from, PcmFormat to)
    : context_(nullptr, [](SwrContext* context) { swr_free(&context); }), rate_(to.rate) {
  AVChannelLayout from_layout = channel_layout_for(from.channels);
  AVChannelLayout to_layout = channel_layout_for(to.channels);
  SwrContext* context = nullptr;
  check_sound(swr_alloc_set_opts2(&context, &to_layout, to.samples, to.rate, &from_layout,
                                  from.samples, from.rate, 0, nullptr));
  context_.reset(context);
  check_sound(swr_init(context));
}

int Resampler::convert(const void* input, int count, std::uint8_t** output, int room) {
  const auto* bytes = static_cast<const std::uint8_t*>(input);
  return check_sound(
      swr_convert(context_.get(), output, room, input != nullptr ? &bytes : nullptr, count));
}

int Resampler::room_for(int count) const {
  return check_sound(swr_get_out_samples(context_.get(), count));
}

std::int64_t Resampler::held() const { return swr_get_delay(context_.get(), rate_); }

void Resampler::stretch(double share) {
  const int distance = 100 * rate_;  // Long, for a fine resolution.
  check_sound(swr_set_compensation(context_.get(), static_cast<int>(std::lround(share * distance)),
                                   distance));
}

}  // namespace reel
