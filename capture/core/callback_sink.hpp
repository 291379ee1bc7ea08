#pragma once

#include "capture/core/bounded_queue.hpp"
#include "capture/core/frame_staging.hpp"
#include "capture/core/ledger.hpp"
#include "capture/core/worker.hpp"

namespace reel {

/// Hands frames to the host's callback, on a worker.
class CallbackSink final : public FrameSink {
 public:
  CallbackSink(FrameCallback callback, FrameRate rate, int niceness, Ledger& ledger);
  ~CallbackSink() override { frames_.close(); }

  void deliver(Frame frame) override;
  void confirm(bool /*intact*/) override {}
  void close(Tick /*end*/) override { frames_.close(); }
  void join() override { worker_.join(); }
  bool is_calling() const override;

 private:
  void hand_over(const Frame& frame);

  FrameCallback callback_;
  FrameRate rate_;
  Ledger& ledger_;
  FrameStaging staging_;
  BoundedQueue<Frame> frames_{Ledger::max_in_flight};
  Worker worker_;
};

}  // namespace reel
