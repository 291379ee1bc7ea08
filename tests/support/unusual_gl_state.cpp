#include "tests/support/unusual_gl_state.hpp"

namespace reel::test {

UnusualGlState::UnusualGlState(Api api)
    : api_(api),
      has_viewport_array_(has_extension("GL_ARB_viewport_array")),
      has_compute_(has_compute_shaders()) {
  glGenBuffers(3, buffers_.data());
  glGenSamplers(1, &sampler_);  // It wants mipmaps, so a texture without them samples as black.
  glGenVertexArrays(1, &vertex_array_);
  glGenRenderbuffers(1, &renderbuffer_);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
  // A driver's hints and notes are its own affair. What it calls wrong must not come from Reel.
  glDebugMessageCallback(
      [](GLenum source, GLenum type, GLuint, GLenum severity, GLsizei, const GLchar* text,
         const void* messages) {
        const bool is_note = source == GL_DEBUG_SOURCE_SHADER_COMPILER
                                 ? severity == GL_DEBUG_SEVERITY_NOTIFICATION
                                 : type == GL_DEBUG_TYPE_PERFORMANCE || type == GL_DEBUG_TYPE_OTHER;
        if (is_note) return;
        static_cast<std::vector<std::string>*>(const_cast<void*>(messages))->emplace_back(text);
      },
      &debug_messages_);
  if (!has_compute_) return;
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers_[2]);
  glBufferData(GL_SHADER_STORAGE_BUFFER, 1024, nullptr, GL_STATIC_DRAW);
}

UnusualGlState::~UnusualGlState() {
  glDebugMessageCallback(nullptr, nullptr);
  glDeleteBuffers(3, buffers_.data());
  glDeleteSamplers(1, &sampler_);
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteRenderbuffers(1, &renderbuffer_);
  glDeleteProgram(program_);
}

std::vector<GLenum> UnusualGlState::capabilities() const {
  std::vector<GLenum> all{GL_BLEND,
                          GL_CULL_FACE,
                          GL_DEPTH_TEST,
                          GL_DITHER,
                          GL_SCISSOR_TEST,
                          GL_STENCIL_TEST,
                          GL_SAMPLE_COVERAGE,
                          GL_RASTERIZER_DISCARD,
                          GL_DEBUG_OUTPUT,
                          GL_POLYGON_OFFSET_FILL,
                          GL_SAMPLE_ALPHA_TO_COVERAGE};
  if (api_ != Api::gles) {
    all.insert(all.end(),
               {GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_DEPTH_CLAMP,
                GL_PRIMITIVE_RESTART, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE5});
  }
  if (api_ == Api::compatibility) {
    all.insert(all.end(), {GL_ALPHA_TEST, GL_POLYGON_STIPPLE, GL_FOG, GL_LIGHTING});
  }
  return all;
}

