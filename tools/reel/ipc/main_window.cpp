#include "tools/reel/ipc/main_window.hpp"

#include <algorithm>

namespace reel::ipc {

bool MainWindow::claim(pid_t process, std::uintptr_t window, Size size, Time now) {
  using namespace std::chrono_literals;
  constexpr int largest_helper_side = 16;
  if (std::min(size.width, size.height) <= largest_helper_side) return false;

  const std::int64_t area = std::int64_t{size.width} * size.height;
  const bool holds = process_ == process && window_ == window;
  // A game that is loading draws nothing for a while, and must not lose to its own tool window.
  const Time timeout = 2 * area > area_ ? 500ms : 3s;
  if (!holds && process_ != 0 && area <= area_ && now - last_swap_.load() < timeout) return false;
  last_swap_ = now;
  area_ = area;
  window_ = window;
  process_ = process;
  return true;
}

void MainWindow::resign(pid_t process) { process_.compare_exchange_strong(process, 0); }

}  // namespace reel::ipc
