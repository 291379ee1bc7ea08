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
constexpr Time patience_with_others = 1s;
constexpr Time patience_with_drivers = 100ms;
// A shorter timeout is taken for a way to pace frames.
constexpr Time longest_pacing_wait = 100ms;

constinit pid_t keepers_process = 0;
constinit sem_t keepers_bell{};

/// The system call in which a thread waits, or -1 if that cannot be told.
long call_of(pid_t thread) {
  const std::string path = fmt::format("/proc/self/task/{}/syscall", thread);
  const ipc::Descriptor file(REEL_REAL(open)(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 16> text{};
  const bool has_number = read(file.get(), text.data(), text.size() - 1) > 0 && text[0] != 'r';
  return has_number ? std::atol(text.data()) : -1;
}

/// The lead thread, while it is blocked.
struct Block {
  std::uint64_t identity = 0;  // Another, once the thread has run.
  std::optional<Wait> wait{};  // None for a wait that the shim does not see.
  Time length = for_ever;
  bool awaits_input = false;
  long call = SYS_futex;
  bool operator==(const Block&) const = default;

  bool is_on_a_lock() const { return wait ? wait != Wait::descriptors : call == SYS_futex; }
};

std::optional<Block> block_of_lead() {
  Threads& threads = Threads::get();
  const std::lock_guard lock(threads.mutex);
  const Thread* lead = threads.lead;
  Block block;
  if (lead != nullptr) {
    const Activity activity = activity_of(lead->id);
    const bool is_waking = lead->due && lead->condition == nullptr;
    if (activity.running || lead->in_shim || lead->awaits_reply || is_waking) return std::nullopt;
    block = lead->deadline && !lead->due
                ? Block{lead->waits, lead->wait, lead->wait_length}
                : Block{.identity = static_cast<std::uint64_t>(activity.cpu.count()),
                        .call = call_of(lead->id)};
  }
  // One thread may take the input for another that draws.
  block.awaits_input = std::ranges::any_of(threads.all, [&](const Thread& thread) {
    return thread.awaits_input && (&thread == lead || block.call == SYS_futex);
  });
  return block;
}

/// The threads of drivers and system libraries, for which the lead thread may be waiting.
struct Strangers {
  bool running = false;
  bool wait_outside = false;
  Time cpu{};
};

Strangers look_at_strangers() {
  Strangers strangers;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc/self/task"), closedir);
  Threads& threads = Threads::get();
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    const pid_t id = std::atoi(entry->d_name);
    const std::lock_guard lock(threads.mutex);
    if (id == 0 || id == gettid() ||
        std::ranges::any_of(threads.all, [&](const Thread& thread) { return thread.id == id; })) {
      continue;
    }
    const Activity activity = activity_of(id);
    if (activity.running) return {.running = true};
    strangers.wait_outside = strangers.wait_outside || call_of(id) != SYS_futex;
    strangers.cpu += activity.cpu;
  }
  return strangers;
}

class Keeper {
 public:
  [[noreturn]] void run() {
    for (Time pause{};;) {
      pause = act() ? Time{} : std::clamp<Time>(pause * 2, 50us, 4ms);
      const timespec deadline = real_deadline(pause);
      if (pause > Time{} && REEL_REAL(sem_timedwait)(&keepers_bell, &deadline) == 0) pause = {};
    }
  }

 private:
  struct Patience {
    Time first{};
    bool then_in_real_time = false;
  };

  static Patience patience_for(const Block& block, const Strangers& strangers, bool has_drawn) {
    if (!has_loaded_gl()) return {block.wait ? Time{} : patience_with_others, true};
    if (block.awaits_input && has_drawn) return {};
    const bool may_await_outside = strangers.wait_outside || block.awaits_input;
    if (block.is_on_a_lock()) return {may_await_outside ? patience_with_drivers : Time{}};
    const bool awaits_timer =
        has_timers() && block.call != SYS_wait4 && block.call != SYS_ioctl && block.call != -1;
    if (has_drawn && (block.length <= longest_pacing_wait || awaits_timer)) return {};
    return {std::min(block.length, patience_with_others), block.length > patience_with_others};
  }

  // Gives whether anything happened.
  bool act() {
    const std::optional<Block> block = block_of_lead();
    // A process that does not draw has no frames to keep in step with.
    if (!block && has_loaded_gl()) return false;
    const Turn turn;
    const bool is_new = has_loaded_gl() ? block != block_ : now() != left_at_;
    if (is_new || !began_) began_ = {real_time(), now()}, reported_at_.reset();
    block_ = block;
    left_at_ = now();

    const std::optional<Time> tick = next_tick_time();
    const bool awaits_input = block && block->awaits_input && tick;
    const Time next =
        std::min(turn.next_deadline().value_or(for_ever), awaits_input ? *tick : for_ever);
    if (next == for_ever) return began_.reset(), false;

    const std::optional<Strangers> strangers = block ? all_at_rest(*block) : Strangers{};
    if (!strangers) return false;
    const Patience patience = patience_for(block.value_or(Block{}), *strangers, tick.has_value());
    const Time waited = real_time() - began_->real;
    if (waited < patience.first) return false;
    if (patience.then_in_real_time && waited < next - began_->virtual_time) return false;

    if (awaits_input && next > now() && std::exchange(reported_at_, tick) != tick) {
      report_idle();
    } else {
      turn.step(next);
    }
    left_at_ = now();
    return true;
  }

  static std::optional<Strangers> all_at_rest(const Block& block) {
    Threads& threads = Threads::get();
    const auto look = [&] {
      return block.is_on_a_lock() && !block.wait ? look_at_strangers() : Strangers{};
    };
    const Strangers strangers = look();
    if (strangers.running) return std::nullopt;
    const std::uint64_t figure = threads.settle(threads.lead);
    const Strangers again = look();
    const bool still = !again.running && (again.wait_outside || again.cpu == strangers.cpu) &&
                       block_of_lead() == block && threads.settle(threads.lead) == figure &&
                       block_of_lead() == block;
    return still ? std::optional(again) : std::nullopt;
  }

  struct Moment {
    Time real;
    Time virtual_time;
  };

  std::optional<Block> block_;
  std::optional<Moment> began_;
  std::optional<Time> reported_at_;
  Time left_at_{};
};

}  // namespace

void call_keeper(bool at_once) {
  if (std::exchange(keepers_process, getpid()) != getpid()) {
    sem_init(&keepers_bell, 0, 0);
    start_thread([](void*) -> void* { Keeper().run(); }, nullptr, false);
  }
  if (at_once) sem_post(&keepers_bell);
}

void note_wait_for_input(bool waits) {
  Thread* self = Threads::known_self();
  if (self == nullptr) return;
  const RealTime real;
  Threads& threads = Threads::get();
  const std::lock_guard lock(threads.mutex);
  self->awaits_input = waits;
  if (waits) call_keeper(true);
}

}  // namespace reel::preload::timing
