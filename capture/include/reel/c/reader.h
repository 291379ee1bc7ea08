/** @file
 *  Reading pixels, screenshots, object IDs and depth from OpenGL without a stall.
 *
 *  A request is a function that takes `reel_pending** out`. It reads the source as it is at the
 *  time of the call, and returns at once. If Reel rejects the request, the function returns the
 *  error and sets `*out` to NULL. Otherwise `*out` is a new handle. Get the result with the
 *  `reel_get_` function that the request names, and then free the handle with
 *  reel_pending_destroy().
 *
 *  A `reel_get_` function waits for up to `timeout_ns`, and returns what reel_pending_wait() would.
 *  On #REEL_OK it fills in `*out`, whose pointers are valid until the handle is freed. It fails if
 *  the handle comes from another kind of request.
 *
 *  In a struct of options, a field that is zero has its default. If `options` is NULL, all fields
 *  have their defaults. reel::Reader has the limits on requests, and `reel/reel.h` has the rules
 *  for errors and pointers.
 *
 *  Thread: call a reader on the thread on which its context is current. Any thread may call the
 *  `reel_get_` functions, as long as the context's thread keeps calling
 *  reel_reader_next_frame(). */
#ifndef REEL_C_READER_H
#define REEL_C_READER_H

#include <reel/c/gl.h>
#include <reel/c/pending.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Makes requests to one OpenGL context. Free it with reel_reader_destroy(). */
typedef struct reel_reader reel_reader;

/** Creates a reader for the context, and stores it in `*out`. It makes no OpenGL call.
 *  Fails if reel_gl_status() fails, or if memory or threads run out. */
REEL_API int32_t reel_reader_create(reel_gl* gl, reel_reader** out);

/** Finishes every request, and frees the reader. Call it while the context is current. `reader` may
 *  be NULL. */
REEL_API void reel_reader_destroy(reel_reader* reader);

/** Collects what the GPU has finished, and adds one to the frame number. Call it once per frame.
 *  Never waits.
 *  Fails if the context is not current or was lost. */
REEL_API int32_t reel_reader_next_frame(reel_reader* reader);

/** Returns the frame number, which starts at 0. If `reader` is NULL, it returns 0. */
REEL_API uint64_t reel_reader_frame(const reel_reader* reader);

/** Waits for every request.
 *  Fails if the context is not current, or if a screenshot to a file has failed since the last call
 *  of this function. It returns the first such error. */
REEL_API int32_t reel_reader_finish(reel_reader* reader);

/** Starts saving a framebuffer to `path`, which ends in .png, .jpg, .webp or .exr. Framebuffer 0 is
 *  the window. An error that occurs later is returned by reel_reader_finish().
 *  Fails if the folder is missing or the file exists. */
REEL_API int32_t reel_screenshot(reel_reader* reader, uint32_t framebuffer, int32_t width,
                                 int32_t height, const char* path);

/** What each pixel of a result holds. reel::DataFormat gives more detail. */
enum {
  REEL_DATA_RGBA8,          /**< Four `uint8_t`: the colour that the screen shows. */
  REEL_DATA_RGB8,           /**< Three `uint8_t`: the screen's colour, without alpha. */
  REEL_DATA_RGBA16,         /**< Four `uint16_t`: the screen's colour, with all its bits. */
  REEL_DATA_RGBA32F,        /**< Four `float`: the stored values. */
  REEL_DATA_R32UI,          /**< One `uint32_t`, from an unsigned integer attachment. */
  REEL_DATA_RGBA32UI,       /**< Four `uint32_t`, from an unsigned integer attachment. */
  REEL_DATA_R32I,           /**< One `int32_t`, from a signed integer attachment. */
  REEL_DATA_RGBA32I,        /**< Four `int32_t`, from a signed integer attachment. */
  REEL_DATA_DEPTH,          /**< One `float`: the depth buffer's own value, from 0 to 1. */
  REEL_DATA_LINEAR_DEPTH,   /**< One `float`: the distance along the camera's axis. */
  REEL_DATA_WORLD_POSITION, /**< Three `float`: x, y and z in world coordinates. */
  REEL_DATA_STENCIL         /**< One `uint8_t`: the stencil buffer's value. */
};

/** How colour values are encoded. */
enum {
  REEL_SPACE_NONE,  /**< The data is not colour. */
  REEL_SPACE_SRGB,  /**< The colours are sRGB. */
  REEL_SPACE_LINEAR /**< The colours are linear light, with the primaries of sRGB. */
};

