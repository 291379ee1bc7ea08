// The types are spelled out, so that the shim needs no X11 header.
#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/hook.hpp"
#include "tools/reel/preload/swap.hpp"
#include "tools/reel/preload/x_windows.hpp"

namespace reel::preload::glx {
namespace {

using Drawable = unsigned long;

constexpr std::array libraries{"libGLX.so.0", "libGL.so.1"};
constexpr std::array xlib{"libX11.so.6"};

void* current_context() { return call<"glXGetCurrentContext", libraries, void*>(); }

Size measure(const Swap& swap) {
  const auto ask = [&](int attribute) {
    unsigned value = 0;
    call<"glXQueryDrawable", libraries, void>(swap.display, Drawable{swap.window}, attribute,
                                              &value);
    return static_cast<int>(value);
  };
  constexpr int glx_width = 0x801D;
  constexpr int glx_height = 0x801E;
  return {ask(glx_width), ask(glx_height)};
}

void swap_buffers(void (*next)(void*, Drawable), void* display, Drawable window) {
  const bool readable = call<"glXGetCurrentReadDrawable", libraries, Drawable>() == window;
  void* context = readable ? current_context() : nullptr;
  if (context != nullptr && must_stop_vsync(window)) {
    const Proc set = call<"glXGetProcAddressARB", libraries, Proc>("glXSwapIntervalMESA");
    if (set != nullptr) reinterpret_cast<int (*)(unsigned)>(set)(0);
  }
  swapping({display, context, window, measure,
            call<"glXGetProcAddressARB", libraries, Proc, const char*>},
           [&] { return next(display, window), true; });
}

int make_context_current(int (*next)(void*, Drawable, Drawable, void*), void* display,
                         Drawable draw, Drawable read, void* context) {
  before_switching(current_context(), context);
  return next(display, draw, read, context);
}

int make_current(int (*next)(void*, Drawable, void*), void* display, Drawable window,
                 void* context) {
  before_switching(current_context(), context);
  return next(display, window, context);
}

void destroy_context(void (*next)(void*, void*), void* display, void* context) {
  if (context != nullptr) before_destroying(display, context);
  next(display, context);
}

Drawable create_window(Drawable (*next)(void*, void*, Drawable, const int*), void* display,
                       void* config, Drawable x_window, const int* attributes) {
  const Drawable window = next(display, config, x_window, attributes);
  remember_x_window(display, window, x_window);
  return window;
}

void destroy_window(void (*next)(void*, Drawable), void* display, Drawable window) {
  if (window != 0) forget_x_window(display, window);
  next(display, window);
}

int close_display(int (*next)(void*), void* display) {
  before_destroying(display);
  return next(display);
}

void swap_interval_ext(void (*next)(void*, Drawable, int), void* display, Drawable window,
                       int interval) {
  next(display, window, timing::is_on() ? 0 : interval);
}

int swap_interval(int (*next)(int), int interval) { return timing::is_on() ? 0 : next(interval); }

using SwapBuffers = Hook<"glXSwapBuffers", libraries, swap_buffers>;
using MakeCurrent = Hook<"glXMakeCurrent", libraries, make_current>;
using MakeContextCurrent = Hook<"glXMakeContextCurrent", libraries, make_context_current>;
using DestroyContext = Hook<"glXDestroyContext", libraries, destroy_context>;
using CreateWindow = Hook<"glXCreateWindow", libraries, create_window>;
using DestroyWindow = Hook<"glXDestroyWindow", libraries, destroy_window>;
using GetProcAddress = Hook<"glXGetProcAddress", libraries, get_proc_address>;
using GetProcAddressArb = Hook<"glXGetProcAddressARB", libraries, get_proc_address>;
using CloseDisplay = Hook<"XCloseDisplay", xlib, close_display>;

constexpr std::array hooks{SwapBuffers::named(),
                           MakeCurrent::named(),
                           MakeContextCurrent::named(),
                           DestroyContext::named(),
                           CreateWindow::named(),
                           DestroyWindow::named(),
                           GetProcAddress::named(),
                           GetProcAddressArb::named(),
                           CloseDisplay::named(),
                           Hook<"glXSwapIntervalEXT", libraries, swap_interval_ext>::named(),
                           Hook<"glXSwapIntervalMESA", libraries, swap_interval>::named(),
                           Hook<"glXSwapIntervalSGI", libraries, swap_interval>::named()};

}  // namespace

REEL_SHIM_EXPORT void glXSwapBuffers(void* display, Drawable window) {
  SwapBuffers::linked(display, window);
}
REEL_SHIM_EXPORT int glXMakeCurrent(void* display, Drawable window, void* context) {
  return MakeCurrent::linked(display, window, context);
}
REEL_SHIM_EXPORT int glXMakeContextCurrent(void* display, Drawable draw, Drawable read,
                                           void* context) {
  return MakeContextCurrent::linked(display, draw, read, context);
}
REEL_SHIM_EXPORT void glXDestroyContext(void* display, void* context) {
  DestroyContext::linked(display, context);
}
REEL_SHIM_EXPORT Drawable glXCreateWindow(void* display, void* config, Drawable x_window,
                                          const int* attributes) {
  return CreateWindow::linked(display, config, x_window, attributes);
}
REEL_SHIM_EXPORT void glXDestroyWindow(void* display, Drawable window) {
  DestroyWindow::linked(display, window);
}
REEL_SHIM_EXPORT Proc glXGetProcAddress(const char* name) { return GetProcAddress::linked(name); }
REEL_SHIM_EXPORT Proc glXGetProcAddressARB(const char* name) {
  return GetProcAddressArb::linked(name);
}
REEL_SHIM_EXPORT int XCloseDisplay(void* display) { return CloseDisplay::linked(display); }

}  // namespace reel::preload::glx

std::span<const reel::preload::NamedHook> reel::preload::glx_hooks() { return glx::hooks; }
