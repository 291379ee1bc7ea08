#include "tests/preload/window.hpp"

#include "tools/headless/headless_context.hpp"

namespace reel::test {

Window::Window(Size size)
    : size_(size),
      context_(std::make_shared<headless::Context>(
          headless::ContextOptions{.width = size.width, .height = size.height})) {}

preload::Swap Window::draw(int number) {
  context_->make_current();
  glClearColor(static_cast<float>(number) / 255, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  return {.display = this,
          .context = context(),
          .window = reinterpret_cast<std::uintptr_t>(this),
          .measure =
              [](const preload::Swap& swap) { return static_cast<Window*>(swap.display)->size_; },
          .load = headless::Context::load};
}

}  // namespace reel::test