/** What the alpha channel means. */
enum {
  REEL_ALPHA_DEFAULT,      /**< Straight for reel_read(), and opaque for a screenshot. */
  REEL_ALPHA_OPAQUE,       /**< Alpha is ignored, and every pixel is opaque. */
  REEL_ALPHA_STRAIGHT,     /**< The colours are not multiplied by alpha. */
  REEL_ALPHA_PREMULTIPLIED /**< The colours are already multiplied by alpha. */
};

/** The file format of a screenshot that goes to memory. */
enum {
  REEL_IMAGE_PNG,  /**< PNG. */
  REEL_IMAGE_JPEG, /**< JPEG. */
  REEL_IMAGE_WEBP, /**< WebP. */
  REEL_IMAGE_EXR   /**< OpenEXR. */
};

/** The camera with which the frame was drawn. A matrix is 16 floats, stored column by column. */
typedef struct reel_camera {
  const float* projection; /**< The projection matrix. */
  const float* view;       /**< The view matrix. NULL means the identity. */
  int32_t zero_to_one;     /**< Non-zero if you gave `GL_ZERO_TO_ONE` to `glClipControl`. */
  int32_t upper_left;      /**< Non-zero if you gave `GL_UPPER_LEFT` to `glClipControl`. */
} reel_camera;

/** A position as the window system reports it. If the window's size is left at zero, the position
 *  is in pixels of the source. */
typedef struct reel_cursor {
  double x, y; /**< The position from the top left, in the window's units. */
  int32_t window_width, window_height; /**< The window's size in the same units. */
} reel_cursor;

/** What reel_read() returns. */
typedef struct reel_read_options {
  int32_t format;     /**< One of the `REEL_DATA_` values. */
  int32_t bottom_up;  /**< Non-zero to get the bottom row first. */
  int32_t alpha;      /**< What the source's alpha means, as a `REEL_ALPHA_` value. */
  reel_camera camera; /**< The camera, which linear depth and world positions need. */
} reel_read_options;

/** How a screenshot is encoded. */
typedef struct reel_screenshot_options {
  int32_t format; /**< A `REEL_IMAGE_` value. It is used only if the path is NULL. */

  /** Bits per channel: 8 (the default) or 16 for PNG, and 16 or 32 (the default) for EXR. */
  int32_t bits;

  int32_t quality;   /**< From 1 to 100. The default is 92 for JPEG, and lossless for WebP. */
  int32_t alpha;     /**< What the source's alpha means, as a `REEL_ALPHA_` value. */
  int32_t overwrite; /**< Non-zero to replace an existing file. */
} reel_screenshot_options;

/** What reel_screenshot_depth() saves. */
typedef struct reel_depth_image_options {
  size_t size; /**< Set this to `sizeof(reel_depth_image_options)`. */

  /** The data to save: #REEL_DATA_DEPTH (the default), #REEL_DATA_LINEAR_DEPTH, or for EXR only,
   *  #REEL_DATA_WORLD_POSITION. */
  int32_t data;

  reel_camera camera;      /**< The camera, which linear depth and world positions need. */
  const int32_t* viewport; /**< The viewport, as for reel_read_in_viewport(). */

  /** #REEL_IMAGE_PNG or #REEL_IMAGE_EXR. It is used only if the path is NULL. */
  int32_t format;

  /** The factor by which each value is multiplied for a PNG. The default is 65535 for depth, and
   *  1000 for linear depth. */
  float png_scale;

  int32_t overwrite; /**< Non-zero to replace an existing file. */
} reel_depth_image_options;

/** One tile of a tiled screenshot. Draw the tile so that it fills the source's rectangle. */
typedef struct reel_tile {
  int32_t x, y; /**< The source's corner in the whole image, in OpenGL's window coordinates. */

  /** Draw with `crop * projection`, where `projection` is that of the whole image. */
  float crop[16];
} reel_tile;

/** How reel_screenshot_tiled() builds a large image from tiles. */
typedef struct reel_tiling {
  int32_t width, height; /**< The size of the whole image. */
  int32_t margin;        /**< How many pixels are cut off each side of each tile. */
  void (*draw)(void* user, const reel_tile* tile); /**< Draws one tile into the source. */
  void* user;                                      /**< Reel passes this pointer to `draw`. */
  int32_t upper_left; /**< Non-zero if you gave `GL_UPPER_LEFT` to `glClipControl`. */
} reel_tiling;

