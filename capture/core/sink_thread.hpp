#pragma once

#include <variant>

#include "base/background_thread.hpp"
#include "base/bounded_queue.hpp"
#include "capture/core/frame_sink.hpp"
#include "capture/core/recording_state.hpp"

namespace reel {

/// The thread on which a sink reads its frames. It gives each lease back as soon as the pixels are
/// read, and holds what was made of a provisional frame until the feed says whether it was intact.
///
/// `Handler::read(const Frame&)` gives a result, `finish(result, bool intact)` takes it, and
/// `close(Tick end)` comes last. None of them may throw.
template <class Handler>
class SinkThread final : public FrameSink {
 public:
  template <class... Arguments>
  SinkThread(const char* name, int niceness, Arguments&&... arguments)
      : handler_(std::forward<Arguments>(arguments)...),
        thread_(name, niceness, [this] { run(); }) {}
  ~SinkThread() override { inbox_.close(); }

  void deliver(Frame frame) override { inbox_.push(std::move(frame)); }
  void confirm(bool intact) override { inbox_.push(intact); }
  void close(Tick end) override {
    if (!closed_.exchange(true)) end_ = end;
    inbox_.close();
  }
  void join() override { thread_.join(); }
  bool is_calling() const override { return running_here == this; }

 private:
  using Result = decltype(std::declval<Handler&>().read(std::declval<const Frame&>()));

  void run() {
    running_here = this;
    while (auto message = inbox_.pop()) {
      Frame* frame = std::get_if<Frame>(&*message);
      if (frame != nullptr) unconfirmed_.push(handler_.read(*frame));
      if (frame != nullptr) frame->lease.release();
      if (frame == nullptr) {
        handler_.finish(unconfirmed_.pop(), std::get<bool>(*message));
      } else if (!frame->provisional) {
        handler_.finish(unconfirmed_.pop_back(), true);
      }
    }
    handler_.close(end_);
  }

  static inline thread_local const SinkThread* running_here = nullptr;

  Handler handler_;
  FixedQueue<Result> unconfirmed_{RecordingState::max_in_flight + 1};
  std::atomic<bool> closed_ = false;
  std::atomic<Tick> end_ = 0;
  // Never full, since the feed admits only so many frames.
  BoundedQueue<std::variant<Frame, bool>> inbox_{4 * RecordingState::max_in_flight};
  BackgroundThread thread_;
};

}  // namespace reel
