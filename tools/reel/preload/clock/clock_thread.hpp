// The render thread moves the clock itself when it swaps or sleeps. When it waits for something
// else, which may be a thread that is asleep, a thread of the shim's does so.
#pragma once

namespace reel::preload::timing {

/// Starts that thread if there is none, and with `at_once` wakes it. Threads::mutex must be held.
void wake_clock_thread(bool at_once);

}  // namespace reel::preload::timing
