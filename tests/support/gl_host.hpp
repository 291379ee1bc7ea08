// The host's side of a GL test.
#pragma once

#include <string>

#include "tests/support/basics.hpp"
#include "tools/headless/headless_context.hpp"

namespace reel::test {

using headless::Api;

std::string name_of(Api api);

/// A framebuffer with one colour attachment. Its context must be current when it dies.
class Target {
 public:
  /// A texture, unless it has samples.
  explicit Target(Size size, GLenum internal_format = GL_RGBA8, int samples = 0,
                  int attachment = 0);
  ~Target();
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  GLuint framebuffer() const { return framebuffer_; }
  GLuint texture() const { return texture_; }
  Source source() const;

  void paint_chart(int number) const;
  void upload(const Image& image) const;

 private:
  Size size_;
  int attachment_;
  GLuint framebuffer_ = 0;
  GLuint texture_ = 0;
  GLuint renderbuffer_ = 0;
};

/// Paints upright by GL's convention. With `linear`, it writes the colours as linear light.
void paint(GLuint framebuffer, Size size, const std::vector<Patch>& patches, bool linear = false);

/// Links a program that covers the viewport, and whose position can be fed back.
GLuint make_host_program(
    const char* fragment = "out vec4 colour; void main() { colour = vec4(1); }");

bool is_gles();
int gl_version();  // 32 for 3.2.
bool has_extension(const char* name);
bool has_compute_shaders();

}  // namespace reel::test
