#include "capture/gl/overlay_texture.hpp"

namespace reel {

void OverlayTexture::update(StateGuard& guard, const OverlayCopy& overlay) {
  if (overlay.version() == version_) return;
  const Picture& picture = overlay.picture();
  if (picture.size != size_) texture_.define(guard, GL_RGBA8, picture.size);
  size_ = picture.size;
  if (!buffer_) buffer_ = GlObject(guard.context(), GlKind::buffer);

  guard.bind_texture(Texture::spare_unit, name());
  guard.prepare_to_upload(buffer_.name());
  const GladGLContext& gl = guard.gl();
  const std::ptrdiff_t bytes = picture.planes[0].stride * size_.height;
  // New storage each time: the GPU may still be reading the old.
  gl.BufferData(GL_PIXEL_UNPACK_BUFFER, bytes, picture.planes[0].top, GL_STREAM_DRAW);
  guard.context().require_storage(GL_PIXEL_UNPACK_BUFFER, bytes);
  gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                   nullptr);
  version_ = overlay.version();
}

}  // namespace reel
