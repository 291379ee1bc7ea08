// The same for X11, Wayland and any other platform of EGL.
#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/hook.hpp"
#include "tools/reel/preload/swap.hpp"
#include "tools/reel/preload/x_windows.hpp"

namespace reel::preload::egl {
namespace {

using Boolean = unsigned;

constexpr std::array libraries{"libEGL.so.1", "libEGL.so"};

void* current_context() { return call<"eglGetCurrentContext", libraries, void*>(); }

Size measure(const Swap& swap) {
  const auto ask = [&](int attribute) {
    int value = 0;
    call<"eglQuerySurface", libraries, Boolean>(swap.display, reinterpret_cast<void*>(swap.window),
                                                attribute, &value);
    return value;
  };
  constexpr int egl_width = 0x3057;
  constexpr int egl_height = 0x3056;
  return {ask(egl_width), ask(egl_height)};
}

template <class... Damage>
Boolean swap_buffers(Boolean (*next)(void*, void*, Damage...), void* display, void* surface,
                     Damage... damage) {
  constexpr int egl_read = 0x305A;
  const bool readable =
      surface != nullptr && call<"eglGetCurrentSurface", libraries, void*>(egl_read) == surface;
  void* context = readable ? current_context() : nullptr;
  if (context != nullptr && must_stop_vsync(reinterpret_cast<std::uintptr_t>(surface)))
    call<"eglSwapInterval", libraries, Boolean>(display, 0);
  return swapping({display, context, reinterpret_cast<std::uintptr_t>(surface), measure,
                   call<"eglGetProcAddress", libraries, Proc, const char*>},
                  [&] { return next(display, surface, damage...); });
}

Boolean make_current(Boolean (*next)(void*, void*, void*, void*), void* display, void* draw,
                     void* read, void* context) {
  before_switching(current_context(), context);
  return next(display, draw, read, context);
}

Boolean destroy_context(Boolean (*next)(void*, void*), void* display, void* context) {
  if (context != nullptr) before_destroying(display, context);
  return next(display, context);
}

void* create_surface(void* (*next)(void*, void*, std::uintptr_t, const void*), void* display,
                     void* config, std::uintptr_t window, const void* attributes) {
  void* surface = next(display, config, window, attributes);
  remember_x_window(display, reinterpret_cast<std::uintptr_t>(surface), window);
  return surface;
}

// On X11 `window` points to the ID. On other platforms it points to a struct, which is no shorter.
void* create_platform_surface(void* (*next)(void*, void*, const std::uint32_t*, const void*),
                              void* display, void* config, const std::uint32_t* window,
                              const void* attributes) {
  void* surface = next(display, config, window, attributes);
  if (surface != nullptr && window != nullptr)
    remember_x_window(display, reinterpret_cast<std::uintptr_t>(surface), *window);
  return surface;
}

Boolean destroy_surface(Boolean (*next)(void*, void*), void* display, void* surface) {
  if (surface != nullptr) forget_x_window(display, reinterpret_cast<std::uintptr_t>(surface));
  return next(display, surface);
}

Boolean terminate(Boolean (*next)(void*), void* display) {
  before_destroying(display);
  return next(display);
}

Boolean swap_interval(Boolean (*next)(void*, int), void* display, int interval) {
  return next(display, timing::is_on() ? 0 : interval);
}

constexpr Boolean (*swap_whole)(Boolean (*)(void*, void*), void*, void*) = swap_buffers;
constexpr Boolean (*swap_part)(Boolean (*)(void*, void*, const int*, int), void*, void*, const int*,
                               int) = swap_buffers;

using SwapBuffers = Hook<"eglSwapBuffers", libraries, swap_whole>;
template <FunctionName Name>
using SwapWithDamage = Hook<Name, libraries, swap_part>;
using MakeCurrent = Hook<"eglMakeCurrent", libraries, make_current>;
using DestroyContext = Hook<"eglDestroyContext", libraries, destroy_context>;
using CreateSurface = Hook<"eglCreateWindowSurface", libraries, create_surface>;
template <FunctionName Name>
using CreatePlatformSurface = Hook<Name, libraries, create_platform_surface>;
using DestroySurface = Hook<"eglDestroySurface", libraries, destroy_surface>;
using SwapInterval = Hook<"eglSwapInterval", libraries, swap_interval>;
using Terminate = Hook<"eglTerminate", libraries, terminate>;
using GetProcAddress = Hook<"eglGetProcAddress", libraries, get_proc_address>;

constexpr std::array hooks{SwapBuffers::named(),
                           SwapWithDamage<"eglSwapBuffersWithDamageKHR">::named(),
                           SwapWithDamage<"eglSwapBuffersWithDamageEXT">::named(),
                           MakeCurrent::named(),
                           DestroyContext::named(),
                           CreateSurface::named(),
                           CreatePlatformSurface<"eglCreatePlatformWindowSurface">::named(),
                           CreatePlatformSurface<"eglCreatePlatformWindowSurfaceEXT">::named(),
                           DestroySurface::named(),
                           Terminate::named(),
                           SwapInterval::named(),
                           GetProcAddress::named()};

}  // namespace

REEL_SHIM_EXPORT Boolean eglSwapBuffers(void* display, void* surface) {
  return SwapBuffers::linked(display, surface);
}
REEL_SHIM_EXPORT Boolean eglMakeCurrent(void* display, void* draw, void* read, void* context) {
  return MakeCurrent::linked(display, draw, read, context);
}
REEL_SHIM_EXPORT Boolean eglDestroyContext(void* display, void* context) {
  return DestroyContext::linked(display, context);
}
REEL_SHIM_EXPORT void* eglCreateWindowSurface(void* display, void* config, std::uintptr_t window,
                                              const void* attributes) {
  return CreateSurface::linked(display, config, window, attributes);
}
REEL_SHIM_EXPORT void* eglCreatePlatformWindowSurface(void* display, void* config,
                                                      const std::uint32_t* window,
                                                      const void* attributes) {
  return CreatePlatformSurface<"eglCreatePlatformWindowSurface">::linked(display, config, window,
                                                                         attributes);
}
REEL_SHIM_EXPORT Boolean eglDestroySurface(void* display, void* surface) {
  return DestroySurface::linked(display, surface);
}
REEL_SHIM_EXPORT Boolean eglTerminate(void* display) { return Terminate::linked(display); }
REEL_SHIM_EXPORT Boolean eglSwapInterval(void* display, int interval) {
  return SwapInterval::linked(display, interval);
}
REEL_SHIM_EXPORT Proc eglGetProcAddress(const char* name) { return GetProcAddress::linked(name); }

}  // namespace reel::preload::egl

std::span<const reel::preload::NamedHook> reel::preload::egl_hooks() { return egl::hooks; }
