#include "capture/gl/display_converter.hpp"

namespace reel {

Surface DisplayConverter::as_shown(StateGuard& guard, const Surface& surface, bool linear) {
  const Surface plain = resolved(guard, surface);
  if (linear && !plain.is_srgb()) return eight_bit_.copy(guard, plain, GL_SRGB8_ALPHA8, true);
  // ES reads floats only as floats.
  if (plain.component_type == GL_FLOAT) return eight_bit_.copy(guard, plain, GL_RGBA8);
  return plain;
}

Surface DisplayConverter::resolved(StateGuard& guard, const Surface& surface) {
  return surface.multisampled ? resolved_.copy(guard, surface, surface.internal_format) : surface;
}

bool prefers_bgra(const GlContext& context, GLuint read_framebuffer) {
  const GladGLContext& gl = context.gl();
  // Desktop windows are BGRA, though Mesa says RGBA of one that is sRGB-capable or has no alpha.
  if (!context.features().es && read_framebuffer == 0) return true;
  const bool can_ask =
      context.features().es ? gl.EXT_read_format_bgra : gl.VERSION_4_1 || gl.ARB_ES2_compatibility;
  if (!can_ask || context.integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT) != GL_BGRA) return false;
  return !context.features().es ||
         context.integer(GL_IMPLEMENTATION_COLOR_READ_TYPE) == GL_UNSIGNED_BYTE;
}

}  // namespace reel
