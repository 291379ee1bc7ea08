#pragma once

#include <sys/types.h>

#include <reel/frame.hpp>

#include <atomic>
#include <cstdint>

namespace reel::ipc {

/// Chooses the window to record among those of all processes: the largest that is being drawn.
/// When two windows race, the loser is recorded for a frame at most.
class MainWindow {
 public:
  /// Tells of a buffer swap, and returns whether that window is now the main one.
  bool claim(pid_t process, std::uintptr_t window, Size size, Time now);

  /// Lets any window take over, if the main one was this process's.
  void resign(pid_t process);

  /// When the main window's last swap began, in whichever process.
  Time last_swap() const { return last_swap_; }

 private:
  std::atomic<pid_t> process_ = 0;
  std::atomic<std::uintptr_t> window_ = 0;
  std::atomic<std::int64_t> area_ = 0;
  std::atomic<Time> last_swap_{};
};

}  // namespace reel::ipc
