#pragma once

#include <sys/types.h>

#include "tools/reel/ipc/protocol.hpp"
#include "tools/reel/launch/keymap.hpp"
#include "tools/reel/launch/shared_frame.hpp"

namespace reel::launch {

/// Reads what a program's window shows from the X server, on a connection that is not the
/// program's. Its calls wait for the server.
class XWindowReader {
 public:
  explicit XWindowReader(XConnection display) : display_(std::move(display)) {}

  /// Chooses the window, provided that the server says that it is that process's.
  void watch(std::uint32_t window, pid_t process);

  /// Call it when `descriptor` is readable. That is -1 once the server has gone.
  void take_events();
  int descriptor() const;

  /// The picture that the message asks for. Null unless all its pixels are sure to be the
  /// program's.
  FramePointer read(const ipc::FrameMessage& message);

 private:
  bool belongs_to(std::uint32_t window, pid_t process) const;
  std::optional<std::uint8_t> depth_if_readable(Size size) const;

  XConnection display_;
  std::uint32_t window_ = 0;
  Time exposed_at_{};  // No earlier than the last moment when other pixels may have been in it.
};

}  // namespace reel::launch
