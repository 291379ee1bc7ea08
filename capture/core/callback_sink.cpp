#include "capture/core/callback_sink.hpp"

#include "base/errors.hpp"

namespace reel {
namespace {

thread_local const CallbackSink* calling_sink = nullptr;

}  // namespace

CallbackSink::CallbackSink(FrameCallback callback, FrameRate rate, int niceness,
                           RecordingState& recording_state)
    : callback_(std::move(callback)), rate_(rate), recording_state_(recording_state) {
  if (!callback_) refuse("the frame callback is null");
  thread_ = BackgroundThread("reel-callback", niceness, [this] {
    calling_sink = this;
    while (const std::optional<Frame> frame = frames_.pop()) {
      recording_state_.watch([&] { hand_over(*frame); });
    }
  });
}

bool CallbackSink::is_calling() const { return calling_sink == this; }

void CallbackSink::deliver(Frame frame) { frames_.push(std::move(frame)); }

void CallbackSink::hand_over(const Frame& frame) {
  const std::optional<Picture> picture =
      recording_state_.failed() ? std::nullopt : staging_.stage(frame);
  if (!picture) return recording_state_.drop(frame.tick, &Stats::dropped_abandoned);
  FrameView view = view_of(*picture);
  view.time = time_of(frame.tick, rate_);
  {
    const StageTimer timer(recording_state_, &Stats::convert_time);
    callback_(view);
  }
  recording_state_.count(&Stats::encoded);
  recording_state_.set(&Stats::duration_ns, time_of(frame.tick + 1, rate_).count());
  recording_state_.settle(frame.tick);
}

}  // namespace reel
