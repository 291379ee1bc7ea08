#include "tools/reel/launch/window_fetcher.hpp"

#include <poll.h>

#include <thread>

namespace reel::launch {

WindowFetcher::WindowFetcher(std::function<XConnection()> connect)
    : WindowFetcher(std::move(connect), ipc::Channel::pair()) {}

WindowFetcher::WindowFetcher(std::function<XConnection()> connect,
                             std::pair<ipc::Channel, ipc::Channel> ends)
    : channel_(std::move(ends.first)) {
  std::thread([connect = std::move(connect), channel = std::move(ends.second),
               result = result_]() mutable {
    try {
      serve(channel, XWindowReader(connect()), *result);
    } catch (const std::exception&) {
      // The video keeps the last frame that the program sent.
    }
  }).detach();
}

void WindowFetcher::serve(ipc::Channel& channel, XWindowReader reader, Result& result) {
  while (!channel.ended()) {
    reader.take_events();
    std::array<pollfd, 2> sources{
        {{channel.descriptor(), POLLIN, 0}, {reader.descriptor(), POLLIN, 0}}};
    poll(sources.data(), sources.size(), -1);
    Request request;
    if (!channel.receive(std::as_writable_bytes(std::span(&request, 1)))) continue;
    if (request.message.kind == ipc::FrameMessage::Kind::watch) {
      reader.watch(request.message.x_window, request.process);
    } else if (FramePointer frame = reader.read(request.message)) {
      const std::lock_guard lock(result.mutex);
      result.fetched = {std::move(frame), request.message.swapped_at};
      channel.send(std::array<std::byte, 1>{});
    }
  }
}

void WindowFetcher::request(const ipc::FrameMessage& message, pid_t process) {
  const Request request{message, process};
  channel_.send(std::as_bytes(std::span(&request, 1)));
}

WindowFetcher::Fetched WindowFetcher::take() {
  for (std::array<std::byte, 1> signal{}; channel_.receive(signal);) {
  }
  const std::lock_guard lock(result_->mutex);
  return std::exchange(result_->fetched, {});
}

}  // namespace reel::launch
