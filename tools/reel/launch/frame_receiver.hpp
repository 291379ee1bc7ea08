#pragma once

#include <poll.h>

#include <memory>
#include <vector>

#include "tools/launch/basics.hpp"
#include "tools/launch/window_fetcher.hpp"
#include "tools/link/channel.hpp"
#include "tools/link/protocol.hpp"
#include "tools/link/shared_memory.hpp"

namespace reel::launch {

/// `reel`'s end of tools/link/protocol.hpp.
class FrameReceiver {
 public:
  FrameReceiver(const fs::path& folder, const link::Orders& orders);

  /// Lets a picture that the shim has not read be fetched from this display.
  void fetch_from(std::function<XConnection()> connect) { connect_ = std::move(connect); }

  void add_descriptors(std::vector<pollfd>& descriptors) const;

  /// The frames that have come, in order. Never waits.
  std::vector<FramePointer> receive();

  /// The newest of the first frames, while `receive` holds them back. Else null.
  FramePointer held_back() const { return opening_.empty() ? nullptr : opening_.back(); }

  /// Whether a process that has drawn is still there.
  bool has_senders() const { return !senders_.empty(); }

  /// Takes no more frames. The program runs on at its full speed.
  void close();

  const link::Board& board() const { return *board_; }
  link::Pace& pace() { return board_->pace; }

 private:
  struct Sender {
    explicit Sender(link::Channel connection) : channel(std::move(connection)) {}
    link::Channel channel;
    std::array<std::shared_ptr<link::SharedMemory>, link::slot_count> slots{};
  };

  FramePointer next_from(const std::shared_ptr<Sender>& sender);
  void ask_x_server(const link::FrameNote& note, pid_t process);
  FramePointer fetched_frame();
  std::vector<FramePointer> once_size_is_known(std::vector<FramePointer> frames);

  Time started_at_ = steady_now();
  Time longest_lead_;  // A frame's tick may come a little after the moment when it was drawn.
  link::SharedMemory board_memory_;
  link::Board* board_;
  std::optional<link::Listener> listener_;
  std::vector<std::shared_ptr<Sender>> senders_;
  std::function<XConnection()> connect_;
  std::optional<WindowFetcher> fetcher_;
  std::vector<FramePointer> opening_;
  bool opened_;
};

}  // namespace reel::launch
