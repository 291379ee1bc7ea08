#include "tools/shim/tap.hpp"

#include <cmath>

#include "capture/core/errors.hpp"
#include "capture/core/log.hpp"
#include "tools/shim/clock/callers.hpp"
#include "tools/shim/clock/frames.hpp"
#include "tools/shim/line.hpp"
#include "tools/shim/x_windows.hpp"

namespace reel::shim {
namespace {

using namespace std::chrono_literals;

// No swap is known to be the last, so a program that draws in bursts has each one read. One that
// keeps drawing is a game, and pays for no more frames than the video has.
constexpr Time shortest_rest = 100ms;
constexpr Time longest_burst = 2s;

// The driver may still have a few frames queued when a swap returns.
constexpr Time time_to_present = 50ms;

// Every process counts its ticks from a tick of the first one, so that no two of its frames are
// rounded to the same tick of the video.
Time origin_near(Time now, std::atomic<Time>& first_frame_time, FrameRate rate) {
  Time first{};
  if (first_frame_time.compare_exchange_strong(first, now)) return now;
  return first + time_of(Tick{std::llround(ticks_in(now - first, rate))}, rate);
}

}  // namespace

std::unique_ptr<Tap> Tap::connect(const std::string& folder) {
  const link::Descriptor board = open_board(folder);
  std::optional<link::Channel> channel = link::Channel::connect(folder + "/" + link::frames_socket);
  if (!board || !channel || !channel->peer_is_this_user()) return nullptr;
  return std::make_unique<Tap>(std::move(*channel), board);
}

Tap::Tap(link::Channel channel, const link::Descriptor& board_file)
    : board_memory_(board_file),
      board_(board_in(board_memory_)),
      orders_(board_.orders),
      intake_({orders_.rate, orders_.offline, orders_.canvas}, timeline_, ledger_),
      sender_(std::move(channel), orders_) {}

bool Tap::on_swap(const Swap& swap) {
  if (stopped_) return false;
  const Time now = monotonic_now();
  // Before the lock is taken: Xlib has a lock of its own, which another swapping thread may hold.
  const Size size = size_of(swap, now);
  const Time claimed_at = timing::is_on() ? time_of(board_.pace.tick, orders_.rate) : now;
  if (!board_.main_window.claim(process_, swap.window, size, claimed_at)) return false;
  if (timing::is_on()) {
    const std::optional<Tick> tick = timing::place_frame();
    if (!tick) return true;
    sender_.set_virtual_tick(*tick);
  }

  const std::lock_guard lock(mutex_);
  if (stopped_) return false;
  ledger_.watch([&] { record(swap, size, now); });
  publish_counts();
  if (timing::is_on() && !sender_.connected()) timing::end_if_orphaned();
  if (ledger_.failed() || !sender_.connected()) stop();
  return true;
}

void Tap::after_main_swap() {
  const std::lock_guard lock(mutex_);
  if (!idle_timer_ || !unread_) return;
  swap_returned_at_ = monotonic_now();
  idle_timer_->restart(*swap_returned_at_);
}

// GLX asks the X server, which a program at a thousand frames a second should not do for each.
Size Tap::size_of(const Swap& swap, Time now) const {
  static constinit thread_local struct {
    std::uintptr_t window = 0;
    Time time{};
    Size size{};
  } last;
  if (orders_.offline || last.window != swap.window ||
      ticks_in(now - last.time, orders_.rate) > 0.5) {
    last = {swap.window, now, swap.measure(swap)};
  }
  return last.size;
}

void Tap::record(const Swap& swap, Size size, Time now) {
  if (intake_.started()) {
    board_.frame_times.add(now - swap_time_);
  } else {
    sender_.set_origin(origin_near(now, board_.first_frame_time, orders_.rate));
  }
  if (now - swap_time_ >= shortest_rest || swap.window != run_.window) start_run(swap, now);
  // Asking whether the context is lost waits for a threaded driver.
  const bool may_ask = orders_.offline || intake_.due_after_all(now);
  swap_time_ = now;
  swap_returned_at_.reset();
  unread_.reset();
  ++board_.swaps;
  if (!reader_ || swap.context != source_context_ ||
      (may_ask && context_->presence() == GlContext::Presence::lost)) {
    open_reader(swap);
  }
  try {
    const bool wants_spare = now - run_.start < longest_burst;
    if (!reader_->capture(size) && !orders_.offline &&
        !(wants_spare && reader_->capture_spare(size)))
      unread_ = size;
    if (idle_timer_) idle_timer_->restart(now);
  } catch (const Failure& failure) {
    if (failure.code() != ErrorCode::invalid_argument) throw;
    if (std::exchange(warned_, true)) return;
    log(LogLevel::warning, "a frame was not recorded: {}", failure.what());
  }
}

void Tap::start_run(const Swap& swap, Time now) {
  run_ = {now, swap.window, orders_.offline ? 0 : x_window_of(swap.display, swap.window)};
  if (run_.x_window != 0) sender_.ask_to_watch(run_.x_window);
}

// Gives whether to come again.
bool Tap::on_idle() {
  // Whoever holds the lock may be waiting for this thread to end.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return true;
  // These frames must not follow those of another process that has taken over.
  if (!reader_ || board_.main_window.last_swap() != swap_time_) return false;
  bool waits = false;
  ledger_.watch([&] {
    const Time now = monotonic_now();
    waits = reader_->collect_without_gl(now) || ask_for_unread_frame(now);
  });
  publish_counts();
  return waits;
}

// Gives whether it is too early for that.
bool Tap::ask_for_unread_frame(Time now) {
  if (!unread_ || run_.x_window == 0 || !swap_returned_at_ || ledger_.in_flight() > 0) return false;
  const std::optional<Tick> tick = intake_.due_after_all(now);
  if (!tick || now - *swap_returned_at_ < time_to_present) return true;
  // The tick is taken here, so that the program's next frame gets a later one.
  intake_.admit(*tick, *unread_,
                [&] { sender_.ask_to_fetch(run_.x_window, *unread_, *tick, swap_time_); });
  ledger_.settle(*tick);
  unread_.reset();
  return false;
}

void Tap::open_reader(const Swap& swap) {
  // A ring cannot be emptied or freed from another context, so one that takes turns gets none.
  constexpr int most_left_behind = 2;
  if (reader_ && contexts_left_behind_ <= most_left_behind) ++contexts_left_behind_;
  close_reader();
  source_context_ = swap.context;
  source_display_ = swap.display;
  last_left_.reset();
  context_ = std::make_shared<GlContext>(swap.load, GlContext::Legacy::accepted);
  const GlFeatures& features = context_->features();
  const bool wants_ring = orders_.readback == link::Readback::automatic
                              ? !features.software && features.completion_markers
                              : orders_.readback == link::Readback::ring;
  const bool ring = wants_ring && !features.legacy && contexts_left_behind_ <= most_left_behind;
  const WindowReader::Parts parts{orders_, intake_, ledger_, sender_};
  reader_ = ring ? ring_reader(context_, parts) : direct_reader(context_, parts);
  board_.readback_in_use = ring ? link::Readback::ring : link::Readback::direct;
  if (!idle_timer_ && !timing::is_on()) idle_timer_.emplace([this] { return on_idle(); });
}

void Tap::close_reader() {
  reader_.reset();
  context_.reset();
  publish_counts();
}

void Tap::finish_reading() {
  idle_timer_.reset();
  // The spare goes in before its tick has come, but not so early that later frames find none free.
  const Time soon = monotonic_now() + time_of(Tick{2}, orders_.rate);
  // The context may not be current, and then this is the only way to get its last frames.
  ledger_.watch([&] {
    for (int tries = 0; tries < 50 && reader_ && reader_->collect_without_gl(soon); ++tries)
      std::this_thread::sleep_for(1ms);
  });
  close_reader();
}

// Toolkits let go of a context just before they destroy it. Some do so in every frame, and those
// must not wait for the GPU each time.
void Tap::on_leave(void* context) {
  if (context != source_context_) return;
  const std::lock_guard lock(mutex_);
  const Time now = monotonic_now();
  const std::optional<Time> before = std::exchange(last_left_, now);
  const bool is_habit = before && now - *before < 1s;
  if (!reader_ || context != source_context_ || (is_habit && !orders_.offline)) return;
  ledger_.watch([&] { reader_->flush(); });
}

void Tap::on_destroy(void* display, void* context) {
  const auto is_source = [&] {
    return context != nullptr ? context == source_context_ : display == source_display_;
  };
  if (!is_source()) return;
  const std::lock_guard lock(mutex_);
  if (!reader_ || !is_source()) return;
  finish_reading();
  board_.main_window.resign(process_);
}

void Tap::on_exit() {
  // The exit may come from a signal handler that has interrupted a swap, and so holds the lock.
  const std::unique_lock lock(mutex_, 200ms);
  if (lock && !stopped_) stop();
}

void Tap::publish_counts() {
  if (!sender_.connected()) return;  // A frame after the video's end is no drop.
  const Stats stats = ledger_.stats();
  for (std::size_t i = 0; i < link::shim_counters.size(); ++i) {
    board_.counts[i] += stats.*link::shim_counters[i] - published_.*link::shim_counters[i];
  }
  published_ = stats;
}

void Tap::stop() {
  stopped_ = true;
  finish_reading();
  if (ledger_.failed() && !board_.failed) {
    ledger_.status().error().message.copy(board_.failure.data(), board_.failure.size() - 1);
    board_.failed = true;
  }
  sender_.disconnect();
  board_.main_window.resign(process_);
}

}  // namespace reel::shim
