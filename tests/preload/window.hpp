#pragma once

#include <memory>

#include "tools/reel/preload/swap.hpp"

namespace reel::headless {
class Context;
}

namespace reel::test {

/// A headless context that acts as a program's window.
class Window {
 public:
  explicit Window(Size size);

  /// Fills the window with this level of red, and returns what a hook would report of the swap.
  preload::Swap draw(int number);

  void* context() const { return context_.get(); }

 private:
  Size size_;
  std::shared_ptr<headless::Context> context_;
};

}  // namespace reel::test
