#pragma once

#include <deque>

#include "encoder/audio/drift_tracker.hpp"
#include "encoder/audio/source_queue.hpp"

namespace reel {

/// One source on its track: its samples, converted and placed in the video's time.
/// Places are counted in the track's samples from the video's start.
class Voice {
 public:
  /// Offline, sound that lags the picture by more than this has stopped, and leaves a gap.
  static constexpr std::chrono::seconds longest_offline_lag{1};

  Voice(std::shared_ptr<SourceQueue> inlet, PcmFormat track, Time delay, bool offline);

  /// Takes all that the host has pushed, and returns how many samples that was.
  std::int64_t drain();

  /// Goes on in a track of another format, with the sound that it has so far.
  void move_to(PcmFormat track);

  /// After the last `drain`: adds what the resampler still holds.
  void finish() { convert(nullptr, 0); }

  /// Where the samples so far end.
  std::int64_t end() const { return end_; }

  /// Adds its part of the samples from `first` on to `mix`, and forgets all up to their end.
  void mix_into(std::span<float> mix, std::int64_t first);

  SourceQueue& inlet() const { return *inlet_; }

  /// Whether the host has let go of the source, and all its sound is mixed.
  bool spent() const { return abandoned_ && chunks_.empty(); }

 private:
  struct Chunk {
    std::int64_t first;
    std::vector<float> samples;
  };

  void place(const SourceQueue::Block& block);
  void move_end_by(double seconds);
  void convert(const std::uint8_t* bytes, int count);
  std::int64_t end_of(const Chunk& chunk) const {
    return chunk.first + std::ssize(chunk.samples) / track_.channels;
  }

  std::shared_ptr<SourceQueue> inlet_;
  PcmFormat track_;
  double delay_;
  bool offline_;
  Resampler resampler_;
  DriftTracker drift_;
  std::deque<Chunk> chunks_;
  std::int64_t end_;
  std::vector<std::uint8_t> bytes_;
  bool abandoned_ = false;
};

}  // namespace reel
