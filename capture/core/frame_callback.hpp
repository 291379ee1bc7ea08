#pragma once

#include "capture/core/frame_staging.hpp"
#include "capture/core/recording_state.hpp"

namespace reel {

/// Hands frames to the host's callback, on a SinkThread.
class FrameCallbackHandler {
 public:
  FrameCallbackHandler(FrameCallback callback, FrameRate rate, RecordingState& state);

  bool read(const Frame& frame);
  void finish(bool /*result*/, bool /*intact*/) {}
  void close(Tick /*end*/) {}

 private:
  void call(const Frame& frame);

  FrameCallback callback_;
  FrameRate rate_;
  RecordingState& state_;
  FrameStaging staging_;
};

}  // namespace reel
