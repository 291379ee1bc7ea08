#pragma once

#include "capture/gl/render_target.hpp"

namespace reel {

/// Turns any colour buffer into one that reads, as bytes, as what the screen would show.
/// It works by blits alone, which no query counts.
class DisplayConverter {
 public:
  /// `linear` says that the values are linear light. The result is `surface` itself if that will
  /// do, and else a copy that is valid until the next call.
  Surface as_shown(StateGuard& guard, const Surface& surface, bool linear);

  /// The same values, with one sample for each pixel.
  Surface resolved(StateGuard& guard, const Surface& surface);

 private:
  RenderTarget resolved_;
  RenderTarget eight_bit_;
};

/// Whether the driver keeps the bound read buffer as BGRA, so that reading it so is a plain copy.
bool prefers_bgra(const GlContext& context, GLuint read_framebuffer = 0);

}  // namespace reel
