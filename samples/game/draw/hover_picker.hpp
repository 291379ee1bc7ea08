#pragma once

#include <reel/reader.hpp>

#include <optional>

#include "draw/canvas.hpp"
#include "draw/renderer.hpp"

namespace game {

/// Finds the object under the mouse, a frame or two late and so without waiting for the GPU.
class HoverPicker {
 public:
  explicit HoverPicker(reel::Reader& reader) : reader_(reader) {}

  /// Returns the latest result, or 0, and starts the next pick.
  ObjectId update(const Renderer& renderer, const State& state, const Target& target,
                  const std::optional<reel::Cursor>& cursor);

 private:
  reel::Reader& reader_;
  Canvas ids_{GL_R32UI};
  std::optional<reel::Pending<reel::Pick>> pending_pick_;
  ObjectId hovered_ = 0;
};

}  // namespace game
