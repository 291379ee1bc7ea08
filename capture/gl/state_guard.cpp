#include "capture/gl/state_guard.hpp"

#include <algorithm>
#include <span>

namespace reel {
namespace {

bool has_colour_matrix(const GladGLContext& gl) {
  constexpr std::array<GLfloat, 16> identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  std::array<GLfloat, 16> matrix = identity;
  gl.GetFloatv(GL_COLOR_MATRIX, matrix.data());
  return matrix != identity;
}

void set_colour_matrix_aside(const GlContext& context, bool aside) {
  const GladGLContext& gl = context.gl();
  const GLint mode = context.integer(GL_MATRIX_MODE);
  gl.MatrixMode(GL_COLOR);
  aside ? gl.PushMatrix() : gl.PopMatrix();
  if (aside) gl.LoadIdentity();
  gl.MatrixMode(mode);
}

}  // namespace

StateGuard::~StateGuard() {
  // In reverse: state that lives in a bound object was saved after the binding.
  while (saved_count_ > 0) restore(saved_[--saved_count_]);
}

void StateGuard::set_viewport(int x, int y, Size size) {
  set(Kind::viewport, 0, {1.0 * x, 1.0 * y, 1.0 * size.width, 1.0 * size.height});
}

void StateGuard::bind_storage_buffer(int index, GLuint name, std::ptrdiff_t bytes) {
  set(Kind::storage_target, 0, one(name));
  set(Kind::storage_buffer, index, {1.0 * name, 0, static_cast<double>(bytes)});
}

void StateGuard::bind_image(GLuint texture, GLenum format) {
  set(Kind::image, 0, {1.0 * texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, 1.0 * format});
}

void StateGuard::read_from(GLuint framebuffer, GLenum buffer) {
  bind_read_framebuffer(framebuffer);
  set(Kind::read_buffer, framebuffer, one(buffer));
}

void StateGuard::bind_texture(int unit, GLuint name) {
  set(Kind::active_texture, 0, one(GL_TEXTURE0 + unit));
  set(Kind::texture, unit, one(name));
  if (gl().BindSampler != nullptr) set(Kind::sampler, unit, one(0));
}

void StateGuard::prepare_to_read(GLenum type) {
  set(Kind::pixel_store, GL_PACK_ALIGNMENT, one(1));
  for (const GLenum name : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS}) {
    set(Kind::pixel_store, name, {});
  }
  const GlFeatures& features = context_.features();
  if (!features.es && type != GL_UNSIGNED_BYTE) set(Kind::pixel_store, GL_PACK_SWAP_BYTES, {});
  if (gl().MESA_pack_invert) set(Kind::pixel_store, GL_PACK_INVERT_MESA, {});
  if (gl().ANGLE_pack_reverse_row_order) {
    set(Kind::pixel_store, GL_PACK_REVERSE_ROW_ORDER_ANGLE, {});
  }
  switch_off_pixel_transfer();
}

void StateGuard::prepare_to_read_exactly() {
  if (!context_.features().es) set(Kind::colour_clamp, GL_CLAMP_READ_COLOR, one(GL_FIXED_ONLY));
  if (!context_.features().compatibility) return;
  set(Kind::pixel_transfer, GL_DEPTH_SCALE, one(1));
  for (const GLenum name : {GL_DEPTH_BIAS, GL_INDEX_SHIFT, GL_INDEX_OFFSET, GL_MAP_STENCIL}) {
    set(Kind::pixel_transfer, name, {});
  }
}

void StateGuard::prepare_to_upload(GLuint unpack_buffer) {
  set(Kind::unpack_buffer, 0, one(unpack_buffer));
  set(Kind::pixel_store, GL_UNPACK_ALIGNMENT, one(4));
  for (const GLenum name : {GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS}) {
    set(Kind::pixel_store, name, {});
  }
  if (!context_.features().es) set(Kind::pixel_store, GL_UNPACK_SWAP_BYTES, {});
  switch_off_pixel_transfer();
}

void StateGuard::switch_off_pixel_transfer() {
  if (!context_.features().compatibility) return;
  for (const GLenum name : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE}) {
    set(Kind::pixel_transfer, name, one(1));
  }
  for (const GLenum name :
       {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS, GL_MAP_COLOR}) {
    set(Kind::pixel_transfer, name, {});
  }
  if (context_.features().imaging) switch_off_imaging();
}

void StateGuard::switch_off_imaging() {
  for (const GLenum stage :
       {GL_COLOR_TABLE, GL_CONVOLUTION_2D, GL_SEPARABLE_2D, GL_POST_CONVOLUTION_COLOR_TABLE,
        GL_POST_COLOR_MATRIX_COLOR_TABLE, GL_HISTOGRAM, GL_MINMAX}) {
    disable(stage);
  }
  set(Kind::colour_matrix, 0, {});
  for (const GLenum red_scale : {GL_POST_CONVOLUTION_RED_SCALE, GL_POST_COLOR_MATRIX_RED_SCALE}) {
    // Four scales, and then four biases.
    for (int i = 0; i < 8; ++i) set(Kind::pixel_transfer, red_scale + i, one(i < 4));
  }
}

