#pragma once

#include <deque>

#include "encoder/audio/drift_tracker.hpp"
#include "encoder/audio/source_queue.hpp"

namespace reel {

/// One source of a TrackMixer. It resamples the source and aligns it with the video's time.
/// Positions are counted in the track's samples from the video's start.
class MixerInput {
 public:
  /// Offline, audio that lags the picture by more than this has stopped, and leaves a gap.
  static constexpr std::chrono::seconds max_offline_lag{1};

  MixerInput(std::shared_ptr<SourceQueue> queue, PcmFormat track, Time delay, bool offline);

  /// Takes all that the host has pushed, and returns how many samples that was.
  std::int64_t drain();

  /// Changes the output format, and converts the audio that is already buffered.
  void set_track_format(PcmFormat track);

  /// After the last `drain`: adds what the resampler still holds.
  void finish() { convert(nullptr, 0); }

  /// Where the samples so far end.
  std::int64_t end() const { return end_; }

  /// Adds its part of the samples from `first` on to `mix`, and forgets all up to their end.
  void mix_into(std::span<float> mix, std::int64_t first);

  SourceQueue& queue() const { return *queue_; }

  /// Whether the host has released the source, and all its audio is mixed.
  bool is_finished() const { return source_released_ && chunks_.empty(); }

 private:
  struct Chunk {
    std::int64_t first;
    std::vector<float> samples;
  };

  void position_block(const SourceQueue::Block& block);
  void move_end_by(double seconds);
  void convert(const std::uint8_t* bytes, int count);
  std::int64_t end_of(const Chunk& chunk) const {
    return chunk.first + std::ssize(chunk.samples) / track_.channels;
  }

  std::shared_ptr<SourceQueue> queue_;
  PcmFormat track_;
  double delay_;
  bool offline_;
  Resampler resampler_;
  DriftTracker drift_;
  std::deque<Chunk> chunks_;
  std::int64_t end_;
  std::vector<std::uint8_t> bytes_;
  bool source_released_ = false;
};

}  // namespace reel
