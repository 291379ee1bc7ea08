#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "tools/reel/ipc/descriptor.hpp"

namespace reel::ipc {

/// One end of a local connection that carries whole messages, each with at most one descriptor.
/// Only the waits block, and nothing raises SIGPIPE.
class Channel {
 public:
  struct Received {
    std::size_t bytes = 0;
    Descriptor attachment{};
  };

  explicit Channel(Descriptor socket);
  Channel(Channel&&) noexcept = default;
  ~Channel() { close(); }

  /// None if nobody listens at `path`.
  static std::optional<Channel> connect(const std::string& path);

  /// Two ends that are connected to each other.
  static std::pair<Channel, Channel> pair();

  /// False if the message could not be sent.
  bool send(std::span<const std::byte> message, int attachment = -1);

  /// None if no message waits. What a peer sent before it died still arrives.
  std::optional<Received> receive(std::span<std::byte> buffer);

  /// Waits until `receive` has a message or the end to tell.
  void wait() const;

  /// Waits until `send` can succeed. False if the other end has gone.
  bool wait_until_writable() const;

  void close();

  /// Whether `receive` has met the end.
  bool ended() const { return ended_; }
  int descriptor() const { return socket_.get(); }

  /// The process at the other end, and whether it is this user's.
  pid_t peer() const;
  bool peer_is_this_user() const;

 private:
  bool still_owned() const;

  Descriptor socket_;
  ino_t identity_;
  bool ended_ = false;
};

/// Takes connections at a path, from this user alone.
class Listener {
 public:
  explicit Listener(const std::string& path);

  /// None if nobody waits.
  std::optional<Channel> accept();
  int descriptor() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

}  // namespace reel::ipc
