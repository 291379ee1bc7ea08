// GLFW shows one black frame in each new window, which would be the first of a rendered video.
#include "tools/reel/preload/clock/callers.hpp"
#include "tools/reel/preload/hook.hpp"
#include "tools/reel/preload/swap.hpp"

namespace reel::preload::glfw {

constexpr std::array libraries{"libglfw.so.3"};

REEL_HOOK(void*, glfwCreateWindow,
          (int width, int height, const char* title, void* monitor, void* share),
          (width, height, title, monitor, share)) {
  ignore_swaps(timing::is_on());
  void* window = next(width, height, title, monitor, share);
  ignore_swaps(false);
  return window;
}

constexpr std::array hooks{glfwCreateWindow_hook};

}  // namespace reel::preload::glfw

std::span<const reel::preload::NamedHook> reel::preload::glfw_hooks() { return glfw::hooks; }
