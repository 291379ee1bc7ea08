#include "tools/reel/preload/clock/frames.hpp"

#include <unistd.h>

#include <csignal>

#include "tools/reel/preload/clock/libc.hpp"
#include "tools/reel/preload/clock/scheduler.hpp"
#include "tools/reel/preload/message_channel.hpp"

namespace reel::preload::timing {
namespace {

__extension__ using Wide = __int128;

/// Under the Turn.
struct Grid {
  Time start_of(Tick tick) const {
    const Wide nanoseconds = Wide{tick} * rate.seconds * 1'000'000'000;
    return origin + Time(static_cast<std::int64_t>((nanoseconds + rate.frames - 1) / rate.frames));
  }

  Tick tick_at(Time time) const {
    return static_cast<Tick>(Wide{(time - origin).count()} * rate.frames /
                             (Wide{rate.seconds} * 1'000'000'000));
  }

  bool leads() const { return line != nullptr && line->shared_state().pace.leader == getpid(); }

  MessageChannel* line = nullptr;
  FrameRate rate{};
  Time origin{};
  Time first_swap{};
  Time last_swap{};
  bool waited_last_time = false;
};

constinit Grid grid;

void hold(ipc::Note::Kind kind) {
  ipc::VirtualClockState& pace = grid.line->shared_state().pace;
  if (!pace.is_over && !grid.line->ask({.kind = kind, .tick = pace.tick})) end_if_orphaned();
}

// The program may be sleeping a whole frame or more each time, by a count of its own. To add the
// rest of a tick to that would slow it down.
bool keeps_its_own_pace() {
  const bool waited = now() - grid.last_swap >= grid.start_of(1) - grid.origin - Time(1000);
  return std::exchange(grid.waited_last_time, waited || now() == grid.first_swap) && waited;
}

// It has no say while the main window is drawn too, but must not stop the clock when it is alone.
void after_lesser_swap(Thread& self) {
  constexpr int most_in_one_moment = 8;
  static constinit thread_local Time moment{};
  static constinit thread_local int swaps = 0;
  self.in_shim = false;
  swaps = std::exchange(moment, now()) == now() ? swaps + 1 : 0;
  if (swaps < most_in_one_moment) return;
  MessageChannel* line = MessageChannel::get();
  sleep_until(
      deadline_in(time_of(1, line != nullptr ? line->shared_state().config.rate : FrameRate())));
  moment = now();
}

}  // namespace

void before_swap() noexcept { Threads::get().self().in_shim = true; }

std::optional<Tick> place_frame() {
  MessageChannel* line = MessageChannel::get();
  if (line == nullptr) return std::nullopt;
  ipc::VirtualClockState& pace = line->shared_state().pace;
  Tick tick = 0;
  {
    const Turn turn;
    Threads::get().lead = Threads::known_self();
    if (pace.leader.exchange(getpid()) != getpid() || grid.line != line) {
      // Each process has a clock of its own, and takes the video up where the last one left it.
      pace.tick = std::max<Tick>(pace.tick, pace.first_free_tick);
      grid = {.line = line,
              .rate = line->shared_state().config.rate,
              .first_swap = now(),
              .last_swap = now()};
      grid.origin = now() - grid.start_of(pace.tick);
      if (has_loaded("libSDL2-") || has_loaded("libSDL-") || has_loaded("libopenal"))
        pace.may_play_sound = true;
      line->send({.kind = ipc::Note::Kind::origin, .time = grid.origin});
    }
    tick = grid.tick_at(now());
  }
  before_swap();
  if (tick < pace.first_free_tick) return std::nullopt;
  pace.first_free_tick = tick + 1;
  return tick;
}

void after_swap(bool is_main_window) {
  if (!is_main_window) return after_lesser_swap(Threads::get().self());
  const Turn turn;
  if (!grid.leads()) return;
  turn.advance_to(keeps_its_own_pace() ? now() : *next_tick_time());
  grid.last_swap = now();
}

std::optional<Time> next_tick_time() {
  if (!grid.leads()) return std::nullopt;
  return grid.start_of(grid.tick_at(now()) + 1);
}

void note_time_moved() {
  if (!grid.leads()) return;
  ipc::VirtualClockState& pace = grid.line->shared_state().pace;
  const Tick tick = grid.tick_at(now());
  if (pace.tick.exchange(tick) != tick && tick >= pace.next_hold) hold(ipc::Note::Kind::hold);
}

void end_if_orphaned() {
  MessageChannel* line = MessageChannel::get();
  if (line != nullptr && !line->shared_state().pace.is_over.exchange(true)) kill(getpid(), SIGTERM);
}

void report_idle() { hold(ipc::Note::Kind::idle); }

}  // namespace reel::preload::timing
