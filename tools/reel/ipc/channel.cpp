#include "tools/reel/ipc/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <array>
#include <cstring>

namespace reel::ipc {
namespace {

constexpr int socket_type = SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK;

Descriptor new_socket() {
  return Descriptor(checked(socket(AF_UNIX, socket_type, 0), "cannot make a socket"));
}

struct UnixAddress : sockaddr_un {
  explicit UnixAddress(const std::string& path) : sockaddr_un{AF_UNIX, {}} {
    if (path.size() >= sizeof(sun_path)) {
      throw std::system_error(ENAMETOOLONG, std::generic_category(), "the socket " + path);
    }
    path.copy(sun_path, path.size());
  }
  const sockaddr* generic() const { return reinterpret_cast<const sockaddr*>(this); }
};

struct SocketMessage : msghdr {
  SocketMessage(void* data, std::size_t bytes) : msghdr{}, content{data, bytes} {
    msg_iov = &content;
    msg_iovlen = 1;
    msg_control = control.data();
    msg_controllen = CMSG_LEN(sizeof(int));
  }
  iovec content;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
};

ucred credentials_of(int socket) {
  ucred peer{0, static_cast<uid_t>(-1), 0};
  socklen_t size = sizeof(peer);
  getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer;
}

Descriptor socket_connected_to(const std::string& path) {
  Descriptor socket = moved_high(new_socket());
  const UnixAddress address(path);
  if (connect(socket.get(), address.generic(), sizeof(address)) != 0) return {};
  return socket;
}

// If the program closes a descriptor during a wait, that wait may go on for the program's new file.
constexpr int longest_wait_ms = 100;

}  // namespace

std::optional<Channel> Channel::connect(const std::string& path) {
  Descriptor socket = socket_connected_to(path);
  if (!socket) return std::nullopt;
  return Channel(std::move(socket), path);
}

std::pair<Channel, Channel> Channel::pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, socket_type, 0, ends.data()), "cannot make a socket");
  return {Channel(Descriptor(ends[0])), Channel(Descriptor(ends[1]))};
}

int Channel::own_socket() {
  return socket_.get_or_reopen([&] {
    Descriptor socket;
    try {
      if (!path_.empty()) socket = socket_connected_to(path_);
    } catch (const std::system_error&) {
      // It has no descriptor left, and errno says so.
    }
    if (!socket && errno != ECONNREFUSED) reconnect_error_ = errno;
    return socket;
  });
}

bool Channel::send(std::span<const std::byte> message, int attachment) {
  SocketMessage socket_message(const_cast<std::byte*>(message.data()), message.size());
  if (attachment < 0) {
    socket_message.msg_controllen = 0;
  } else {
    cmsghdr* header = CMSG_FIRSTHDR(&socket_message);
    header->cmsg_len = CMSG_LEN(sizeof(int));
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(header), &attachment, sizeof(int));
  }
  for (;;) {
    const int socket = own_socket();
    if (sendmsg(socket, &socket_message, MSG_NOSIGNAL) >= 0) return true;
    // Another thread may have closed it just now.
    if (socket < 0 || errno != EBADF || socket_.get() >= 0) return false;
  }
}

std::optional<Channel::Received> Channel::receive(std::span<std::byte> buffer) {
  while (!ended_) {
    const int socket = own_socket();
    SocketMessage socket_message(buffer.data(), buffer.size());
    const ssize_t bytes = recvmsg(socket, &socket_message, MSG_CMSG_CLOEXEC);
    if (bytes > 0) {
      int attachment = -1;
      const cmsghdr* header = CMSG_FIRSTHDR(&socket_message);
      if (header != nullptr) std::memcpy(&attachment, CMSG_DATA(header), sizeof(int));
      return Received{static_cast<std::size_t>(bytes), Descriptor(attachment),
                      (socket_message.msg_flags & MSG_TRUNC) == 0};
    }
    if (bytes < 0 && errno == EAGAIN) break;
    // A peer that died with messages unread is reported once, ahead of those that it sent.
    ended_ = bytes == 0 || socket < 0 || (errno != ECONNRESET && errno != EBADF);
  }
  return std::nullopt;
}

void Channel::wait() const {
  pollfd readable{socket_.get(), POLLIN, 0};
  if (readable.fd >= 0) poll(&readable, 1, longest_wait_ms);
}

bool Channel::wait_until_writable() {
  for (;;) {
    pollfd writable{own_socket(), POLLOUT, 0};
    if (writable.fd < 0) return false;
    if (poll(&writable, 1, longest_wait_ms) > 0 && writable.revents != POLLNVAL)
      return writable.revents == POLLOUT;
  }
}

pid_t Channel::peer() const { return credentials_of(descriptor()).pid; }
bool Channel::peer_is_this_user() const { return credentials_of(descriptor()).uid == geteuid(); }

Listener::Listener(const std::string& path) : socket_(new_socket()) {
  const UnixAddress address(path);
  const std::string failure = "cannot listen at " + path;
  checked(bind(socket_.get(), address.generic(), sizeof(address)), failure);
  checked(chmod(path.c_str(), S_IRUSR | S_IWUSR), failure);
  checked(listen(socket_.get(), SOMAXCONN), failure);
}

std::optional<Channel> Listener::accept() {
  while (
      Descriptor socket{accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)}) {
    Channel channel(std::move(socket));
    if (channel.peer_is_this_user()) return channel;
  }
  return std::nullopt;
}

}  // namespace reel::ipc
