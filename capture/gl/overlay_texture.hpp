#pragma once

#include "capture/core/blending.hpp"
#include "capture/gl/render_target.hpp"

namespace reel {

/// The overlay on the GPU. It goes there through an unpack buffer, so no upload waits for a draw.
class OverlayTexture {
 public:
  /// Uploads the picture if it has changed, top row first and with its bytes in their own order.
  void update(StateGuard& guard, const OverlayCopy& overlay);
  GLuint name() const { return texture_.name(); }

 private:
  Texture texture_;
  GlObject buffer_;
  Size size_;
  std::uint64_t version_ = 0;
};

}  // namespace reel
