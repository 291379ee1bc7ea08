#pragma once

#include <functional>
#include <thread>

namespace reel {

/// The cores that the process was started with.
int usable_cores();

/// A thread that keeps out of the host's way: it takes no signals, and waking it does not push the
/// render thread off its core. Threads that it starts, such as an encoder's, inherit both.
class Worker {
 public:
  Worker() = default;

  /// `niceness` is added to the process's. `work` must not throw.
  Worker(const char* name, int niceness, std::function<void()> work);
  Worker(Worker&&) noexcept = default;
  Worker& operator=(Worker&&) noexcept = default;
  ~Worker() { join(); }

  void join() {
    if (thread_.joinable()) thread_.join();
  }
  bool is_started() const { return thread_.joinable(); }

 private:
  std::thread thread_;
};

}  // namespace reel
