#pragma once

#include <list>

#include "encoder/audio/mixer_input.hpp"

namespace reel {

/// Mixes the audio sources that share a track.
class TrackMixer {
 public:
  /// The format of a track that holds these sources without loss: mono, stereo, 5.1 or 7.1.
  static PcmFormat format_for(const std::vector<PcmFormat>& sources);

  /// The format may still change while nothing has been mixed.
  void set_format(PcmFormat format);

  std::list<MixerInput>& inputs() { return inputs_; }
  const PcmFormat& format() const { return format_; }

  /// The index of the next sample to be mixed.
  std::int64_t mixed_samples() const { return mixed_samples_; }
  std::int64_t sample_index_at(Time time) const { return timestamp_from(time, {1, format_.rate}); }

  /// The sample index up to which every source has audio.
  std::int64_t complete_until() const;

  /// Mixes the next block before `end`, with silence where no source has audio. Empty at `end`.
  std::span<const float> mix_next_block(std::int64_t end);

 private:
  PcmFormat format_;
  std::list<MixerInput> inputs_;
  std::int64_t mixed_samples_ = 0;
  std::vector<float> mix_;
};

}  // namespace reel
