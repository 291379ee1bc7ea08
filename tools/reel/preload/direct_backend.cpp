#include "tools/reel/preload/direct_backend.hpp"

#include "capture/gl/display_converter.hpp"

namespace reel::preload {

DirectBackend::~DirectBackend() {
  feed_.remove(*this);
  sender_.give_back(frame_.buffer);
}

Counter DirectBackend::lack_of_room() const {
  return frame_.buffer || sender_.has_room() ? nullptr : &Stats::dropped_converter_busy;
}

void DirectBackend::submit(const FrameRequest& request) {
  sender_.give_back(std::exchange(frame_, {}).buffer);
  frame_ = {sender_.take(window_), {}, request.tick, request.tag};
  if (!frame_.buffer) return;
  feed_.state().count(&Stats::bytes_read_back, std::int64_t{4} * window_.width * window_.height);
  context_.features().es&& context_.features().legacy ? read_on_es2() : read_guarded();
}

void DirectBackend::collect(When /*when*/) {
  if (frame_.tick) sender_.send(std::exchange(frame_, {}), feed_.state());
}

void DirectBackend::read_guarded() {
  StateGuard guard(context_);
  const GladGLContext& gl = context_.gl();
  if (gl.BindFramebuffer != nullptr) guard.read_from(0, window_read_buffer(guard));
  if (context_.features().es || gl.VERSION_2_1) guard.bind_pack_buffer(0);
  guard.prepare_to_read(GL_UNSIGNED_BYTE);
  read();
}

// ES 2 has only these two pieces of state that matter, and not the names that StateGuard uses.
void DirectBackend::read_on_es2() {
  const GladGLContext& gl = context_.gl();
  const GLint framebuffer = gl.ES_VERSION_2_0 ? context_.integer(GL_FRAMEBUFFER_BINDING) : 0;
  const GLint alignment = context_.integer(GL_PACK_ALIGNMENT);
  if (framebuffer != 0) gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
  gl.PixelStorei(GL_PACK_ALIGNMENT, 4);
  read();
  gl.PixelStorei(GL_PACK_ALIGNMENT, alignment);
  if (framebuffer != 0) gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void DirectBackend::read() {
  const bool bgra = prefers_bgra(context_);
  frame_.format = bgra ? PixelFormat::bgra8 : PixelFormat::rgba8;
  context_.gl().ReadPixels(0, 0, window_.width, window_.height, bgra ? GL_BGRA : GL_RGBA,
                           GL_UNSIGNED_BYTE, frame_.buffer->pixels);
}

}  // namespace reel::preload
