// The process's one Tap. It is made at the first swap, so a shell or a tool pays nothing.
#include "tools/shim/swap.hpp"

#include <pthread.h>

#include <cstdlib>

#include "tools/shim/clock/callers.hpp"
#include "tools/shim/clock/frames.hpp"
#include "tools/shim/tap.hpp"
#include "tools/shim/unnoticed.hpp"
#include "tools/shim/x_windows.hpp"

namespace reel::shim {
namespace {

// Never destroyed: other threads may swap while the process exits.
constinit std::atomic<Tap*> the_tap = nullptr;
constinit std::atomic<bool> has_tried = false;
constinit thread_local bool in_swap = false;
constinit thread_local bool is_main_swap = false;

void forget_parents_tap() {
  if (Tap* tap = the_tap.exchange(nullptr)) tap->disown();
  has_tried = false;
}

void finish_at_exit() {
  if (Tap* tap = the_tap) unnoticed([&] { tap->on_exit(); });
}

Tap* connected_tap() {
  if (has_tried || has_tried.exchange(true)) return the_tap;
  const char* folder = std::getenv(link::folder_variable);
  if (folder == nullptr) return nullptr;
  the_tap = Tap::connect(folder).release();
  pthread_atfork(nullptr, nullptr, forget_parents_tap);
  // Registered after the driver's own handlers, so it runs while the mappings still exist.
  std::atexit(finish_at_exit);
  return the_tap;
}

}  // namespace

bool begin_swap(const Swap& swap) noexcept {
  if (in_swap || swap.context == nullptr) return false;
  in_swap = true;
  is_main_swap = false;
  if (timing::is_on()) timing::before_swap();
  unnoticed([&] {
    if (Tap* tap = connected_tap()) is_main_swap = tap->on_swap(swap);
  });
  return true;
}

void end_swap() noexcept {
  in_swap = false;
  if (timing::is_on()) return unnoticed([] { timing::after_swap(is_main_swap); });
  if (Tap* tap = the_tap; tap != nullptr && is_main_swap) tap->after_main_swap();
}

void ignore_swaps(bool ignored) noexcept { in_swap = ignored; }

bool must_stop_vsync(std::uintptr_t window) noexcept {
  static constinit thread_local std::uintptr_t last = 0;
  return timing::is_on() && std::exchange(last, window) != window;
}

void before_switching(void* from_context, void* to_context) noexcept {
  Tap* tap = the_tap;
  if (tap == nullptr || in_swap || from_context == nullptr || from_context == to_context) return;
  unnoticed([&] { tap->on_leave(from_context); });
}

void before_destroying(void* display, void* context) noexcept {
  if (context == nullptr) forget_x_window(display);
  Tap* tap = the_tap;
  // Within a swap this thread may hold the tap's lock, and only a driver's own objects die there.
  if (tap != nullptr && !in_swap) unnoticed([&] { tap->on_destroy(display, context); });
}

}  // namespace reel::shim
