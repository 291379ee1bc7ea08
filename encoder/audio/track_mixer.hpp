#pragma once

#include <list>

#include "encoder/audio/mixer_input.hpp"

namespace reel {

/// The mix of the sources that share a track.
class Track {
 public:
  /// The format of a track that holds these sources without loss: mono, stereo, 5.1 or 7.1.
  static PcmFormat format_for(const std::vector<PcmFormat>& sources);

  /// The format may still change while nothing has been mixed.
  void set_format(PcmFormat format);

  std::list<Voice>& voices() { return voices_; }
  const PcmFormat& format() const { return format_; }

  /// The place of the next sample to be mixed.
  std::int64_t mixed() const { return mixed_; }
  std::int64_t place_of(Time time) const { return timestamp_from(time, {1, format_.rate}); }

  /// The place up to which every source has sound.
  std::int64_t complete_until() const;

  /// Mixes some of the samples before `end`; what no source has is silence. Empty once at `end`.
  std::span<const float> mix_towards(std::int64_t end);

 private:
  PcmFormat format_;
  std::list<Voice> voices_;
  std::int64_t mixed_ = 0;
  std::vector<float> mix_;
};

}  // namespace reel
