#include "tools/reel/preload/clock/threads.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <threads.h>
#include <unistd.h>

#include <csignal>
#include <map>

#include "tools/reel/preload/clock/libc.hpp"
#include "tools/reel/preload/message_channel.hpp"

namespace reel::preload::timing {
namespace {

using namespace std::chrono_literals;

// How long the clock waits for a thread. Its own CPU time counts, so a busy machine changes
// nothing.
constexpr Time longest_work = 5s;
constexpr Time longest_stall = 15s;

constinit std::atomic<Threads*> the_threads = nullptr;
constinit thread_local Thread* this_thread = nullptr;

void forget_parents_threads() {
  the_threads = nullptr;
  this_thread = nullptr;
}

/// A thread that runs. If it does next to nothing but yield, it is only looking for work.
struct RunningThread {
  bool is_polling(Time cpu_now) const {
    const std::int64_t count = thread->yields - yields;
    return count > 100 && cpu_now - cpu < count * 20us;
  }
  bool is_working(Time cpu_now) const { return cpu_now - cpu > 2ms; }

  const Thread* thread;
  std::int64_t yields;
  Time cpu;
};

struct Start {
  void* (*body)(void*);
  void* argument;
  Thread* thread;
};

void* run_thread(void* context) {
  const Start start = *static_cast<Start*>(context);
  delete static_cast<Start*>(context);
  if (start.thread != nullptr) {
    Threads::get().adopt(*start.thread);
  } else {
    keep_real_time(true);
  }
  return start.body(start.argument);
}

int create_thread(pthread_t* handle, const pthread_attr_t* attributes, void* (*body)(void*),
                  void* argument, bool is_programs) {
  const RealTime real;
  auto* start = new Start{body, argument, is_programs ? &Threads::get().expect() : nullptr};
  const int error = REEL_REAL(pthread_create)(handle, attributes, run_thread, start);
  if (error == 0) return 0;
  if (is_programs) Threads::get().remove(*start->thread);
  delete start;
  return error;
}

}  // namespace

ThreadActivity activity_of(pid_t thread) {
  std::array<char, 64> text{};
  fmt::format_to_n(text.data(), text.size() - 1, "/proc/self/task/{}/stat", thread);
  const ipc::Descriptor file(REEL_REAL(open)(text.data(), O_RDONLY | O_CLOEXEC));
  const ssize_t length = file ? read(file.get(), text.data(), text.size()) : 0;
  // The name before the state may hold any character.
  const std::string_view fields(text.data(), std::max<ssize_t>(length, 0));
  const std::size_t state = fields.rfind(") ");
  if (state == fields.npos || state + 2 >= fields.size()) return {};
  // This is how the kernel numbers a thread's CPU clock.
  const auto cpu_clock = static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3 | 6);
  return {fields[state + 2] == 'R' || fields[state + 2] == 'D', real_time(cpu_clock)};
}

Threads::Threads() {
  sem_init(&changed_, 0, 0);
  pthread_key_create(&at_exit_, [](void* thread) {
    if (thread != this_thread) return;  // It is the parent process's.
    keep_real_time(true);
    get().remove(*std::exchange(this_thread, nullptr));
  });
}

// The first call comes before there is a second thread of the program's.
Threads& Threads::get() {
  if (Threads* threads = the_threads) return *threads;
  const RealTime real;
  static const int registered = pthread_atfork(nullptr, nullptr, forget_parents_threads);
  static_cast<void>(registered);
  the_threads = new Threads;
  the_threads.load()->render_thread = &the_threads.load()->self();
  return *the_threads;
}

Thread* Threads::known_self() { return this_thread; }

Thread& Threads::self() {
  if (this_thread == nullptr) adopt(expect());
  return *this_thread;
}

Thread& Threads::expect() {
  const RealTime real;
  const std::lock_guard lock(mutex);
  return all.emplace_back(next_number_++);
}

void Threads::adopt(Thread& thread) {
  this_thread = &thread;
  thread.id = gettid();
  pthread_setspecific(at_exit_, &thread);
}

void Threads::remove(Thread& thread) {
  const std::lock_guard lock(mutex);
  if (render_thread == &thread) render_thread = nullptr;
  all.remove_if([&](const Thread& other) { return &other == &thread; });
  signal_change();
}

