#pragma once

#include <reel/reader.hpp>

#include <optional>

#include "draw/canvas.hpp"
#include "draw/renderer.hpp"

namespace game {

/// Finds the object under the mouse, a frame or two late and so without waiting for the GPU.
class Hover {
 public:
  explicit Hover(reel::Reader& reader) : reader_(reader) {}

  /// Gives the latest answer, or 0, and asks again.
  ObjectId update(const Renderer& renderer, const State& state, const Target& target,
                  const std::optional<reel::Cursor>& cursor);

 private:
  reel::Reader& reader_;
  Canvas ids_{GL_R32UI};
  std::optional<reel::Pending<reel::Pick>> question_;
  ObjectId answer_ = 0;
};

}  // namespace game
