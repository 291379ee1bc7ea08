#include "tests/support/gl_host.hpp"

#include <cmath>

namespace reel::test {

std::string name_of(Api api) {
  return std::array{"Core", "Compatibility", "Gles"}[static_cast<int>(api)];
}

Target::Target(Size size, GLenum internal_format, int samples, int attachment)
    : size_(size), attachment_(attachment) {
  const GLenum point = GL_COLOR_ATTACHMENT0 + attachment;
  glGenFramebuffers(1, &framebuffer_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  if (samples > 0) {
    glGenRenderbuffers(1, &renderbuffer_);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer_);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, internal_format, size.width,
                                     size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer_);
  } else {
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexStorage2D(GL_TEXTURE_2D, 1, internal_format, size.width, size.height);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture_, 0);
  }
  std::vector<GLenum> buffers(attachment + 1, GL_NONE);
  buffers.back() = point;
  glDrawBuffers(attachment + 1, buffers.data());
  glReadBuffer(GL_NONE);
}

Target::~Target() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteTextures(1, &texture_);
  glDeleteRenderbuffers(1, &renderbuffer_);
}

Source Target::source() const {
  return {.framebuffer = framebuffer_,
          .attachment = attachment_,
          .width = size_.width,
          .height = size_.height};
}

void Target::paint_chart(int number) const {
  paint(framebuffer_, size_, chart_patches(number, size_));
}

void Target::upload(const Image& image) const {
  glBindTexture(GL_TEXTURE_2D, texture_);
  for (int y = 0; y < size_.height; ++y) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, size_.height - 1 - y, size_.width, 1, GL_RGBA,
                    GL_UNSIGNED_BYTE, image.at(0, y).data());
  }
}

void paint(GLuint framebuffer, Size size, const std::vector<Patch>& patches, bool linear) {
  const auto level = [&](std::uint8_t code) {
    const float value = static_cast<float>(code) / 255;
    if (!linear) return value;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glEnable(GL_SCISSOR_TEST);
  for (const auto& [x, y, extent, colour] : patches) {
    glScissor(x, size.height - y - extent.height, extent.width, extent.height);
    glClearColor(level(colour[0]), level(colour[1]), level(colour[2]),
                 static_cast<float>(colour[3]) / 255);
    glClear(GL_COLOR_BUFFER_BIT);
  }
  glDisable(GL_SCISSOR_TEST);
}

GLuint make_host_program(const char* fragment) {
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum stage, const char* body) {
    const std::array source{
        is_gles() ? "#version 300 es\nprecision highp float;\n" : "#version 140\n", body};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, source.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  };
  attach(GL_VERTEX_SHADER,
         "void main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1, 0, "
         "1); }");
  attach(GL_FRAGMENT_SHADER, fragment);
  const char* position = "gl_Position";
  glTransformFeedbackVaryings(program, 1, &position, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(program);
  return program;
}

bool is_gles() {
  return std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION)))
      .starts_with("OpenGL ES");
}

bool has_extension(const char* name) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) {
    if (std::string_view(name) == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)))
      return true;
  }
  return false;
}

int gl_version() {
  GLint major = 0;
  GLint minor = 0;
  glGetIntegerv(GL_MAJOR_VERSION, &major);
  glGetIntegerv(GL_MINOR_VERSION, &minor);
  return 10 * major + minor;
}

bool has_compute_shaders() {
  return is_gles() ? gl_version() >= 31
                   : gl_version() >= 32 && has_extension("GL_ARB_compute_shader");
}

}  // namespace reel::test
