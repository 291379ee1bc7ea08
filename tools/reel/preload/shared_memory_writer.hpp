#pragma once

#include "capture/core/frame_sink.hpp"
#include "capture/core/recording_state.hpp"
#include "tools/reel/preload/frame_sender.hpp"

namespace reel::preload {

/// Copies frames from the ring's mappings into shared memory, on a SinkThread.
class SharedMemoryWriter {
 public:
  SharedMemoryWriter(FrameSender& sender, RecordingState& state) : sender_(sender), state_(state) {}

  FrameSender::Filled read(const Frame& frame);
  void finish(const FrameSender::Filled& frame, bool intact);
  void close(Tick /*end*/) {}

 private:
  FrameSender& sender_;
  RecordingState& state_;
};

}  // namespace reel::preload
