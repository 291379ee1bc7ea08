#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "tools/reel/ipc/guarded_descriptor.hpp"

namespace reel::ipc {

/// One end of a local connection that carries whole messages, each with at most one descriptor.
/// Only the waits block, and nothing raises SIGPIPE.
class Channel {
 public:
  struct Received {
    std::size_t bytes = 0;
    Descriptor attachment{};
    bool is_whole = true;  // False if the message was longer than the buffer.
  };

  explicit Channel(Descriptor socket, std::string path = {})
      : socket_(std::move(socket)), path_(std::move(path)) {}

  /// None if nobody listens at `path`. If the program closes the descriptor, the next call connects
  /// again, and what had yet to be received is lost.
  static std::optional<Channel> connect(const std::string& path);

  /// Two ends that are connected to each other.
  static std::pair<Channel, Channel> pair();

  /// False if the message could not be sent.
  bool send(std::span<const std::byte> message, int attachment = -1);

  /// None if no message waits. What a peer sent before it died still arrives.
  std::optional<Received> receive(std::span<std::byte> buffer);

  /// Waits until `receive` has a message or the end to tell, or for a moment.
  void wait() const;

  /// Waits until `send` can succeed. False if the other end has gone.
  bool wait_until_writable();

  void close() { socket_.close(); }

  /// Another number after each time that it has connected again.
  std::uint32_t connection() const { return socket_.identity(); }

  /// The errno with which it could not connect again, unless the other end had gone. Else 0.
  int reconnect_error() const { return reconnect_error_; }

  /// Whether `receive` has met the end.
  bool ended() const { return ended_; }
  int descriptor() const { return socket_.number(); }

  /// The process at the other end, and whether it is this user's.
  pid_t peer() const;
  bool peer_is_this_user() const;

 private:
  int own_socket();

  GuardedDescriptor socket_;
  std::string path_;  // Empty unless this end has connected.
  int reconnect_error_ = 0;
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
