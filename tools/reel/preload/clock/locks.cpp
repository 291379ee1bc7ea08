// Every wait for another thread that has a timeout.
#include <threads.h>

#include <csignal>

#include "tools/reel/preload/clock/libc.hpp"
#include "tools/reel/preload/clock/scheduler.hpp"
#include "tools/reel/preload/clock/system_calls.hpp"

namespace reel::preload::timing {
namespace {

/// `attempt` takes a real deadline on the wall clock, and gives an error number.
template <class Attempt>
int lock_by(const timespec& time, Attempt attempt) {
  int error = 0;
  wait_until(deadline_at(time), Wait::lock, [&](Time slice) {
    const timespec deadline = real_deadline(slice);
    error = attempt(&deadline);
    return error != ETIMEDOUT;
  });
  return error;
}

// To wait in slices would lose a signal that comes between two. So the clock wakes all who wait.
int wait_on(pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec& time) {
  const Time deadline = deadline_at(time);
  const timespec long_past{};
  if (deadline <= now()) return REEL_REAL(pthread_cond_timedwait)(condition, mutex, &long_past);
  begin_wait(deadline, Wait::lock, condition);
  const timespec never = as_timespec(for_ever);
  const int error = REEL_REAL(pthread_cond_timedwait)(condition, mutex, &never);
  return end_wait() && error == 0 ? ETIMEDOUT : error;
}

int take(sem_t* semaphore, const timespec* deadline) {
  return REEL_REAL(sem_timedwait)(semaphore, deadline) == 0 ? 0 : errno;
}

int as_thrd_status(int error) {
  return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): one argument is a type.
#define REEL_TIMED_LOCK(Lock, timed, clocked)                                                \
  REEL_LIBC_HOOK(int, timed, Lock* lock, const timespec* time) {                             \
    if (!REEL_IS_VIRTUAL() || !is_valid(time)) return REEL_REAL(timed)(lock, time);          \
    return lock_by(*time, [&](auto deadline) { return REEL_REAL(timed)(lock, deadline); });  \
  }                                                                                          \
  REEL_LIBC_HOOK(int, clocked, Lock* lock, clockid_t clock, const timespec* time) {          \
    if (!REEL_IS_VIRTUAL() || !is_valid(time)) return REEL_REAL(clocked)(lock, clock, time); \
    return lock_by(*time, [&](auto deadline) { return REEL_REAL(timed)(lock, deadline); });  \
  }
// NOLINTEND(bugprone-macro-parentheses)

REEL_TIMED_LOCK(pthread_mutex_t, pthread_mutex_timedlock, pthread_mutex_clocklock)
REEL_TIMED_LOCK(pthread_rwlock_t, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock)
REEL_TIMED_LOCK(pthread_rwlock_t, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock)

REEL_LIBC_HOOK(int, mtx_timedlock, mtx_t* mutex, const timespec* time) {
  if (!REEL_IS_VIRTUAL() || !is_valid(time)) return REEL_REAL(mtx_timedlock)(mutex, time);
  return as_thrd_status(lock_by(*time, [&](auto deadline) {
    return REEL_REAL(pthread_mutex_timedlock)(reinterpret_cast<pthread_mutex_t*>(mutex), deadline);
  }));
}

REEL_LIBC_HOOK(int, pthread_timedjoin_np, pthread_t thread, void** result, const timespec* time) {
  const auto join = [&](auto by) { return REEL_REAL(pthread_timedjoin_np)(thread, result, by); };
  return REEL_IS_VIRTUAL() && is_valid(time) ? lock_by(*time, join) : join(time);
}

REEL_LIBC_HOOK(int, pthread_clockjoin_np, pthread_t thread, void** result, clockid_t clock,
               const timespec* time) {
  if (!REEL_IS_VIRTUAL() || !is_valid(time))
    return REEL_REAL(pthread_clockjoin_np)(thread, result, clock, time);
  return lock_by(*time,
                 [&](auto by) { return REEL_REAL(pthread_timedjoin_np)(thread, result, by); });
}

REEL_LIBC_HOOK(int, sem_timedwait, sem_t* semaphore, const timespec* time) {
  if (!REEL_IS_VIRTUAL() || !is_valid(time)) return REEL_REAL(sem_timedwait)(semaphore, time);
  return in_errno(lock_by(*time, [&](auto deadline) { return take(semaphore, deadline); }));
}

REEL_LIBC_HOOK(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* time) {
  if (!REEL_IS_VIRTUAL() || !is_valid(time))
    return REEL_REAL(sem_clockwait)(semaphore, clock, time);
  return in_errno(lock_by(*time, [&](auto deadline) { return take(semaphore, deadline); }));
}

REEL_LIBC_HOOK(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
               const timespec* time) {
  if (REEL_IS_VIRTUAL() && is_valid(time)) return wait_on(condition, mutex, *time);
  return REEL_REAL(pthread_cond_timedwait)(condition, mutex, time);
}

REEL_LIBC_HOOK(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
               clockid_t clock, const timespec* time) {
  if (REEL_IS_VIRTUAL() && is_valid(time)) return wait_on(condition, mutex, *time);
  return REEL_REAL(pthread_cond_clockwait)(condition, mutex, clock, time);
}

REEL_LIBC_HOOK(int, cnd_timedwait, cnd_t* condition, mtx_t* mutex, const timespec* time) {
  if (!REEL_IS_VIRTUAL() || !is_valid(time))
    return REEL_REAL(cnd_timedwait)(condition, mutex, time);
  return as_thrd_status(wait_on(reinterpret_cast<pthread_cond_t*>(condition),
                                reinterpret_cast<pthread_mutex_t*>(mutex), *time));
}

REEL_LIBC_HOOK(int, sigtimedwait, const sigset_t* signals, siginfo_t* info, const timespec* time) {
  if (!REEL_IS_VIRTUAL() || !is_valid(time)) return REEL_REAL(sigtimedwait)(signals, info, time);
  int result = 0;
  const bool came = wait_until(deadline_in(time_from(*time)), Wait::descriptors, [&](Time slice) {
    const timespec length = as_timespec(slice);
    result = REEL_REAL(sigtimedwait)(signals, info, &length);
    return result >= 0 || errno != EAGAIN;
  });
  return came ? result : in_errno(EAGAIN);
}

}  // namespace reel::preload::timing