void UnusualGlState::set(bool unusual) {
  const auto either = [&](auto when_awkward, auto otherwise) {
    return unusual ? when_awkward : static_cast<decltype(when_awkward)>(otherwise);
  };
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  if (api_ == Api::compatibility) {
    const std::array<GLubyte, 128> nothing{};
    if (unusual) glPolygonStipple(nothing.data());  // Mesa overruns if unpacking skips pixels.
    glAlphaFunc(GL_NEVER, 0);
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, either(GL_TRUE, GL_FIXED_ONLY));
    if (has_extension("GL_NV_primitive_restart")) {
      (unusual ? glEnableClientState : glDisableClientState)(GL_PRIMITIVE_RESTART_NV);
    }
    glPixelTransferf(GL_RED_SCALE, either(0.25F, 1));
    glPixelTransferf(GL_BLUE_BIAS, either(0.3F, 0));
    glPixelTransferi(GL_MAP_COLOR, unusual);
    const std::array<GLdouble, 4> cuts_everything{0, 0, 0, -1};
    glClipPlane(GL_CLIP_PLANE0, cuts_everything.data());
  }
  for (const GLenum capability : capabilities()) (unusual ? glEnable : glDisable)(capability);
  for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS,
                            GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    glPixelStorei(name, either(7, 0));
  }
  for (const GLenum name : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT})
    glPixelStorei(name, either(8, 4));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, either(buffers_[0], 0));
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, either(buffers_[1], 0));
  glBindFramebuffer(GL_READ_FRAMEBUFFER, either(read_target_.framebuffer(), 0));
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, either(draw_target_.framebuffer(), 0));
  glBindRenderbuffer(GL_RENDERBUFFER, either(renderbuffer_, 0));
  glBindVertexArray(either(vertex_array_, 0));
  glUseProgram(either(program_, 0));
  for (const int unit : {0, 1, 2, 3}) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, either(read_target_.texture(), 0));
    glBindSampler(unit, either(sampler_, 0));
  }
  glActiveTexture(GL_TEXTURE0 + either(5, 0));
  if (has_compute_) {
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, either(buffers_[2], 0), 256, 512);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, either(buffers_[2], 0));
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, either(buffers_[0], 0));
    glBindImageTexture(0, either(read_target_.texture(), 0), 0, GL_FALSE, 0, GL_READ_WRITE,
                       GL_R32UI);
  }
  glColorMask(!unusual, GL_TRUE, !unusual, !unusual);
  glViewport(3, 2, 5, 7);
  glScissor(1, 1, 2, 2);
  glBlendFunc(GL_ZERO, GL_ONE);
  glCullFace(GL_FRONT_AND_BACK);
  glDepthFunc(GL_NEVER);
  glStencilFunc(GL_NEVER, 0, 0);
  glSampleCoverage(0, GL_FALSE);
  if (has_extension("GL_MESA_pack_invert")) glPixelStorei(GL_PACK_INVERT_MESA, unusual);
  if (api_ == Api::gles) return;

  glLogicOp(GL_INVERT);
  glPolygonMode(GL_FRONT_AND_BACK, either(GL_LINE, GL_FILL));
  if (api_ == Api::compatibility) glPolygonMode(GL_BACK, either(GL_POINT, GL_FILL));
  for (const GLenum name : {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES}) glPixelStorei(name, unusual);
  glDisablei(GL_BLEND, 1);
  glColorMaski(1, GL_TRUE, !unusual, GL_TRUE, GL_TRUE);
  if (has_extension("GL_ARB_clip_control")) {
    glClipControl(either(GL_UPPER_LEFT, GL_LOWER_LEFT),
                  either(GL_ZERO_TO_ONE, GL_NEGATIVE_ONE_TO_ONE));
  }
  if (!has_viewport_array_) return;
  glViewportIndexedf(1, 9, 8, 7, 6);
  glDisablei(GL_SCISSOR_TEST, 1);
}

