#pragma once

#include <reel/frame.hpp>

#include <array>

#include "capture/gl/context.hpp"

namespace reel {

/// The one way in which Reel changes GL state. Each piece is saved when first touched and put back
/// when the guard dies, so a pass pays only for what it changes. It allocates nothing.
class StateGuard {
 public:
  explicit StateGuard(GlContext& context) : context_(context) {}
  ~StateGuard();
  StateGuard(const StateGuard&) = delete;
  StateGuard& operator=(const StateGuard&) = delete;

  GlContext& context() const { return context_; }
  const GladGLContext& gl() const { return context_.gl(); }

  void bind_read_framebuffer(GLuint name) { set(Kind::read_framebuffer, 0, one(name)); }
  void bind_draw_framebuffer(GLuint name) { set(Kind::draw_framebuffer, 0, one(name)); }
  void bind_pack_buffer(GLuint name) { set(Kind::pack_buffer, 0, one(name)); }
  void bind_copy_source(GLuint name) { set(Kind::copy_source, 0, one(name)); }
  void bind_renderbuffer(GLuint name) { set(Kind::renderbuffer, 0, one(name)); }
  void bind_vertex_array(GLuint name) { set(Kind::vertex_array, 0, one(name)); }
  void use_program(GLuint name) { set(Kind::program, 0, one(name)); }
  void set_viewport(int x, int y, Size size);
  void bind_storage_buffer(int index, GLuint name, std::ptrdiff_t bytes);
  void bind_image(GLuint texture, GLenum format);  // To unit 0, for writing.

  GLuint hosts_program() { return static_cast<GLuint>(save(Kind::program, 0).original[0]); }

  /// Binds `framebuffer` for reading, and chooses its colour buffer.
  void read_from(GLuint framebuffer, GLenum buffer);

  /// Binds a 2D texture to a unit, with no sampler object, and makes that unit the active one.
  void bind_texture(int unit, GLuint name);

  /// Each turns off all that would alter the operation.
  void prepare_to_read(GLenum type);
  void prepare_to_read_exactly();  // What floats, depth and stencil need on top of that.
  void prepare_to_upload(GLuint unpack_buffer = 0);
  void prepare_to_blit(bool encode_srgb);
  void prepare_to_draw();

 private:
  enum class Kind {
    capability,
    first_capability,  // Index 0 of an indexed one, so that the host's other indices survive.
    pixel_store,
    pixel_transfer,
    colour_clamp,
    colour_matrix,  // 1 while the host has one that is not the identity.
    client_capability,
    read_framebuffer,
    draw_framebuffer,
    read_buffer,
    pack_buffer,
    unpack_buffer,
    copy_source,
    storage_target,  // The binding with no index, which binding with one changes too.
    storage_buffer,
    image,
    renderbuffer,
    active_texture,
    texture,
    sampler,
    program,
    vertex_array,
    viewport,
    colour_mask,
    polygon_mode,
  };
  using Value = std::array<double, 6>;  // Holds any GL integer or float exactly.
  struct Saved {
    Kind kind;
    GLuint key;  // An enum, a texture unit or a framebuffer, by kind.
    Value original;
    Value current;
  };

  static Value one(double value) { return {value}; }
  Saved& save(Kind kind, GLuint key);
  void set(Kind kind, GLuint key, const Value& value);
  void disable(GLenum capability) { set(Kind::capability, capability, {}); }
  void switch_off_pixel_transfer();
  void switch_off_imaging();
  Value query(Kind kind, GLuint key) const;
  void apply(Kind kind, GLuint key, const Value& value) const;
  void restore(const Saved& saved);

  GlContext& context_;
  std::array<Saved, 160> saved_;
  std::size_t saved_count_ = 0;
};

}  // namespace reel
