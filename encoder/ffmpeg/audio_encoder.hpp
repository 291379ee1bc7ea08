#pragma once

#include "encoder/ffmpeg/codec.hpp"
#include "encoder/ffmpeg/resampler.hpp"

namespace reel {

/// How an encode's audio is to be stored.
struct AudioSpec {
  std::string codec{};                    // Empty for a format that has no audio.
  std::optional<std::int64_t> bitrate{};  // For each channel.
};

/// Encodes one track, from interleaved floats in blocks of any length.
class AudioEncoder {
 public:
  AudioEncoder(const AudioSpec& spec, PcmFormat input, int stream);

  StreamInfo stream_info() const { return codec_.stream_info(); }

  /// `first` is the place of the first sample in the video. Each block follows on from the last.
  void encode(std::int64_t first, std::span<const float> samples, const PacketHandler& handle);
  void flush(const PacketHandler& handle);

 private:
  Av<AVFrame> new_frame() const;
  void fill_frames(const float* samples, int count, const PacketHandler& handle);
  void send_frame(const PacketHandler& handle);

  PcmFormat input_;
  Codec codec_;
  Resampler resampler_;
  int frame_size_;
  Av<AVFrame> frame_;
  int filled_ = 0;
  std::optional<std::int64_t> next_pts_;
};

}  // namespace reel
