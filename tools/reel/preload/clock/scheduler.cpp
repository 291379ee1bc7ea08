#include "tools/reel/preload/clock/scheduler.hpp"

#include <unistd.h>

#include <map>

#include "tools/reel/preload/audio/audio_stream.hpp"
#include "tools/reel/preload/clock/clock_thread.hpp"
#include "tools/reel/preload/clock/frames.hpp"
#include "tools/reel/preload/clock/libc.hpp"

namespace reel::preload::timing {
namespace {

using namespace std::chrono_literals;

constexpr Time monotonic_epoch = 1000s;
constexpr Time wall_epoch = 1'717'243'200s;                 // 2024-06-01 12:00 UTC.
constexpr std::uint64_t max_seconds_of_seed = 400'000'000;  // Short of 2038.

struct SetTimer : Timer {
  std::function<void()> fire;
};

struct SchedulerState {
  std::mutex clock_lock;
  std::map<std::int64_t, SetTimer> timers;  // Under Threads::mutex.
};

constinit std::atomic<Time> the_time{};
constinit std::atomic<SchedulerState*> the_scheduler_state = nullptr;

SchedulerState& scheduler_state() {
  static const int registered =
      pthread_atfork(nullptr, nullptr, [] { the_scheduler_state = new SchedulerState; });
  static_cast<void>(registered);
  if (SchedulerState* none = nullptr; the_scheduler_state == none)
    the_scheduler_state.compare_exchange_strong(none, new SchedulerState);
  return *the_scheduler_state;
}

/// A signal handler that reads the clock must not find the mutex taken by its own thread.
template <class Work>
[[gnu::noinline]] auto locked(Work work) {
  const RealTime real;
  Threads& threads = Threads::get();
  const std::lock_guard lock(threads.mutex);
  return work(threads);
}

// The render thread comes last, so that all that is due by a frame has happened before it is drawn.
Thread* next_sleeper(Threads& threads) {
  const auto order = [&](const Thread& thread) {
    return std::pair(*thread.deadline, &thread == threads.render_thread);
  };
  Thread* next = nullptr;
  for (Thread& thread : threads.all) {
    if (thread.deadline && !thread.due && (next == nullptr || order(thread) < order(*next)))
      next = &thread;
  }
  return next;
}

bool wake_one(Threads& threads) {
  for (auto& [name, timer] : scheduler_state().timers) {
    if (timer.deadline > now()) continue;
    timer.fire();
    timer.deadline += timer.interval;
    if (timer.interval == Time{}) scheduler_state().timers.erase(std::int64_t{name});
    return true;
  }
  Thread* next = next_sleeper(threads);
  const bool is_due = next != nullptr && *next->deadline <= now();
  if (is_due) {
    next->due = true;
    if (next->wait == Wait::sleep) sem_post(&next->alarm);
  }
  // One that was not waited for may have missed the first call.
  for (Thread& thread : threads.all) {
    if (thread.condition != nullptr &&
        (thread.always_busy ? thread.due : is_due && &thread == next))
      pthread_cond_broadcast(thread.condition);
  }
  return is_due;
}

[[gnu::noinline]] void advance_clock_to(Time time) { AdvanceClockGuard().advance_to(time); }

}  // namespace

Time now() { return the_time; }

Time read_clock() {
  constexpr int free_reads = 20'000;
  constexpr int reads_per_step = 500;
  constexpr int fine_steps = 400;
  static constinit thread_local struct {
    Time time{};
    int reads = 0;
    int steps = 0;
  } spin;
  if (spin.time != now()) spin = {now()};
  if (++spin.reads < free_reads) return spin.time;
  // Short steps for a frame limiter, and long ones for a long wait.
  const bool is_fine = spin.steps < fine_steps;
  spin.reads = 0;
  sleep_until(now() + (is_fine ? 100us : 1ms));
  spin = {now(), free_reads - (is_fine ? reads_per_step : reads_per_step / 5),
          spin.steps + (is_fine ? 1 : 0)};
  return spin.time;
}

std::optional<Time> epoch_of(clockid_t clock) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI: return wall_epoch + std::chrono::seconds(seed() % max_seconds_of_seed);
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM: return monotonic_epoch;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID: return Time{};
    default: return std::nullopt;
  }
}

Time deadline_in(Time length) { return std::min(now() + length, for_ever); }

Time deadline_at(const timespec& time) {
  const Time shown = time_from(time);
  if (shown == for_ever) return for_ever;
  return shown - *epoch_of(shown > wall_epoch / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC);
}

