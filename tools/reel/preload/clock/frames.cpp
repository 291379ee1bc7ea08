#include "tools/reel/preload/clock/frames.hpp"

#include <unistd.h>

#include <csignal>

#include "tools/reel/preload/clock/libc.hpp"
#include "tools/reel/preload/clock/scheduler.hpp"
#include "tools/reel/preload/message_channel.hpp"

namespace reel::preload::timing {
namespace {

__extension__ using Wide = __int128;

/// Under the AdvanceClockGuard.
struct FrameGrid {
  Time start_of(Tick tick) const {
    const Wide nanoseconds = Wide{tick} * rate.seconds * 1'000'000'000;
    return origin + Time(static_cast<std::int64_t>((nanoseconds + rate.frames - 1) / rate.frames));
  }

  Tick tick_at(Time time) const {
    return static_cast<Tick>(Wide{(time - origin).count()} * rate.frames /
                             (Wide{rate.seconds} * 1'000'000'000));
  }

  bool leads() const {
    return channel != nullptr && channel->shared_state().virtual_clock.leader == getpid();
  }

  MessageChannel* channel = nullptr;
  FrameRate rate{};
  Time origin{};
  Time first_swap{};
  Time last_swap{};
  bool waited_last_time = false;
};

constinit FrameGrid grid;

void hold(ipc::Message::Kind kind) {
  ipc::VirtualClockState& virtual_clock = grid.channel->shared_state().virtual_clock;
  if (!virtual_clock.is_over && !grid.channel->ask({.kind = kind, .tick = virtual_clock.tick}))
    end_if_orphaned();
}

// The program may be sleeping a whole frame or more each time, by a count of its own. To add the
// rest of a tick to that would slow it down.
bool keeps_its_own_pace() {
  const bool waited = now() - grid.last_swap >= grid.start_of(1) - grid.origin - Time(1000);
  return std::exchange(grid.waited_last_time, waited || now() == grid.first_swap) && waited;
}

// Another window does not move the clock while the main window is drawn too, but does when it is
// alone.
void after_secondary_swap(Thread& self) {
  constexpr int max_swaps_at_one_time = 8;
  static constinit thread_local Time moment{};
  static constinit thread_local int swaps = 0;
  self.in_shim = false;
  swaps = std::exchange(moment, now()) == now() ? swaps + 1 : 0;
  if (swaps < max_swaps_at_one_time) return;
  MessageChannel* channel = MessageChannel::get();
  sleep_until(deadline_in(
      time_of(1, channel != nullptr ? channel->shared_state().config.rate : FrameRate())));
  moment = now();
}

}  // namespace

void before_swap() noexcept { Threads::get().self().in_shim = true; }

std::optional<Tick> place_frame() {
  MessageChannel* channel = MessageChannel::get();
  if (channel == nullptr) return std::nullopt;
  ipc::VirtualClockState& virtual_clock = channel->shared_state().virtual_clock;
  Tick tick = 0;
  {
    const AdvanceClockGuard clock_lock;
    Threads::get().render_thread = Threads::known_self();
    if (virtual_clock.leader.exchange(getpid()) != getpid() || grid.channel != channel) {
      // Each process has a clock of its own, and takes the video up where the last one left it.
      virtual_clock.tick = std::max<Tick>(virtual_clock.tick, virtual_clock.first_free_tick);
      grid = {.channel = channel,
              .rate = channel->shared_state().config.rate,
              .first_swap = now(),
              .last_swap = now()};
      grid.origin = now() - grid.start_of(virtual_clock.tick);
      if (has_loaded("libSDL2-") || has_loaded("libSDL-") || has_loaded("libopenal"))
        virtual_clock.may_play_audio = true;
      channel->send({.kind = ipc::Message::Kind::origin, .time = grid.origin});
    }
    tick = grid.tick_at(now());
  }
  before_swap();
  if (tick < virtual_clock.first_free_tick) return std::nullopt;
  virtual_clock.first_free_tick = tick + 1;
  return tick;
}

void after_swap(bool is_main_window) {
  if (!is_main_window) return after_secondary_swap(Threads::get().self());
  const AdvanceClockGuard clock_lock;
  if (!grid.leads()) return;
  clock_lock.advance_to(keeps_its_own_pace() ? now() : *next_tick_time());
  grid.last_swap = now();
}

std::optional<Time> next_tick_time() {
  if (!grid.leads()) return std::nullopt;
  return grid.start_of(grid.tick_at(now()) + 1);
}

void on_time_moved() {
  if (!grid.leads()) return;
  ipc::VirtualClockState& virtual_clock = grid.channel->shared_state().virtual_clock;
  const Tick tick = grid.tick_at(now());
  if (virtual_clock.tick.exchange(tick) != tick && tick >= virtual_clock.next_hold)
    hold(ipc::Message::Kind::hold);
}

void end_if_orphaned() {
  MessageChannel* channel = MessageChannel::get();
  if (channel != nullptr && !channel->shared_state().virtual_clock.is_over.exchange(true))
    kill(getpid(), SIGTERM);
}

void report_idle() { hold(ipc::Message::Kind::idle); }

}  // namespace reel::preload::timing
