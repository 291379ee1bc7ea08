// Ties the virtual clock to the video's frames.
#pragma once

#include <optional>

#include "base/clock.hpp"

namespace reel::preload::timing {

void before_swap() noexcept;

/// The tick of the frame that the main window has just drawn. None if that tick has one already.
std::optional<Tick> place_frame();

/// Moves the clock on to the next frame.
void after_swap(bool is_main_window);

/// For when `reel` has gone. If it was killed, the program would else run flat out for ever.
void end_if_orphaned();

// The rest is for whoever has the AdvanceClockGuard.

/// None unless this process's frames are the video's.
std::optional<Time> next_tick_time();

/// At a new tick, stands still for as long as `reel` wants.
void on_time_moved();

/// Tells `reel` that the program waits for input. On return it has all that the display has for it.
void report_idle();

}  // namespace reel::preload::timing
