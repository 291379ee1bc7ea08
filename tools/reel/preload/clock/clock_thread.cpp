#include "tools/reel/preload/clock/clock_thread.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "tools/reel/ipc/descriptor.hpp"
#include "tools/reel/preload/clock/frames.hpp"
#include "tools/reel/preload/clock/libc.hpp"
#include "tools/reel/preload/clock/scheduler.hpp"

namespace reel::preload::timing {
namespace {

using namespace std::chrono_literals;

// For how much real time the clock stands while an answer may come from outside the process.
constexpr Time delay_for_other_processes = 1s;
constexpr Time delay_for_drivers = 100ms;
// A shorter timeout is taken for a way to pace frames.
constexpr Time longest_pacing_wait = 100ms;

constinit pid_t clock_thread_process = 0;
constinit sem_t clock_thread_wakeup{};

/// The system call in which a thread waits, or -1 if that cannot be told.
long system_call_of(pid_t thread) {
  const std::string path = fmt::format("/proc/self/task/{}/syscall", thread);
  const ipc::Descriptor file(REEL_REAL(open)(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 16> text{};
  const bool has_number = read(file.get(), text.data(), text.size() - 1) > 0 && text[0] != 'r';
  return has_number ? std::atol(text.data()) : -1;
}

/// The render thread, while it is blocked.
struct BlockedState {
  std::uint64_t identity = 0;  // Another, once the thread has run.
  std::optional<Wait> wait{};  // None for a wait that the shim does not see.
  Time length = for_ever;
  bool awaits_input = false;
  long call = SYS_futex;
  bool operator==(const BlockedState&) const = default;

  bool is_on_a_lock() const { return wait ? wait != Wait::descriptors : call == SYS_futex; }
};

std::optional<BlockedState> render_thread_state() {
  Threads& threads = Threads::get();
  const std::lock_guard lock(threads.mutex);
  const Thread* render_thread = threads.render_thread;
  BlockedState block;
  if (render_thread != nullptr) {
    const ThreadActivity activity = activity_of(render_thread->id);
    const bool is_waking = render_thread->due && render_thread->condition == nullptr;
    if (activity.running || render_thread->in_shim || render_thread->awaits_reply || is_waking)
      return std::nullopt;
    block =
        render_thread->deadline && !render_thread->due
            ? BlockedState{render_thread->waits, render_thread->wait, render_thread->wait_length}
            : BlockedState{.identity = static_cast<std::uint64_t>(activity.cpu.count()),
                           .call = system_call_of(render_thread->id)};
  }
  // One thread may take the input for another that draws.
  block.awaits_input = std::ranges::any_of(threads.all, [&](const Thread& thread) {
    return thread.awaits_input && (&thread == render_thread || block.call == SYS_futex);
  });
  return block;
}

/// The threads of drivers and system libraries, for which the render thread may be waiting.
struct SystemThreads {
  bool running = false;
  bool wait_outside = false;
  Time cpu{};
};

SystemThreads inspect_system_threads() {
  SystemThreads system_threads;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc/self/task"), closedir);
  Threads& threads = Threads::get();
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const pid_t id = std::atoi(entry->d_name);
    const std::lock_guard lock(threads.mutex);
    if (id == 0 || id == gettid() ||
        std::ranges::any_of(threads.all, [&](const Thread& thread) { return thread.id == id; })) {
      continue;
    }
    const ThreadActivity activity = activity_of(id);
    if (activity.running) return {.running = true};
    system_threads.wait_outside = system_threads.wait_outside || system_call_of(id) != SYS_futex;
    system_threads.cpu += activity.cpu;
  }
  return system_threads;
}

class ClockThread {
 public:
  [[noreturn]] void run() {
    for (Time pause{};;) {
      pause = act() ? Time{} : std::clamp<Time>(pause * 2, 50us, 4ms);
      const timespec deadline = real_deadline(pause);
      if (pause > Time{} && REEL_REAL(sem_timedwait)(&clock_thread_wakeup, &deadline) == 0)
        pause = {};
    }
  }

 private:
  struct Delay {
    Time first{};
    bool then_in_real_time = false;
  };

  static Delay delay_for(const BlockedState& block, const SystemThreads& system_threads,
                         bool has_drawn) {
    if (!has_loaded_gl()) return {block.wait ? Time{} : delay_for_other_processes, true};
    if (block.awaits_input && has_drawn) return {};
    const bool may_await_outside = system_threads.wait_outside || block.awaits_input;
    if (block.is_on_a_lock()) return {may_await_outside ? delay_for_drivers : Time{}};
    const bool awaits_timer =
        has_timers() && block.call != SYS_wait4 && block.call != SYS_ioctl && block.call != -1;
    if (has_drawn && (block.length <= longest_pacing_wait || awaits_timer)) return {};
    return {std::min(block.length, delay_for_other_processes),
            block.length > delay_for_other_processes};
  }

  // Returns whether anything happened.
  bool act() {
    const std::optional<BlockedState> block = render_thread_state();
    // A process that does not draw has no frames to keep in step with.
    if (!block && has_loaded_gl()) return false;
    const AdvanceClockGuard clock_lock;
    const bool is_new = has_loaded_gl() ? block != block_ : now() != left_at_;
    if (is_new || !began_) began_ = {real_time(), now()}, reported_at_.reset();
    block_ = block;
    left_at_ = now();

    const std::optional<Time> tick = next_tick_time();
    const bool awaits_input = block && block->awaits_input && tick;
    const Time next =
        std::min(clock_lock.next_deadline().value_or(for_ever), awaits_input ? *tick : for_ever);
    if (next == for_ever) return began_.reset(), false;

    const std::optional<SystemThreads> system_threads = block ? all_idle(*block) : SystemThreads{};
    if (!system_threads) return false;
    const Delay timeout =
        delay_for(block.value_or(BlockedState{}), *system_threads, tick.has_value());
    const Time waited = real_time() - began_->real;
    if (waited < timeout.first) return false;
    if (timeout.then_in_real_time && waited < next - began_->virtual_time) return false;

    if (awaits_input && next > now() && std::exchange(reported_at_, tick) != tick) {
      report_idle();
    } else {
      clock_lock.step(next);
    }
    left_at_ = now();
    return true;
  }

  static std::optional<SystemThreads> all_idle(const BlockedState& block) {
    Threads& threads = Threads::get();
    const auto look = [&] {
      return block.is_on_a_lock() && !block.wait ? inspect_system_threads() : SystemThreads{};
    };
    const SystemThreads system_threads = look();
    if (system_threads.running) return std::nullopt;
    const std::uint64_t fingerprint = threads.wait_until_idle(threads.render_thread);
    const SystemThreads again = look();
    const bool still = !again.running && (again.wait_outside || again.cpu == system_threads.cpu) &&
                       render_thread_state() == block &&
                       threads.wait_until_idle(threads.render_thread) == fingerprint &&
                       render_thread_state() == block;
    return still ? std::optional(again) : std::nullopt;
  }

  struct Moment {
    Time real;
    Time virtual_time;
  };

  std::optional<BlockedState> block_;
  std::optional<Moment> began_;
  std::optional<Time> reported_at_;
  Time left_at_{};
};

}  // namespace

void wake_clock_thread(bool at_once) {
  if (std::exchange(clock_thread_process, getpid()) != getpid()) {
    sem_init(&clock_thread_wakeup, 0, 0);
    start_thread([](void*) -> void* { ClockThread().run(); }, nullptr, false);
  }
  if (at_once) sem_post(&clock_thread_wakeup);
}

void set_waiting_for_input(bool waits) {
  Thread* self = Threads::known_self();
  if (self == nullptr) return;
  const RealTime real;
  Threads& threads = Threads::get();
  const std::lock_guard lock(threads.mutex);
  self->awaits_input = waits;
  if (waits) wake_clock_thread(true);
}

}  // namespace reel::preload::timing