/** How a frame is compared with a reference image. */
typedef struct reel_compare_options {
  int32_t tolerance;      /**< By how much a channel may differ, out of 255. */
  int64_t allowed_pixels; /**< How many pixels may exceed the tolerance. */
  int32_t alpha;          /**< Non-zero to compare alpha too. */
  const char* difference; /**< If not NULL, the path for an image of the differences. */
  int32_t overwrite;      /**< Non-zero if that image may replace an existing file. */
} reel_compare_options;

/** Starts reading the pixels of the source's rectangle. Get the result with reel_get_pixels().
 *  Fails if the format does not suit the attachment. */
REEL_API int32_t reel_read(reel_reader* reader, const reel_source* source,
                           const reel_read_options* options, reel_pending** out);

/** Works as reel_read() does, for a source that is only a part of what was drawn. World positions
 *  need the viewport then. `viewport` points to the four numbers that you gave to `glViewport`. If
 *  it is NULL, the source's rectangle is the viewport. */
REEL_API int32_t reel_read_in_viewport(reel_reader* reader, const reel_source* source,
                                       const reel_read_options* options, const int32_t* viewport,
                                       reel_pending** out);

/** Starts saving the source as an image. If `path` is NULL, the encoded image goes to memory.
 *  Otherwise it goes to that file, and `out` may be NULL. Get the result with reel_get_image().
 *  Fails if the format does not support the options, if the folder is missing, or if the file
 *  exists and `overwrite` is zero. */
REEL_API int32_t reel_screenshot_source(reel_reader* reader, const reel_source* source,
                                        const char* path, const reel_screenshot_options* options,
                                        reel_pending** out);

/** Starts saving a screenshot that can be larger than the framebuffer. Reel calls `tiling->draw`
 *  for each tile, and then reads the tile from `source`. Unlike other requests, this call waits for
 *  the GPU. It otherwise works as reel_screenshot_source() does. */
REEL_API int32_t reel_screenshot_tiled(reel_reader* reader, const reel_source* source,
                                       const reel_tiling* tiling, const char* path,
                                       const reel_screenshot_options* options, reel_pending** out);

/** Starts saving depth as an EXR of floats, or as a 16-bit grey PNG. It otherwise works as
 *  reel_screenshot_source() does. */
REEL_API int32_t reel_screenshot_depth(reel_reader* reader, const reel_source* source,
                                       const char* path, const reel_depth_image_options* options,
                                       reel_pending** out);

/** Starts saving object IDs as an EXR or a PNG. reel::Reader::screenshot_ids() describes the files.
 *  Only the options `format` and `overwrite` apply. It otherwise works as reel_screenshot_source()
 *  does. */
REEL_API int32_t reel_screenshot_ids(reel_reader* reader, const reel_source* ids, const char* path,
                                     const reel_screenshot_options* options, reel_pending** out);

/** Starts comparing the source with the PNG file `reference`, as 8-bit sRGB. Get the result with
 *  reel_get_comparison().
 *  Fails if the reference cannot be read or has a different size. */
REEL_API int32_t reel_compare(reel_reader* reader, const reel_source* source, const char* reference,
                              const reel_compare_options* options, reel_pending** out);

/** Starts looking for the object ID nearest to the cursor, within `radius` window units. The ID
 *  `background` means no object. An ID is a signed or unsigned integer, or a colour read as
 *  `red + 256 * green + 65536 * blue`. Get the result with reel_get_hit().
 *  Fails unless the source holds integers, or 8-bit colours that are not multisampled. */
REEL_API int32_t reel_pick(reel_reader* reader, const reel_source* ids, const reel_cursor* cursor,
                           double radius, uint32_t background, reel_pending** out);

/** Starts looking for the object IDs in the box between two opposite corners. Get the result with
 *  reel_get_ids().
 *  Fails as reel_pick() does. */
REEL_API int32_t reel_pick_box(reel_reader* reader, const reel_source* ids,
                               const reel_cursor* corner, const reel_cursor* opposite,
                               uint32_t background, reel_pending** out);

/** Starts reading the depth and the world position under the cursor. Get the result with
 *  reel_get_depth().
 *  Fails if one of the camera's matrices has no inverse. */
REEL_API int32_t reel_depth_at(reel_reader* reader, const reel_source* source,
                               const reel_cursor* cursor, const reel_camera* camera,
                               reel_pending** out);

/** Works as reel_depth_at() does, for a source that is only a part of what was drawn. `viewport` is
 *  as for reel_read_in_viewport(). */
REEL_API int32_t reel_depth_at_in_viewport(reel_reader* reader, const reel_source* source,
                                           const reel_cursor* cursor, const reel_camera* camera,
                                           const int32_t* viewport, reel_pending** out);

