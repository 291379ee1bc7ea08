// The virtual clock. It stands still while any thread of the program has work to do. It moves when
// the render thread swaps or waits, and then stops at each other thread's deadline to let it run.
//
// A thread may be cancelled in a wait, and the shim's own unwinder cannot take part in that. So no
// object with a destructor lives across one.
#pragma once

#include <functional>

#include "tools/reel/preload/clock/threads.hpp"

namespace reel::preload::timing {

/// Since the process began.
Time now();

/// The same for the program: a thread that does nothing but read the clock is taken to be waiting.
Time read_clock();

/// What a clock of the system's shows when `now` is zero. None if it stays real.
std::optional<Time> epoch_of(clockid_t clock);

Time deadline_in(Time length);

/// From a time on one of the program's clocks. Their epochs are far enough apart to tell which.
Time deadline_at(const timespec& time);

/// False if a signal came first.
bool sleep_until(Time deadline);

void begin_wait(Time deadline, Wait wait, pthread_cond_t* condition = nullptr);
bool wait_is_due();

/// Returns whether the deadline had come.
bool end_wait();

/// For how much real time to wait before looking at the clock again.
Time slice_before(Time deadline);

/// `attempt` waits for up to some real time, and returns whether the wait is over. False on a
/// timeout.
template <class Attempt>
bool wait_until(Time deadline, Wait wait, Attempt attempt) {
  if (attempt(Time{})) return true;
  if (deadline <= now()) return false;
  begin_wait(deadline, wait);
  bool over = false;
  for (bool due = false; !over && !due;) {
    due = wait_is_due();
    over = attempt(due ? Time{} : slice_before(deadline));
  }
  end_wait();
  return over;
}

/// For the render thread, when it yields over and over: the others may be waiting for the clock.
void advance_clock_on_yield();

struct Timer {
  Time deadline{};
  Time interval{};
};

/// Replaces the timer of that name, or with none removes it. Gives what was there.
std::optional<Timer> set_timer(std::int64_t name, std::optional<Timer> timer,
                               std::function<void()> fire = {});
std::optional<Timer> timer_named(std::int64_t name);
bool has_timers();

// What follows is for whoever moves the clock.

/// Lets one thread at a time advance the clock.
class AdvanceClockGuard {
 public:
  AdvanceClockGuard();
  ~AdvanceClockGuard();
  AdvanceClockGuard(const AdvanceClockGuard&) = delete;

  /// The next moment at which a thread or a timer is due.
  std::optional<Time> next_deadline() const;

  /// Wakes one that is due, or else moves towards `limit` as far as nothing is in the way.
  /// False if there was nothing to do. The threads must be idle.
  bool step(Time limit) const;

  void advance_to(Time time) const;

 private:
  bool kept_real_time_;
  int programs_errno_;
  int cancel_state_ = 0;
};

}  // namespace reel::preload::timing
