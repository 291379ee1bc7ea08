#include "tools/bench/shader_program.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace reel::bench {
namespace {

void attach_shader(GLuint program, GLenum stage, const char* source) {
  // The context is 3.2 core, and some drivers give no more than was asked for.
  const std::array parts{"#version 150 core\n", source};
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, parts.size(), parts.data(), nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (!compiled) throw std::runtime_error(std::string("cannot compile a shader: ") + log.data());
}

}  // namespace

ShaderProgram::ShaderProgram(const char* vertex_source, const char* fragment_source)
    : name_(glCreateProgram()) {
  attach_shader(name_, GL_VERTEX_SHADER, vertex_source);
  attach_shader(name_, GL_FRAGMENT_SHADER, fragment_source);
  glBindFragDataLocation(name_, 0, "pixel");
  glLinkProgram(name_);
  GLint linked = 0;
  glGetProgramiv(name_, GL_LINK_STATUS, &linked);
  if (!linked) throw std::runtime_error("cannot link a program's shaders");
}

ShaderProgram::~ShaderProgram() {
  // Reel could not bind a deleted program again, so it would keep off the GPU while one is in use.
  glUseProgram(0);
  glDeleteProgram(name_);
}

}  // namespace reel::bench
