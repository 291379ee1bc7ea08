#include "capture/core/callback_sink.hpp"

#include "capture/core/errors.hpp"

namespace reel {
namespace {

thread_local const CallbackSink* calling_sink = nullptr;

}  // namespace

CallbackSink::CallbackSink(FrameCallback callback, FrameRate rate, int niceness, Ledger& ledger)
    : callback_(std::move(callback)), rate_(rate), ledger_(ledger) {
  if (!callback_) refuse("the frame callback is null");
  worker_ = Worker("reel-callback", niceness, [this] {
    calling_sink = this;
    while (const std::optional<Frame> frame = frames_.pop()) {
      ledger_.watch([&] { hand_over(*frame); });
    }
  });
}

bool CallbackSink::is_calling() const { return calling_sink == this; }

void CallbackSink::deliver(Frame frame) { frames_.push(std::move(frame)); }

void CallbackSink::hand_over(const Frame& frame) {
  const std::optional<Picture> picture = ledger_.failed() ? std::nullopt : staging_.stage(frame);
  if (!picture) return ledger_.drop(frame.tick, &Stats::dropped_abandoned);
  FrameView view = view_of(*picture);
  view.time = time_of(frame.tick, rate_);
  {
    const StageTimer timer(ledger_, &Stats::convert_time);
    callback_(view);
  }
  ledger_.count(&Stats::encoded);
  ledger_.set(&Stats::duration_ns, time_of(frame.tick + 1, rate_).count());
  ledger_.settle(frame.tick);
}

}  // namespace reel
