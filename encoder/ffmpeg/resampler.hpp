#pragma once

#include <span>
#include <vector>

#include "encoder/ffmpeg/av.hpp"

struct SwrContext;

namespace reel {

struct PcmFormat {
  int rate = 48000;
  int channels = 2;
  AVSampleFormat samples = AV_SAMPLE_FMT_FLT;
};

/// Mono, stereo, 2.1, quad, 4.1, 5.1, 6.1 or 7.1, in the order of WAV, SDL and OpenAL.
AVChannelLayout channel_layout_for(int channels);

/// Converts interleaved sound to another rate, layout and sample format. It keeps what it cannot
/// give out yet. Between equal rates it changes no sample, unless it is asked to `stretch`.
class Resampler {
 public:
  Resampler(PcmFormat from, PcmFormat to);

  /// Takes `count` samples, and gives up to `room`. With null input, it gives out its tail.
  int convert(const void* input, int count, std::uint8_t** output, int room);

  /// At most how many samples `count` more would give.
  int room_for(int count) const;

  /// The samples taken but not yet given, at the output's rate.
  std::int64_t held() const;

  /// From now on, makes the sound longer by this share.
  void stretch(double share);

 private:
  std::unique_ptr<SwrContext, void (*)(SwrContext*)> context_;
  int rate_;
};

}  // namespace reel