UnusualGlState::Snapshot UnusualGlState::snapshot() const {
  Snapshot state;
  const auto note = [&](GLenum name, const std::string& where = "") {
    glGetFloatv(name, state[std::to_string(name) + where].data());
  };
  for (const GLenum name : capabilities())
    state[std::to_string(name)] = {static_cast<GLfloat>(glIsEnabled(name))};
  for (const GLenum name : {GL_PACK_ALIGNMENT,
                            GL_PACK_ROW_LENGTH,
                            GL_PACK_SKIP_ROWS,
                            GL_PACK_SKIP_PIXELS,
                            GL_UNPACK_ALIGNMENT,
                            GL_UNPACK_ROW_LENGTH,
                            GL_UNPACK_SKIP_ROWS,
                            GL_UNPACK_SKIP_PIXELS,
                            GL_PIXEL_PACK_BUFFER_BINDING,
                            GL_PIXEL_UNPACK_BUFFER_BINDING,
                            GL_ARRAY_BUFFER_BINDING,
                            GL_READ_FRAMEBUFFER_BINDING,
                            GL_DRAW_FRAMEBUFFER_BINDING,
                            GL_RENDERBUFFER_BINDING,
                            GL_READ_BUFFER,
                            GL_DRAW_BUFFER0,
                            GL_VERTEX_ARRAY_BINDING,
                            GL_CURRENT_PROGRAM,
                            GL_ACTIVE_TEXTURE,
                            GL_COLOR_WRITEMASK,
                            GL_COLOR_CLEAR_VALUE,
                            GL_VIEWPORT,
                            GL_SCISSOR_BOX,
                            GL_BLEND_SRC_RGB,
                            GL_BLEND_DST_RGB,
                            GL_BLEND_SRC_ALPHA,
                            GL_BLEND_DST_ALPHA,
                            GL_BLEND_EQUATION_RGB,
                            GL_BLEND_COLOR,
                            GL_DEPTH_WRITEMASK}) {
    note(name);
  }
  for (const int unit : {0, 1, 2, 3, 5}) {
    glActiveTexture(GL_TEXTURE0 + unit);
    for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_SAMPLER_BINDING}) {
      note(name, " of unit " + std::to_string(unit));
    }
  }
  if (has_compute_) {
    note(GL_SHADER_STORAGE_BUFFER_BINDING);
    for (const GLenum name : {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                              GL_SHADER_STORAGE_BUFFER_SIZE, GL_IMAGE_BINDING_NAME,
                              GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}) {
      for (const int index : {0, 1}) {
        GLint64 value = 0;
        glGetInteger64i_v(name, index, &value);
        state[std::to_string(name) + " by index"][index] = static_cast<GLfloat>(value);
      }
    }
  }
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source_);
  note(GL_READ_BUFFER, " of the source");
  glBindFramebuffer(GL_READ_FRAMEBUFFER, read_target_.framebuffer());
  if (has_extension("GL_MESA_pack_invert")) note(GL_PACK_INVERT_MESA);
  if (api_ == Api::gles) return state;

  for (const GLenum name : {GL_POLYGON_MODE, GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES}) note(name);
  std::array<GLboolean, 4> mask{};
  glGetBooleani_v(GL_COLOR_WRITEMASK, 1, mask.data());
  state["second buffer"] = {static_cast<GLfloat>(mask[0]), static_cast<GLfloat>(mask[1]),
                            static_cast<GLfloat>(glIsEnabledi(GL_BLEND, 1))};
  if (has_viewport_array_) {
    glGetFloati_v(GL_VIEWPORT, 1, state["second viewport"].data());
    state["second scissor"] = {static_cast<GLfloat>(glIsEnabledi(GL_SCISSOR_TEST, 1))};
  }
  if (api_ == Api::compatibility) {
    for (const GLenum name : {GL_RED_SCALE, GL_BLUE_BIAS, GL_MAP_COLOR, GL_CLAMP_FRAGMENT_COLOR})
      note(name);
  }
  return state;
}

void UnusualGlState::apply(GLuint source, bool with_pending_error) {
  source_ = source;
  set(true);
  before_ = snapshot();
  ASSERT_EQ(glGetError(), GL_NO_ERROR) << "from the test's own calls, or from Reel's earlier ones";
  glLineWidth(-1);
  ASSERT_THAT(debug_messages_, Not(IsEmpty())) << "the debug callback is not connected";
  debug_messages_.clear();
  pending_error_ = with_pending_error ? GL_INVALID_VALUE : GL_NO_ERROR;
  if (!with_pending_error) glGetError();
}

void UnusualGlState::expect_untouched() {
  EXPECT_THAT(debug_messages_, IsEmpty());
  EXPECT_EQ(glGetError(), pending_error_) << "the host's pending error";
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  EXPECT_EQ(snapshot(), before_);
  set(false);
}

}  // namespace reel::test
