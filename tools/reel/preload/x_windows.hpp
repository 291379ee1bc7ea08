// Which X11 window is behind a GLXWindow or an EGLSurface. Thread: any; nothing here takes a lock.
#pragma once

#include <cstdint>

namespace reel::preload {

void remember_x_window(void* display, std::uintptr_t surface, std::uintptr_t window);

/// With no surface, this is for all those of the display.
void forget_x_window(void* display, std::uintptr_t surface = 0);

/// 0 if there is none. It may be wrong, so `reel` asks the server whose window it is.
std::uint32_t x_window_of(void* display, std::uintptr_t surface);

}  // namespace reel::preload
