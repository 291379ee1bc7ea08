#include "encoder/ffmpeg/audio_timestamps.hpp"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>

namespace reel {

Packet AudioTimestamps::make_exact(Av<AVPacket> packet) {
  const AVCodecParameters& codec = *stream_.codecpar;
  const AVRational sample{1, codec.sample_rate};
  // Sums of a damaged file's numbers must not overflow.
  const auto in_samples = [&](std::int64_t timestamp) {
    constexpr std::int64_t most = std::int64_t{1} << 40;
    return std::clamp(av_rescale_q(timestamp, stream_.time_base, sample), -most, most);
  };
  std::int64_t start = next_sample_.value_or(0);
  if (packet->pts != AV_NOPTS_VALUE)
    start = in_samples(packet->pts) - timestamp_from(zero_, sample);
  const int exact = av_get_audio_frame_duration2(stream_.codecpar, packet->size);
  packet->duration = exact > 0 ? exact : in_samples(packet->duration);

  if (stream_.time_base.den != codec.sample_rate) {  // Then the timestamps are rounded.
    const std::int64_t expected = next_sample_.value_or(-codec.initial_padding);
    if (std::abs(start - expected) <= codec.sample_rate / 500) start = expected;
    // Matroska has no time for a packet before the first frame, but says how much of it to skip.
    const std::uint8_t* skip =
        av_packet_get_side_data(packet.get(), AV_PKT_DATA_SKIP_SAMPLES, nullptr);
    if (skip != nullptr && AV_RL32(skip) > 0 && codec.initial_padding == 0)
      start = -std::int64_t{AV_RL32(skip)};
  }
  av_packet_free_side_data(packet.get());
  packet->flags &= ~AV_PKT_FLAG_DISCARD;
  packet->pts = packet->dts = start;
  next_sample_ = start + packet->duration;
  return share_packet(std::move(packet), track_, sample);
}

void make_contiguous(std::vector<Packet>& lead_in, FrameRate units) {
  for (std::size_t i = lead_in.size(); i-- > 1;) {
    Av<AVPacket> earlier = owned(av_packet_clone(lead_in[i - 1].data.get()));
    earlier->pts = earlier->dts = lead_in[i].data->pts - earlier->duration;
    lead_in[i - 1] = share_packet(std::move(earlier), lead_in[i].stream, time_base_of(units));
  }
}

}  // namespace reel
