#pragma once

#include <deque>

#include "encoder/ffmpeg/resampler.hpp"

namespace reel {

/// One stream's samples, converted to a track's format and kept until they are mixed.
/// Positions are counted in the track's samples.
class ResampledAudio {
 public:
  /// The first sample goes to position `start`.
  ResampledAudio(PcmFormat source, PcmFormat track, std::int64_t start = 0)
      : source_(source), track_(track), resampler_(source, track), end_(start) {}

  /// Takes `count` interleaved samples in the source's format.
  void append(const void* samples, int count);

  /// After the last `append`: adds what the resampler still holds.
  void finish() { append(nullptr, 0); }

  /// Leaves a gap before the next samples or, with a negative time, cuts off the last ones.
  void move_end_by(double seconds);

  /// Converts the samples so far, and all later ones, to another format.
  void set_track_format(PcmFormat track);

  /// Adds its part of the samples from `first` on to `mix`, and discards all up to their end.
  void mix_into(std::span<float> mix, std::int64_t first, float gain = 1);

  /// Where the samples so far end.
  std::int64_t end() const { return end_; }
  bool empty() const { return chunks_.empty(); }
  const PcmFormat& track_format() const { return track_; }
  Resampler& resampler() { return resampler_; }

 private:
  struct Chunk {
    std::int64_t first;
    std::vector<float> samples;
  };

  std::int64_t end_of(const Chunk& chunk) const {
    return chunk.first + std::ssize(chunk.samples) / track_.channels;
  }

  PcmFormat source_;
  PcmFormat track_;
  Resampler resampler_;
  std::deque<Chunk> chunks_;
  std::int64_t end_;
};

}  // namespace reel
