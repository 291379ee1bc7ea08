#pragma once

#include "tools/headless/headless_context.hpp"

namespace reel::bench {

/// A linked program. The sources are GLSL 1.50 with no version line, and the fragment shader's
/// output is named `pixel`. Throws if they do not compile or link.
class ShaderProgram {
 public:
  ShaderProgram(const char* vertex_source, const char* fragment_source);
  ~ShaderProgram();
  ShaderProgram(const ShaderProgram&) = delete;
  ShaderProgram& operator=(const ShaderProgram&) = delete;

  void use() const { glUseProgram(name_); }

  /// Waits for a threaded driver, so look each one up once.
  GLint uniform(const char* name) const { return glGetUniformLocation(name_, name); }

 private:
  GLuint name_;
};

}  // namespace reel::bench