bool sleep_until(Time deadline) {
  Thread& self = Threads::get().self();
  if (&self == Threads::get().render_thread && deadline < for_ever) {
    const Time began = real_time();
    const timespec length = as_timespec(std::max(deadline - now(), Time{}));
    const bool whole = has_loaded_gl() || REEL_REAL(nanosleep)(&length, nullptr) == 0;
    advance_clock_to(whole ? deadline : std::min(deadline, now() + real_time() - began));
    return whole;
  }
  const int programs_errno = errno;
  begin_wait(deadline, Wait::sleep);
  // With a time, it is not begun again after a signal.
  const timespec far = as_timespec(for_ever);
  while (!wait_is_due() && REEL_REAL(sem_timedwait)(&self.alarm, &far) == 0) {
  }
  errno = programs_errno;
  return end_wait();
}

void begin_wait(Time deadline, Wait wait, pthread_cond_t* condition) {
  Thread& self = Threads::get().self();
  locked([&](Threads& threads) {
    self.deadline = deadline;
    self.wait = wait;
    self.wait_length = deadline - now();
    self.condition = condition;
    self.due = false;
    self.always_busy = false;
    ++self.waits;
    threads.signal_change();
    wake_clock_thread(&self == threads.render_thread);
  });
}

// A wait in a signal handler leaves the one that it interrupted with no deadline.
bool wait_is_due() {
  return locked([](Threads& threads) { return threads.self().due || !threads.self().deadline; });
}

bool end_wait() {
  return locked([](Threads& threads) {
    Thread& self = threads.self();
    self.deadline.reset();
    self.condition = nullptr;
    threads.signal_change();
    return std::exchange(self.due, false);
  });
}

Time slice_before(Time deadline) { return std::clamp<Time>((deadline - now()) / 40, 200us, 20ms); }

void advance_clock_on_yield() {
  static constinit thread_local std::optional<std::pair<Time, std::uint64_t>> last;
  Threads& threads = Threads::get();
  if (Threads::known_self() != threads.render_thread) return;
  const AdvanceClockGuard clock_lock;
  const std::pair state(now(), threads.wait_until_idle(nullptr));
  const std::optional<Time> next = clock_lock.next_deadline();
  if (std::exchange(last, state) == state && next && *next < for_ever) clock_lock.advance_to(*next);
}

std::optional<Timer> set_timer(std::int64_t name, std::optional<Timer> timer,
                               std::function<void()> fire) {
  const std::optional<Timer> before = timer_named(name);
  locked([&](Threads&) {
    scheduler_state().timers.erase(name);
    if (!timer) return;
    scheduler_state().timers[name] = {*timer, std::move(fire)};
    wake_clock_thread(false);
  });
  return before;
}

std::optional<Timer> timer_named(std::int64_t name) {
  return locked([&](Threads&) -> std::optional<Timer> {
    const auto found = scheduler_state().timers.find(name);
    if (found == scheduler_state().timers.end()) return std::nullopt;
    return Timer{found->second.deadline, found->second.interval};
  });
}

bool has_timers() {
  return locked([](Threads&) { return !scheduler_state().timers.empty(); });
}

AdvanceClockGuard::AdvanceClockGuard()
    : kept_real_time_(keep_real_time(true)), programs_errno_(errno) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  if (Thread* self = Threads::known_self()) self->in_shim = true;
  scheduler_state().clock_lock.lock();
}

AdvanceClockGuard::~AdvanceClockGuard() {
  scheduler_state().clock_lock.unlock();
  if (Thread* self = Threads::known_self()) self->in_shim = false;
  pthread_setcancelstate(cancel_state_, nullptr);
  errno = programs_errno_;
  keep_real_time(kept_real_time_);
}

std::optional<Time> AdvanceClockGuard::next_deadline() const {
  return locked([](Threads& threads) {
    const Thread* sleeper = next_sleeper(threads);
    std::optional<Time> next = sleeper != nullptr ? sleeper->deadline : std::nullopt;
    for (const auto& [name, timer] : scheduler_state().timers)
      next = std::min(timer.deadline, next.value_or(for_ever));
    return next;
  });
}

bool AdvanceClockGuard::step(Time limit) const {
  if (locked(wake_one)) return true;
  const Time target =
      std::min({limit, next_deadline().value_or(limit), next_tick_time().value_or(limit)});
  if (target <= now()) return limit > now();
  audio::play_until(target);
  the_time = target;
  on_time_moved();
  return true;
}

void AdvanceClockGuard::advance_to(Time time) const {
  do {
    Threads::get().wait_until_idle(nullptr);
  } while (step(time));
}

}  // namespace reel::preload::timing
