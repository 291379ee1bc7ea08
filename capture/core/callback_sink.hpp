#pragma once

#include "base/background_thread.hpp"
#include "base/bounded_queue.hpp"
#include "capture/core/frame_staging.hpp"
#include "capture/core/recording_state.hpp"

namespace reel {

/// Hands frames to the host's callback, on a worker.
class CallbackSink final : public FrameSink {
 public:
  CallbackSink(FrameCallback callback, FrameRate rate, int niceness,
               RecordingState& recording_state);
  ~CallbackSink() override { frames_.close(); }

  void deliver(Frame frame) override;
  void confirm(bool /*intact*/) override {}
  void close(Tick /*end*/) override { frames_.close(); }
  void join() override { thread_.join(); }
  bool is_calling() const override;

 private:
  void hand_over(const Frame& frame);

  FrameCallback callback_;
  FrameRate rate_;
  RecordingState& recording_state_;
  FrameStaging staging_;
  BoundedQueue<Frame> frames_{RecordingState::max_in_flight};
  BackgroundThread thread_;
};

}  // namespace reel