void StateGuard::prepare_to_blit(bool encode_srgb) {
  const GlFeatures& features = context_.features();
  set(features.viewport_array ? Kind::first_capability : Kind::capability, GL_SCISSOR_TEST, {});
  disable(GL_RASTERIZER_DISCARD);
  if (features.srgb_write_control) set(Kind::capability, GL_FRAMEBUFFER_SRGB, one(encode_srgb));
}

// Reel's targets have no depth, stencil or samples, so the tests on those pass by themselves.
void StateGuard::prepare_to_draw() {
  const GlFeatures& features = context_.features();
  prepare_to_blit(false);
  set(gl().Disablei != nullptr ? Kind::first_capability : Kind::capability, GL_BLEND, {});
  set(Kind::colour_mask, 0, {1, 1, 1, 1});
  disable(GL_CULL_FACE);
  disable(GL_DITHER);
  for (int i = 0; i < features.clip_distances; ++i) disable(GL_CLIP_DISTANCE0 + i);
  if (gl().PolygonMode != nullptr) set(Kind::polygon_mode, 0, {GL_FILL, GL_FILL});
  // Some drivers restart at a vertex's number even in glDrawArrays, as OpenGL did before 4.5.
  if (features.primitive_restart) disable(GL_PRIMITIVE_RESTART);
  if (!features.es) {
    disable(GL_COLOR_LOGIC_OP);
    disable(GL_POLYGON_SMOOTH);
  }
  if (features.compatibility) {
    disable(GL_ALPHA_TEST);
    disable(GL_POLYGON_STIPPLE);
    set(Kind::colour_clamp, GL_CLAMP_FRAGMENT_COLOR, one(GL_FIXED_ONLY));
    if (gl().NV_primitive_restart) set(Kind::client_capability, GL_PRIMITIVE_RESTART_NV, {});
  }
}

StateGuard::Saved& StateGuard::save(Kind kind, GLuint key) {
  const std::span saved(saved_.data(), saved_count_);
  const auto found = std::ranges::find_if(
      saved, [&](const Saved& entry) { return entry.kind == kind && entry.key == key; });
  if (found != saved.end()) return *found;
  const Value original = query(kind, key);
  return saved_.at(saved_count_++) = {kind, key, original, original};
}

void StateGuard::set(Kind kind, GLuint key, const Value& value) {
  Saved& entry = save(kind, key);
  // Deleting an object unbinds it, and its name may be given out again, so a binding is not
  // skipped.
  const bool may_be_stale = entry.current != entry.original && kind >= Kind::read_framebuffer;
  if (entry.current != value || may_be_stale) apply(kind, key, value);
  entry.current = value;
}

void StateGuard::restore(const Saved& saved) {
  if (saved.current == saved.original) return;
  if (saved.kind == Kind::read_buffer) bind_read_framebuffer(saved.key);
  if (saved.kind == Kind::texture) set(Kind::active_texture, 0, one(GL_TEXTURE0 + saved.key));
  apply(saved.kind, saved.key, saved.original);
}

StateGuard::Value StateGuard::query(Kind kind, GLuint key) const {
  const auto name_in = [&](GLenum binding) {
    return one(static_cast<GLuint>(context_.integer(binding)));
  };
  // The first is an object's name. With none bound, the rest has no effect.
  const auto indexed = [&](std::initializer_list<GLenum> names) {
    Value value{};
    for (std::size_t i = 0; i < names.size() && (i == 0 || value[0] != 0); ++i) {
      GLint64 part = 0;
      gl().GetInteger64i_v(names.begin()[i], key, &part);
      value[i] = static_cast<double>(part);
    }
    return value;
  };
  std::array<GLfloat, 4> floats{};
  std::array<GLint, 2> modes{};
  std::array<GLboolean, 4> mask{};
  switch (kind) {
    case Kind::capability:
    case Kind::client_capability: return one(gl().IsEnabled(key));
    case Kind::first_capability: return one(gl().IsEnabledi(key, 0));
    case Kind::colour_clamp:
    case Kind::pixel_store: return one(context_.integer(key));
    case Kind::read_framebuffer: return name_in(GL_READ_FRAMEBUFFER_BINDING);
    case Kind::draw_framebuffer: return name_in(GL_DRAW_FRAMEBUFFER_BINDING);
    case Kind::read_buffer: return name_in(GL_READ_BUFFER);
    case Kind::pack_buffer: return name_in(GL_PIXEL_PACK_BUFFER_BINDING);
    case Kind::unpack_buffer: return name_in(GL_PIXEL_UNPACK_BUFFER_BINDING);
    case Kind::copy_source: return name_in(GL_COPY_READ_BUFFER_BINDING);
    case Kind::storage_target: return name_in(GL_SHADER_STORAGE_BUFFER_BINDING);
    case Kind::storage_buffer:
      return indexed({GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                      GL_SHADER_STORAGE_BUFFER_SIZE});
    case Kind::image:
      return indexed({GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_LAYERED,
                      GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT});
    case Kind::colour_matrix: return one(has_colour_matrix(gl()));
    case Kind::renderbuffer: return name_in(GL_RENDERBUFFER_BINDING);
    case Kind::active_texture: return name_in(GL_ACTIVE_TEXTURE);
    case Kind::texture: return name_in(GL_TEXTURE_BINDING_2D);
    case Kind::sampler: return name_in(GL_SAMPLER_BINDING);
    case Kind::program: return name_in(GL_CURRENT_PROGRAM);
    case Kind::vertex_array: return name_in(GL_VERTEX_ARRAY_BINDING);
    case Kind::pixel_transfer: gl().GetFloatv(key, floats.data()); break;
    case Kind::viewport: gl().GetFloatv(GL_VIEWPORT, floats.data()); break;
    case Kind::colour_mask:
      gl().GetBooleanv(GL_COLOR_WRITEMASK, mask.data());
      std::ranges::copy(mask, floats.begin());
      break;
    case Kind::polygon_mode:
      // A core context has one mode for both faces, and some drivers write only that one.
      gl().GetIntegerv(GL_POLYGON_MODE, modes.data());
      return {1.0 * modes[0], 1.0 * modes[context_.features().compatibility ? 1 : 0]};
  }
  return {floats[0], floats[1], floats[2], floats[3]};
}

