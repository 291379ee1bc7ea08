// GLFW shows one black frame in each new window, which would be the first of a rendered video.
#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/hook.hpp"
#include "tools/reel/preload/swap.hpp"

namespace reel::preload::glfw {
namespace {

constexpr std::array libraries{"libglfw.so.3"};

void* create_window(void* (*next)(int, int, const char*, void*, void*), int width, int height,
                    const char* title, void* monitor, void* share) {
  ignore_swaps(timing::is_on());
  void* window = next(width, height, title, monitor, share);
  ignore_swaps(false);
  return window;
}

using CreateWindow = Hook<"glfwCreateWindow", libraries, create_window>;
constexpr std::array hooks{CreateWindow::named()};

}  // namespace

REEL_SHIM_EXPORT void* glfwCreateWindow(int width, int height, const char* title, void* monitor,
                                        void* share) {
  return CreateWindow::linked(width, height, title, monitor, share);
}

}  // namespace reel::preload::glfw

std::span<const reel::preload::NamedHook> reel::preload::glfw_hooks() { return glfw::hooks; }
