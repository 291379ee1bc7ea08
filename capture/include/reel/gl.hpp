/// @file
/// OpenGL contexts, and the description of which pixels to read.
#pragma once

#include <reel/frame.hpp>
#include <reel/result.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace reel {

class GlContext;

/// Reel's handle to one OpenGL context.
///
/// Copies refer to the same context. Recorders, readers and other objects that are made from a Gl
/// keep their own copy, so you need not keep yours.
class REEL_API Gl {
 public:
  /// A pointer to an OpenGL function.
  using Proc = void (*)();

  /// Looks up an OpenGL function by its name.
  using Loader = std::function<Proc(const char* name)>;

  /// Loads the functions of the current context. You can pass `glfwGetProcAddress` or
  /// `eglGetProcAddress` directly. Reel does not keep the loader.
  /// Thread: the one on which the context is current.
  /// Fails if no context is current, or if it has neither OpenGL 3.0 with fences nor OpenGL ES 3.0.
  static Result<Gl> load(const Loader& loader);

  /// Loads the functions of the current context, with no loader or one that returns `void*`.
  /// `SDL_GL_GetProcAddress` is such a loader. With no loader, Reel uses EGL, GLX or WGL, whichever
  /// has the current context. It looks only in libraries that the program has already loaded.
  /// Thread: the one on which the context is current.
  /// Fails as the other overload does.
  static Result<Gl> load(void* (*loader)(const char* name) = nullptr);

  /// Checks that this handle can be used. It makes no OpenGL call.
  /// Thread: any.
  /// Fails if the handle has been moved from, or if a forked child inherited it from its parent.
  Result<void> status() const;

  /// Returns Reel's internal state, which is opaque to your program.
  const std::shared_ptr<GlContext>& context() const { return context_; }

 private:
  explicit Gl(std::shared_ptr<GlContext> context) : context_(std::move(context)) {}
  std::shared_ptr<GlContext> context_;
};

/// The pixels to read: a rectangle of a framebuffer's colour attachment, or of a texture.
struct Source {
  std::uint32_t framebuffer = 0;  ///< The framebuffer to read. 0 is the window.
  int attachment = 0;             ///< Selects `GL_COLOR_ATTACHMENT0 + attachment`.
  std::uint32_t texture = 0;      ///< If not 0, a 2D texture to read instead of the framebuffer.
  int x = 0;                      ///< The x of the rectangle's corner, as for `glReadPixels`.
  int y = 0;                      ///< The y of the rectangle's corner, as for `glReadPixels`.
  int width = 0;                  ///< The rectangle's width in pixels.
  int height = 0;                 ///< The rectangle's height in pixels.
  RowOrder rows = RowOrder::bottom_up;  ///< Which row of the image comes first in the source.

  /// True if the values are linear light. Reel then applies the sRGB curve.
  bool linear = false;

  /// The frame's timestamp on your program's clock, which then replaces Reel's clock. Give a
  /// timestamp for every frame or for no frame. The video starts at the first timestamp.
  std::optional<Time> time{};
};

}  // namespace reel
