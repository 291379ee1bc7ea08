#pragma once

#include <poll.h>

#include <memory>
#include <vector>

#include <filesystem>
#include "tools/reel/ipc/channel.hpp"
#include "tools/reel/ipc/protocol.hpp"
#include "tools/reel/ipc/shared_memory.hpp"

#include "base/clock.hpp"
#include "base/errors.hpp"
#include "tools/reel/launch/compositor.hpp"
#include "tools/reel/launch/window_fetcher.hpp"

namespace reel::launch {

/// `reel`'s end of tools/reel/ipc/protocol.hpp.
class FrameReceiver {
 public:
  FrameReceiver(const std::filesystem::path& folder, const ipc::PreloadConfig& config);

  /// Lets a picture that the shim has not read be fetched from this display.
  void fetch_from(std::function<XConnection()> connect) { connect_ = std::move(connect); }

  /// Adds the program's popups from this display, and on a private one a window that never swaps.
  void compose_with(std::function<XConnection()> connect, bool is_private) {
    compositor_.emplace(*shared_, std::move(connect), is_private);
  }

  void add_descriptors(std::vector<pollfd>& descriptors) const;

  /// `receive` does this for each process that has connected.
  void add_sender(ipc::Channel channel) {
    senders_.push_back(std::make_shared<Sender>(std::move(channel)));
  }

  /// The frames that have come, in order. Never waits.
  std::vector<FramePointer> receive();

  /// The newest of the first frames, while `receive` holds them back. Else null.
  FramePointer held_back() const { return first_frames_.empty() ? nullptr : first_frames_.back(); }

  /// Whether a process that has drawn is still there.
  bool has_senders() const;

  /// From `compose_with` until `close`.
  Compositor& compositor() { return *compositor_; }
  bool wants_hold() const { return compositor_ && compositor_->wants_hold(); }

  /// Takes no more frames. The program runs on at its full speed.
  void close();

  const ipc::PreloadConfig& config() const { return config_; }
  const ipc::SharedState& shared_state() const { return *shared_; }
  ipc::VirtualClockState& virtual_clock() { return shared_->virtual_clock; }

 private:
  struct Sender {
    explicit Sender(ipc::Channel connection) : channel(std::move(connection)) {}
    ipc::Channel channel;
    std::array<std::shared_ptr<ipc::SharedMemory>, ipc::slot_count> slots{};
  };

  FramePointer next_from(const std::shared_ptr<Sender>& sender);
  void ask_x_server(const ipc::FrameMessage& message, pid_t process);
  FramePointer fetched_frame();
  std::vector<FramePointer> once_size_is_known(std::vector<FramePointer> frames);

  const ipc::PreloadConfig config_;  // The program can write over the shared copy.
  Time started_at_ = monotonic_now();
  Time longest_lead_;  // A frame's tick may come a little after the moment when it was drawn.
  ipc::SharedMemory shared_state_memory_;
  ipc::SharedState* shared_;
  std::optional<ipc::Listener> listener_;
  std::vector<std::shared_ptr<Sender>> senders_;
  std::function<XConnection()> connect_;
  std::optional<WindowFetcher> fetcher_;
  std::optional<Compositor> compositor_;
  std::vector<FramePointer> first_frames_;
  bool size_is_known_;
};

}  // namespace reel::launch
