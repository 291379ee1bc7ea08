#pragma once

#include <reel/frame.hpp>

#include <memory>

namespace reel::launch {

struct SharedFrame {
  FrameView view;
  Time time;          // On the steady clock.
  std::int64_t tick;  // On a virtual one.
};

/// The slot goes back to the program with the last copy.
using FramePointer = std::shared_ptr<const SharedFrame>;

}  // namespace reel::launch
