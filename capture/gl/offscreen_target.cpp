#include "capture/gl/offscreen_target.hpp"

#include "base/errors.hpp"

namespace reel {
namespace {

/// Not a StateGuard, which would miss what the host changes.
class HostBindings {
 public:
  explicit HostBindings(const GlContext& context)
      : context_(context),
        read_(context.integer(GL_READ_FRAMEBUFFER_BINDING)),
        draw_(context.integer(GL_DRAW_FRAMEBUFFER_BINDING)) {
    context.gl().GetIntegerv(GL_VIEWPORT, viewport_.data());
  }
  HostBindings(const HostBindings&) = delete;
  HostBindings& operator=(const HostBindings&) = delete;

  ~HostBindings() {
    if (context_.presence() != GlContext::Presence::current) return;
    const GladGLContext& gl = context_.gl();
    // The host may have deleted them while it drew.
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, gl.IsFramebuffer(read_) ? read_ : 0);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, gl.IsFramebuffer(draw_) ? draw_ : 0);
    gl.Viewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
  }

 private:
  const GlContext& context_;
  GLuint read_;
  GLuint draw_;
  std::array<GLint, 4> viewport_{};
};

}  // namespace

OffscreenTarget::OffscreenTarget(std::shared_ptr<GlContext> context, Size size, bool floats)
    : context_(std::move(context)) {
  context_->require_current();
  if (floats && !context_->features().float_targets) {
    fail(ErrorCode::unsupported, "this context cannot draw linear light into floats");
  }
  StateGuard guard(*context_);
  colour_.bind(guard, floats ? GL_RGBA16F : GL_RGBA8, size);
  depth_.define(guard, GL_DEPTH24_STENCIL8, size);
  guard.gl().FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D,
                                  depth_.name(), 0);
  if (guard.gl().CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    fail(ErrorCode::gl, "the GL driver cannot make a {}x{} depth buffer", size.width, size.height);
  }
}

void OffscreenTarget::draw_into(const std::function<void()>& draw) const {
  context_->require_current();
  const HostBindings restore(*context_);
  context_->gl().BindFramebuffer(GL_FRAMEBUFFER, framebuffer());
  context_->gl().Viewport(0, 0, size().width, size().height);
  draw();
}

}  // namespace reel