void StateGuard::apply(Kind kind, GLuint key, const Value& value) const {
  const auto whole = [&](int i) { return static_cast<GLint>(static_cast<std::int64_t>(value[i])); };
  const auto real = [&](int i) { return static_cast<GLfloat>(value[i]); };
  const bool on = value[0] != 0;
  switch (kind) {
    case Kind::capability: return on ? gl().Enable(key) : gl().Disable(key);
    case Kind::first_capability: return on ? gl().Enablei(key, 0) : gl().Disablei(key, 0);
    case Kind::client_capability:
      return on ? gl().EnableClientState(key) : gl().DisableClientState(key);
    case Kind::colour_matrix: return set_colour_matrix_aside(context_, !on);
    case Kind::pixel_store: return gl().PixelStorei(key, whole(0));
    case Kind::pixel_transfer: return gl().PixelTransferf(key, real(0));
    case Kind::colour_clamp: return gl().ClampColor(key, whole(0));
    case Kind::read_framebuffer: return gl().BindFramebuffer(GL_READ_FRAMEBUFFER, whole(0));
    case Kind::draw_framebuffer: return gl().BindFramebuffer(GL_DRAW_FRAMEBUFFER, whole(0));
    case Kind::read_buffer: return gl().ReadBuffer(whole(0));
    case Kind::pack_buffer: return gl().BindBuffer(GL_PIXEL_PACK_BUFFER, whole(0));
    case Kind::unpack_buffer: return gl().BindBuffer(GL_PIXEL_UNPACK_BUFFER, whole(0));
    case Kind::copy_source: return gl().BindBuffer(GL_COPY_READ_BUFFER, whole(0));
    case Kind::storage_target: return gl().BindBuffer(GL_SHADER_STORAGE_BUFFER, whole(0));
    case Kind::storage_buffer:
      if (value[2] == 0) return gl().BindBufferBase(GL_SHADER_STORAGE_BUFFER, key, whole(0));
      return gl().BindBufferRange(GL_SHADER_STORAGE_BUFFER, key, whole(0),
                                  static_cast<GLintptr>(value[1]),
                                  static_cast<GLsizeiptr>(value[2]));
    case Kind::image:
      if (on) {
        return gl().BindImageTexture(key, whole(0), whole(1), whole(2), whole(3), whole(4),
                                     whole(5));
      }
      return gl().BindImageTexture(key, 0, 0, GL_FALSE, 0, GL_READ_ONLY,
                                   context_.features().es ? GL_R32UI : GL_R8);
    case Kind::renderbuffer: return gl().BindRenderbuffer(GL_RENDERBUFFER, whole(0));
    case Kind::active_texture: return gl().ActiveTexture(whole(0));
    case Kind::texture: return gl().BindTexture(GL_TEXTURE_2D, whole(0));
    case Kind::sampler: return gl().BindSampler(key, whole(0));
    case Kind::program: return gl().UseProgram(whole(0));
    case Kind::vertex_array: return gl().BindVertexArray(whole(0));
    case Kind::viewport:
      return context_.features().viewport_array
                 ? gl().ViewportIndexedf(0, real(0), real(1), real(2), real(3))
                 : gl().Viewport(whole(0), whole(1), whole(2), whole(3));
    case Kind::colour_mask:
      return gl().ColorMaski != nullptr ? gl().ColorMaski(0, whole(0), whole(1), whole(2), whole(3))
                                        : gl().ColorMask(whole(0), whole(1), whole(2), whole(3));
    case Kind::polygon_mode:
      if (value[0] == value[1]) return gl().PolygonMode(GL_FRONT_AND_BACK, whole(0));
      gl().PolygonMode(GL_FRONT, whole(0));
      return gl().PolygonMode(GL_BACK, whole(1));
  }
}

}  // namespace reel
