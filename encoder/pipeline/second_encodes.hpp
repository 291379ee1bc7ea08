#pragma once

#include "encoder/pipeline/encode_stage.hpp"

namespace reel {

/// Further encodes of the frames that the first one is given, each with its own settings and its
/// own output. One ends when its output does.
class SecondEncodes final : public EncodeStage::FrameObserver {
 public:
  SecondEncodes(AudioStage& sound, const TimelineEvents& events) : sound_(sound), events_(events) {}

  /// It starts with the next frame. Throws past the limit. Thread: the host's.
  void add(EncodeStage::Setup setup, std::shared_ptr<OutputStage> output);

  void show(const AVFrame& frame, Time time) override;
  void close(Time end) override;
  void join();

 private:
  struct Encode {
    Encode(EncodeStage::Setup setup, std::shared_ptr<OutputStage> only_output, AudioStage& sound,
           const TimelineEvents& events);

    FrameRate rate;
    Tick next_tick;
    std::shared_ptr<OutputStage> output;
    RecordingState recording_state;  // Its own, so that its failure is not the recording's.
    std::shared_ptr<PacketFanout> fanout;
    EncodeStage stage;
  };
  using Encodes = std::vector<std::shared_ptr<Encode>>;

  Encodes snapshot() const;

  AudioStage& sound_;
  const TimelineEvents& events_;
  mutable std::mutex mutex_;
  Encodes encodes_;
  bool closed_ = false;
};

}  // namespace reel