/** A rectangle of pixels that has been read back. */
typedef struct reel_pixels {
  uint64_t frame;        /**< The reader's frame number at the time of the request. */
  const void* data;      /**< The pixels, row by row. */
  int32_t width, height; /**< The rectangle's size in pixels. */
  ptrdiff_t stride;      /**< Bytes from one row to the next. */
  int32_t bottom_up;     /**< Non-zero if the bottom row comes first. */
  int32_t format;        /**< One of the `REEL_DATA_` values. */
  int32_t colour_space;  /**< One of the `REEL_SPACE_` values. */
  int32_t alpha;         /**< One of the `REEL_ALPHA_` values. */
} reel_pixels;

/** A finished screenshot. */
typedef struct reel_image {
  uint64_t frame;        /**< The reader's frame number at the time of the request. */
  int32_t width, height; /**< The image's size in pixels. */
  const void* bytes;     /**< The encoded image, unless it went to a file. */
  size_t size;           /**< The length of `bytes`. */
} reel_image;

/** The result of comparing a frame with a reference image. */
typedef struct reel_comparison {
  uint64_t frame;             /**< The reader's frame number at the time of the request. */
  int32_t matches;            /**< Non-zero if at most `allowed_pixels` pixels differ. */
  int32_t largest_difference; /**< The largest difference in any channel, out of 255. */
  int64_t differing_pixels;   /**< How many pixels exceed the tolerance. */
} reel_comparison;

/** The result of reel_pick(). */
typedef struct reel_hit {
  uint64_t frame;  /**< The reader's frame number at the time of the request. */
  int32_t hit;     /**< Non-zero if an object was found. */
  uint32_t id;     /**< The object's ID, or the background's ID if there is no hit. */
  double distance; /**< The distance from the cursor to the hit, in the window's units. */
} reel_hit;

/** The result of reel_pick_box(). */
typedef struct reel_ids {
  uint64_t frame;      /**< The reader's frame number at the time of the request. */
  const uint32_t* ids; /**< The IDs in ascending order, without duplicates or the background. */
  size_t count;        /**< The number of IDs. */
} reel_ids;

/** The result of reel_depth_at(). Where nothing was drawn, it describes the far plane. */
typedef struct reel_depth {
  uint64_t frame; /**< The reader's frame number at the time of the request. */
  int32_t inside; /**< Zero if the cursor is outside the window or the viewport. */
  float raw;      /**< The depth buffer's own value, from 0 to 1. */
  float linear;   /**< The distance along the camera's axis. */
  float world[3]; /**< The world position at the pixel's centre. */
} reel_depth;

/** Gets the result of reel_read(), reel_read_in_viewport() or a replay thumbnail. */
REEL_API int32_t reel_get_pixels(reel_pending* pending, int64_t timeout_ns, reel_pixels* out);

/** Gets the result of a screenshot. */
REEL_API int32_t reel_get_image(reel_pending* pending, int64_t timeout_ns, reel_image* out);

/** Gets the result of reel_compare(). */
REEL_API int32_t reel_get_comparison(reel_pending* pending, int64_t timeout_ns,
                                     reel_comparison* out);

/** Gets the result of reel_pick(). */
REEL_API int32_t reel_get_hit(reel_pending* pending, int64_t timeout_ns, reel_hit* out);

/** Gets the result of reel_pick_box(). */
REEL_API int32_t reel_get_ids(reel_pending* pending, int64_t timeout_ns, reel_ids* out);

/** Gets the result of reel_depth_at() or reel_depth_at_in_viewport(). */
REEL_API int32_t reel_get_depth(reel_pending* pending, int64_t timeout_ns, reel_depth* out);

/** Writes a frame from memory as an opaque PNG, JPEG or WebP file. The path's extension selects the
 *  format. The function returns when the file is complete.
 *  Thread: any.
 *  Fails if the frame or the path is bad, or if the file exists and `overwrite` is zero. */
REEL_API int32_t reel_write_image(const reel_frame* frame, const char* path, int32_t overwrite);

/** Compares an 8-bit frame from memory with the PNG file `reference`, and fills in `*out`. The
 *  function returns when the comparison is done.
 *  Thread: any.
 *  Fails if the frame is bad, or if the reference cannot be read or has a different size. */
REEL_API int32_t reel_compare_image(const reel_frame* frame, const char* reference,
                                    const reel_compare_options* options, reel_comparison* out);

#ifdef __cplusplus
}
#endif

#endif
