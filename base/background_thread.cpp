#include "capture/core/worker.hpp"

#include <algorithm>

#ifndef _WIN32
#include <pthread.h>
#include <sys/resource.h>

#include <csignal>
#endif

#include "capture/core/errors.hpp"

namespace reel {
namespace {

#ifndef _WIN32
// A new thread inherits the mask, so it never has a moment in which a signal could reach it.
// That also turns SIGPIPE and SIGXFSZ into errors of the write that caused them.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &before_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};
#else
struct SignalsBlocked {};
#endif

#ifdef __linux__
// Taken as the library loads: an engine may later pin its render thread, and Reel's threads would
// inherit that one core.
const cpu_set_t cores_at_launch = [] {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return cores;
}();
#endif

void settle_in([[maybe_unused]] const char* name, [[maybe_unused]] int niceness) {
#ifdef __linux__
  pthread_setname_np(pthread_self(), name);
  sched_setaffinity(0, sizeof cores_at_launch, &cores_at_launch);
  const sched_param no_priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
  // On Linux this is the calling thread's niceness alone.
  if (niceness != 0) setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
#endif
}

}  // namespace

int usable_cores() {
#ifdef __linux__
  if (CPU_COUNT(&cores_at_launch) > 0) return CPU_COUNT(&cores_at_launch);
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

Worker::Worker(const char* name, int niceness, std::function<void()> work) {
  [[maybe_unused]] const SignalsBlocked blocked;
  try {
    thread_ = std::thread([name, niceness, work = std::move(work)] {
      settle_in(name, niceness);
      work();
    });
  } catch (const std::system_error& error) {
    fail(ErrorCode::system, "cannot start a thread: {}", error.code().message());
  }
}

}  // namespace reel
