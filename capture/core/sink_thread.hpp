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
/// `close(Tick end)` comes last. None of them may throw. A handler may also have
/// `is_read_by_caller(const Frame&)`, for frames that cost less to read than waking a thread does.
template <class Handler>
class SinkThread final : public FrameSink {
 public:
  template <class... Arguments>
  SinkThread(const char* name, int niceness, Arguments&&... arguments)
      : handler_(std::forward<Arguments>(arguments)...),
        thread_(name, niceness, [this] { run(); }) {}
  ~SinkThread() override { inbox_.close(); }

  // The handler is used by one thread at a time: by the caller only while this one has no work.
  void deliver(Frame frame) override {
    if constexpr (requires { handler_.is_read_by_caller(frame); }) {
      if (unhandled_ == 0 && handler_.is_read_by_caller(frame)) {
        const std::lock_guard lock(closing_);
        if (!closed_) read(frame);
        return;
      }
    }
    send(std::move(frame));
  }
  void confirm(bool intact) override { send(intact); }
  void close(Tick end) override {
    if (!closed_.exchange(true)) end_ = end;
    inbox_.close();
  }
  void join() override { thread_.join(); }
  bool is_calling() const override { return running_here == this; }

 private:
  using Result = decltype(std::declval<Handler&>().read(std::declval<const Frame&>()));

  using Message = std::variant<Frame, bool>;

  void send(Message message) {
    ++unhandled_;
    inbox_.push(std::move(message));
  }

  void read(Frame& frame) {
    unconfirmed_.push(handler_.read(frame));
    frame.lease.release();
    if (!frame.provisional) handler_.finish(unconfirmed_.pop_back(), true);
  }

  void handle(Message& message) {
    if (Frame* frame = std::get_if<Frame>(&message)) return read(*frame);
    handler_.finish(unconfirmed_.pop(), std::get<bool>(message));
  }

  void run() {
    running_here = this;
    for (; auto message = inbox_.pop(); --unhandled_) handle(*message);
    const std::lock_guard lock(closing_);
    handler_.close(end_);
  }

  static inline thread_local const SinkThread* running_here = nullptr;

  Handler handler_;
  FixedQueue<Result> unconfirmed_{RecordingState::max_in_flight + 1};
  std::atomic<int> unhandled_ = 0;
  std::mutex closing_;  // Any thread may close the sink while the caller reads a frame.
  std::atomic<bool> closed_ = false;
  std::atomic<Tick> end_ = 0;
  // Never full, since the feed admits only so many frames.
  BoundedQueue<Message> inbox_{4 * RecordingState::max_in_flight};
  BackgroundThread thread_;
};

}  // namespace reel
