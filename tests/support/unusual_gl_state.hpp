#pragma once

#include <map>
#include <string>

#include "tests/support/gl_host.hpp"

namespace reel::test {

/// Leaves the current context in as unusual a state as GL allows, with an error pending.
/// `expect_untouched` checks that it is still so, and puts back a state in which one can paint.
class UnusualGlState {
 public:
  explicit UnusualGlState(Api api);
  ~UnusualGlState();
  UnusualGlState(const UnusualGlState&) = delete;
  UnusualGlState& operator=(const UnusualGlState&) = delete;

  /// `source` is the framebuffer that Reel will read, whose own read buffer is checked too.
  /// GL keeps one error, so only without the host's would one of Reel's show.
  void apply(GLuint source, bool with_pending_error = true);
  void expect_untouched();

 private:
  using Snapshot = std::map<std::string, std::array<GLfloat, 4>>;

  std::vector<GLenum> capabilities() const;
  void set(bool unusual);
  Snapshot snapshot() const;

  Api api_;
  bool has_viewport_array_;
  bool has_compute_;
  Target read_target_{{4, 4}, GL_RGBA8, 0, 1};
  Target draw_target_{{4, 4}, GL_RGBA8, 4};
  std::array<GLuint, 3> buffers_{};
  GLuint sampler_ = 0;
  GLuint vertex_array_ = 0;
  GLuint renderbuffer_ = 0;
  GLuint program_ = make_host_program();
  GLuint source_ = 0;
  Snapshot before_;
  std::vector<std::string> debug_messages_;
  GLenum pending_error_ = GL_NO_ERROR;
};

}  // namespace reel::test
