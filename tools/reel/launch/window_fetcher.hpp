#pragma once

#include <functional>
#include <mutex>

#include "tools/reel/ipc/channel.hpp"
#include "tools/reel/launch/x_window_reader.hpp"

namespace reel::launch {

/// Runs an XWindowReader on a thread that nobody waits for, since an X server may never answer.
class WindowFetcher {
 public:
  struct Fetched {
    FramePointer frame;
    Time swapped_at{};
  };

  /// `connect` is called on that thread. If it throws, nothing is fetched.
  explicit WindowFetcher(std::function<XConnection()> connect);

  /// Takes a message of the kind `watch` or `fetch` from that process.
  void request(const ipc::FrameMessage& message, pid_t process);

  /// The newest picture, once. Its frame is null if there is none.
  Fetched take();

  /// Becomes readable when there is a picture. It is -1 once the thread has ended.
  int descriptor() const { return channel_.ended() ? -1 : channel_.descriptor(); }

 private:
  struct Request {
    ipc::FrameMessage message;
    pid_t process = 0;
  };
  struct Result {
    std::mutex mutex;
    Fetched fetched;
  };

  WindowFetcher(std::function<XConnection()> connect, std::pair<ipc::Channel, ipc::Channel> ends);
  static void serve(ipc::Channel& channel, XWindowReader reader, Result& result);

  ipc::Channel channel_;  // Closing it ends the thread.
  std::shared_ptr<Result> result_ = std::make_shared<Result>();
};

}  // namespace reel::launch
