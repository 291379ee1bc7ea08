// The program's own threads, and whether they have anything to do.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <list>
#include <mutex>
#include <optional>
#include <set>

#include "base/clock.hpp"

namespace reel::preload::timing {

/// What can end a wait before its time.
enum class Wait { sleep, lock, descriptors };

struct Thread {
  explicit Thread(std::uint64_t its_number) : number(its_number) { sem_init(&alarm, 0, 0); }

  const std::uint64_t number;  // In the order of their creation, which breaks ties.
  std::atomic<pid_t> id = 0;   // 0 until it runs.
  std::atomic<bool> awaits_input = false;
  std::atomic<bool> awaits_reply = false;  // The X server is working for it.
  std::atomic<bool> in_shim = false;       // It is swapping, or moving the clock.
  std::atomic<std::int64_t> yields = 0;
  sem_t alarm;

  // The rest is under Threads::mutex.
  std::optional<Time> deadline{};
  Wait wait = Wait::sleep;
  Time wait_length{};
  std::uint64_t waits = 0;
  pthread_cond_t* condition = nullptr;
  bool due = false;
  bool always_busy = false;  // Nobody waits for it to run out of work.
};

/// What the kernel says of a thread.
struct ThreadActivity {
  bool running = false;  // Or waiting for a core or for the disk.
  Time cpu{};
};
ThreadActivity activity_of(pid_t thread);

class Threads {
 public:
  /// The process's own. A child gets a new one when it is forked. It is never destroyed.
  static Threads& get();

  /// The calling thread, which is added if it is not known yet.
  Thread& self();

  /// Null for a thread that is not the program's.
  static Thread* known_self();

  /// Adds a thread that is about to be made. It calls `adopt`, or else its maker calls `remove`.
  Thread& expect();
  void adopt(Thread& thread);
  void remove(Thread& thread);

  /// Returns when no thread but `except` has work to do. Gives a value that stays the same for as
  /// long as none of them does anything.
  std::uint64_t wait_until_idle(const Thread* except);

  /// Tells `wait_until_idle` that a thread has begun or ended a wait. The mutex must be held.
  void signal_change();

  std::mutex mutex;
  std::list<Thread> all;

  /// The thread that draws or, until one has, the first. Time passes when it waits.
  std::atomic<Thread*> render_thread = nullptr;

 private:
  struct Snapshot;

  Threads();
  Snapshot take_snapshot(const Thread* except, const std::set<const Thread*>& polling);

  pthread_key_t at_exit_{};
  std::uint64_t next_number_ = 0;
  std::uint64_t changes_ = 0;
  sem_t changed_;
};

/// Around a wait for the display's events.
void set_waiting_for_input(bool waits);

/// Starts a detached thread that takes no signals. Either it is the program's, with virtual time,
/// or it is not counted at all.
bool start_thread(void* (*body)(void*), void* argument, bool is_programs);

}  // namespace reel::preload::timing
