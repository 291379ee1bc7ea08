/** @file
 *  The version, errors, logging, OpenGL contexts, and the description of which pixels to read.
 *
 *  `reel/reel.h` has the rules for errors and pointers. */
#ifndef REEL_C_GL_H
#define REEL_C_GL_H

#include <reel/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Returns the version of the library in use, such as "0.1.0". The string is never freed.
 *  Thread: any. */
REEL_API const char* reel_version(void);

/** Returns the message of the last call that failed on this thread. The string is valid until the
 *  next call fails on this thread.
 *  Thread: any. */
REEL_API const char* reel_last_error(void);

/** How severe a log message is. */
enum {
  REEL_LOG_DEBUG,   /**< Details for debugging. */
  REEL_LOG_INFO,    /**< Information about normal operation. */
  REEL_LOG_WARNING, /**< Something went wrong, and Reel carried on. */
  REEL_LOG_ERROR,   /**< Something failed. */
  REEL_LOG_OFF      /**< Pass this to reel_set_log_handler() to get no messages. */
};

/** Receives one log message. `message` is valid until the handler returns. */
typedef void (*reel_log_handler)(void* user, int32_t level, const char* message);

/** Sends Reel's messages of at least `level` to `handler`, along with `user`. If `handler` is NULL,
 *  the messages go to standard error. By default, warnings and errors go to standard error.
 *  Thread: any. Reel calls the handler from any thread, one call at a time. The handler must not
 *  call Reel.
 *  Fails if `level` is not one of the `REEL_LOG_` values. */
REEL_API int32_t reel_set_log_handler(int32_t level, reel_log_handler handler, void* user);

/** Reel's handle to one OpenGL context. Free it with reel_gl_destroy(). */
typedef struct reel_gl reel_gl;

/** A pointer to an OpenGL function. */
typedef void (*reel_proc)(void);

/** Looks up an OpenGL function by its name. */
typedef reel_proc (*reel_loader)(const char* name);

/** Loads the functions of the current context, and stores a new handle in `*out`. If `loader` is
 *  NULL, Reel uses EGL, GLX or WGL, whichever has the current context. You can pass
 *  `glfwGetProcAddress` without a cast, and in a C file also `SDL_GL_GetProcAddress`.
 *  Thread: the one on which the context is current.
 *  Fails if no context is current, or if the context has neither OpenGL 3.0 with fences nor OpenGL
 *  ES 3.0. */
REEL_API int32_t reel_gl_create(reel_loader loader, reel_gl** out);

/* SDL 2's loader returns void*, and GLX's loader takes unsigned characters. Both can be called as a
 * reel_loader, so this macro casts them. With _Generic, the compiler still checks other types. */
#if defined(__cplusplus)
#elif defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 5)
/* clang-format off */
#define reel_gl_create(loader, out) reel_gl_create(__extension__ _Generic((loader), \
    void*: (reel_loader)(reel_proc)(loader), /* NULL */                             \
    void* (*)(const char*): (reel_loader)(reel_proc)(loader),                       \
    reel_proc (*)(const unsigned char*): (reel_loader)(reel_proc)(loader),          \
    default: (loader)), out)
/* clang-format on */
#else
#define reel_gl_create(loader, out) reel_gl_create((reel_loader)(reel_proc)(loader), out)
#endif

/** Checks that the handle can be used. It makes no OpenGL call.
 *  Thread: any.
 *  Fails if a forked child inherited the handle from its parent. */
REEL_API int32_t reel_gl_status(const reel_gl* gl);

/** Frees the handle. Recorders and other objects that were made from it stay valid. `gl` may be
 *  NULL. */
REEL_API void reel_gl_destroy(reel_gl* gl);

/** The pixels to read: a rectangle of a framebuffer's colour attachment, or of a texture. Every
 *  field except `width` and `height` may be left at zero. */
typedef struct reel_source {
  uint32_t framebuffer;  /**< The framebuffer to read. 0 is the window. */
  int32_t attachment;    /**< Selects `GL_COLOR_ATTACHMENT0 + attachment`. */
  uint32_t texture;      /**< If not 0, a 2D texture to read instead of the framebuffer. */
  int32_t x, y;          /**< The rectangle's corner, as for `glReadPixels`. */
  int32_t width, height; /**< The rectangle's size in pixels. */
  int32_t top_down;      /**< Non-zero if the first row is the top of the image. */

  /** Non-zero if the values are linear light. Reel then applies the sRGB curve. */
  int32_t linear;

  int32_t has_time; /**< Non-zero to use `time_ns`. */

  /** The frame's timestamp on your program's clock, which then replaces Reel's clock. Give a
   *  timestamp for every frame or for no frame. The video starts at the first timestamp. */
  int64_t time_ns;
} reel_source;

/** The layout of one pixel in memory, for reel_frame::format. */
enum {
  REEL_RGBA8,   /**< Four bytes of sRGB: red, green, blue and alpha. */
  REEL_BGRA8,   /**< Four bytes of sRGB: blue, green, red and alpha. */
  REEL_RGBA32F, /**< Four floats of linear light, in which 1 is white. */
  REEL_RGB8,    /**< Three bytes of sRGB: red, green and blue. The pixel is opaque. */
  REEL_BGR8     /**< Three bytes of sRGB: blue, green and red. The pixel is opaque. */
};

/** A frame in ordinary memory. Every field after `height` may be left at zero. */
typedef struct reel_frame {
  const void* pixels;    /**< The start of the first row. */
  int32_t width, height; /**< The frame's size in pixels. */
  ptrdiff_t stride;      /**< Bytes from one row to the next. 0 means no padding. */
  int32_t format;        /**< The layout of each pixel, such as #REEL_RGBA8. */
  int32_t bottom_up;     /**< Non-zero if the first row is the bottom of the image. */
  int32_t has_time;      /**< Non-zero to use `time_ns`. */

  /** The frame's timestamp, as described for reel_source::time_ns. In a frame callback, this is the
   *  frame's time in the video. */
  int64_t time_ns;
} reel_frame;

#ifdef __cplusplus
}
#endif

#endif
