#pragma once

#include <reel/frame.hpp>

#include "tools/bench/shader_program.hpp"
#include "tools/headless/headless_context.hpp"

namespace reel::bench {

/// Owns one GL object that is made by a glGen function.
template <auto Generate, auto Delete>
class GlName {
 public:
  GlName() { Generate(1, &name_); }
  ~GlName() { Delete(1, &name_); }
  GlName(const GlName&) = delete;
  GlName& operator=(const GlName&) = delete;

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

/// A framebuffer with one colour attachment.
class Canvas {
 public:
  explicit Canvas(Size size, GLenum format = GL_RGBA8);
  GLuint framebuffer() const { return framebuffer_; }
  Size size() const { return size_; }

  /// Binds it for drawing and reading, with a viewport that covers it.
  void bind() const;

 private:
  Size size_;
  GlName<glGenFramebuffers, glDeleteFramebuffers> framebuffer_;
  GlName<glGenRenderbuffers, glDeleteRenderbuffers> colour_;
};

/// What a first-person game looks like to an encoder: a moving camera, fine textures, hard edges,
/// objects with motions of their own, a smooth sky and a still HUD.
class Scene {
 public:
  Scene();

  /// The cost grows in step with `samples`, the rays for each pixel.
  void draw(const Canvas& canvas, double seconds, int samples = 1) const;

 private:
  ShaderProgram program_;
  GLint size_uniform_ = program_.uniform("size");
  GLint time_uniform_ = program_.uniform("time");
  GLint samples_uniform_ = program_.uniform("samples");
  GlName<glGenVertexArrays, glDeleteVertexArrays> no_vertices_;
};

/// Pans and zooms over the read framebuffer, into the draw framebuffer of the same size. This gives
/// an encoder motion at a small part of the scene's cost.
void blit_moving_view(Size size, double seconds);

}  // namespace reel::bench