void Threads::signal_change() {
  ++changes_;
  int unseen = 0;
  sem_getvalue(&changed_, &unseen);
  if (unseen == 0) sem_post(&changed_);
}

struct Threads::Snapshot {
  Thread* busy = nullptr;
  Time its_cpu{};
  bool all_asleep = true;
  std::uint64_t fingerprint = 0;
};

Threads::Snapshot Threads::take_snapshot(const Thread* except,
                                         const std::set<const Thread*>& polling) {
  Snapshot snapshot{.fingerprint = changes_};
  for (Thread& thread : all) {
    if (&thread == except || &thread == this_thread || thread.always_busy ||
        polling.contains(&thread))
      continue;
    if (thread.deadline && thread.wait == Wait::sleep && !thread.due) continue;
    snapshot.all_asleep = false;
    // One that has been woken from a condition may now be waiting for the mutex.
    const bool is_waking = thread.deadline && thread.due && thread.condition == nullptr;
    const ThreadActivity activity = thread.id != 0 ? activity_of(thread.id) : ThreadActivity{true};
    if (activity.running || is_waking || thread.awaits_reply) return {&thread, activity.cpu};
    if (!thread.deadline) snapshot.fingerprint += activity.cpu.count();
  }
  return snapshot;
}

// Between two looks, one thread may wake another and then fall asleep. So it takes two that agree.
std::uint64_t Threads::wait_until_idle(const Thread* except) {
  std::optional<std::uint64_t> last_fingerprint;
  std::map<std::uint64_t, Time> cpu_at_first;
  std::set<const Thread*> polling;
  std::optional<RunningThread> running;
  const Time began = real_time();
  for (Time pause = 20us;;) {
    std::unique_lock lock(mutex);
    const Snapshot snapshot = take_snapshot(except, polling);
    if (snapshot.busy == nullptr) {
      if (snapshot.all_asleep || last_fingerprint == snapshot.fingerprint)
        return snapshot.fingerprint;
      last_fingerprint = snapshot.fingerprint;
      continue;
    }
    last_fingerprint.reset();
    if (!running || running->thread != snapshot.busy)
      running = {snapshot.busy, snapshot.busy->yields, snapshot.its_cpu};
    if (running->is_polling(snapshot.its_cpu)) {
      polling.insert(std::exchange(running, std::nullopt)->thread);
      continue;
    }
    // It has work, and may yet hand some to the others.
    if (running->is_working(snapshot.its_cpu)) polling.clear(), running.reset();
    const Time first =
        cpu_at_first.try_emplace(snapshot.busy->number, snapshot.its_cpu).first->second;
    if (snapshot.its_cpu - first > longest_work || real_time() - began > longest_stall) {
      snapshot.busy->always_busy = true;
      if (MessageChannel* channel = MessageChannel::get())
        channel->shared_state().virtual_clock.met_busy_thread = true;
      continue;
    }
    lock.unlock();
    const timespec deadline = real_deadline(pause);
    REEL_REAL(sem_timedwait)(&changed_, &deadline);
    pause = std::min<Time>(pause * 3 / 2, 2ms);
  }
}

bool start_thread(void* (*body)(void*), void* argument, bool is_programs) {
  sigset_t every;
  sigset_t before;
  sigfillset(&every);
  pthread_sigmask(SIG_SETMASK, &every, &before);
  pthread_t handle{};
  const bool started = create_thread(&handle, nullptr, body, argument, is_programs) == 0;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return started && pthread_detach(handle) == 0;
}

REEL_LIBC_HOOK(int, pthread_create, pthread_t* handle, const pthread_attr_t* attributes,
               void* (*body)(void*), void* argument) {
  if (!is_on()) return REEL_REAL(pthread_create)(handle, attributes, body, argument);
  return create_thread(handle, attributes, body, argument, REEL_IS_VIRTUAL());
}

// The C library makes its threads of the same stuff, with the result in a pointer's place.
REEL_LIBC_HOOK(int, thrd_create, thrd_t* handle, thrd_start_t body, void* argument) {
  if (!is_on()) return REEL_REAL(thrd_create)(handle, body, argument);
  const auto as_pthread = reinterpret_cast<void* (*)(void*)>(reinterpret_cast<Proc>(body));
  const int error = create_thread(handle, nullptr, as_pthread, argument, REEL_IS_VIRTUAL());
  return error == 0 ? thrd_success : thrd_error;
}

}  // namespace reel::preload::timing
