/** @file
 *  Starting a recording, giving it frames, and stopping it.
 *
 *  A call with a bad argument returns an error, and the recording continues. If the recording
 *  itself fails, Reel finishes the file with the frames that it has, and every later call returns
 *  the cause. `reel/reel.h` has the rules for errors, pointers and `settings`.
 *
 *  Thread: call a recorder from one thread at a time, unless a function says otherwise. If the
 *  recorder has an OpenGL context, use the thread on which that context is current. */
#ifndef REEL_C_RECORDER_H
#define REEL_C_RECORDER_H

#include <reel/c/gl.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One recording. Free it with reel_destroy(). */
typedef struct reel_recorder reel_recorder;

/** Starts recording frames from `gl`, and stores a new recorder in `*out`. `output` is a path or a
 *  stream's URL. With the `replay` setting, `output` may be an empty string.
 *  Fails if a setting is bad or the path cannot be written. No file has then changed. */
REEL_API int32_t reel_start(reel_gl* gl, const char* output, const char* const* settings,
                            reel_recorder** out);

/** Starts a recording that takes frames from memory through reel_submit(), and needs no context. It
 *  otherwise works as reel_start() does. */
REEL_API int32_t reel_start_without_gl(const char* output, const char* const* settings,
                                       reel_recorder** out);

/** Receives each frame, in order, on a background thread. The frame and its pixels are valid until
 *  the callback returns. */
typedef void (*reel_frame_callback)(void* user, const reel_frame* frame);

/** Starts a recorder that gives each frame to `callback`, along with `user`, instead of encoding
 *  it. Only the settings `fps`, `mode`, `crop` and `priority` apply.
 *  Fails if a setting is bad. */
REEL_API int32_t reel_start_callback(reel_gl* gl, reel_frame_callback callback, void* user,
                                     const char* const* settings, reel_recorder** out);

/** Starts reading the frame that you have just drawn, if a frame is due. Call it before the buffer
 *  swap. Framebuffer 0 is the window, and the size is in pixels. Never waits in real-time mode.
 *  Fails if the framebuffer cannot be read, or if the recording has already failed. A dropped frame
 *  is not an error. */
REEL_API int32_t reel_capture(reel_recorder* recorder, uint32_t framebuffer, int32_t width,
                              int32_t height);

/** Works as reel_capture() does, for any rectangle of a framebuffer or a texture. */
REEL_API int32_t reel_capture_source(reel_recorder* recorder, const reel_source* source);

/** Collects the frames that the GPU has finished, as reel_capture() also does. You need it only
 *  while your program draws nothing, and only if the context has no persistently mapped buffers.
 *  Never waits.
 *  Fails if the recording has already failed. */
REEL_API int32_t reel_poll(reel_recorder* recorder);

/** Records a frame from memory, if a frame is due. You can reuse the pixels when the call returns.
 *  Never waits in real-time mode.
 *  Fails if the frame is bad, or if the recording has already failed. */
REEL_API int32_t reel_submit(reel_recorder* recorder, const reel_frame* frame);

/** Records a frame from memory that was drawn earlier, for example by another process. `drawn_ns`
 *  is the time of drawing on the monotonic clock. The call waits until the pixels are converted, so
 *  do not make it on a render thread.
 *  Fails as reel_submit() does, or if the frame has a timestamp of its own. */
REEL_API int32_t reel_relay(reel_recorder* recorder, const reel_frame* frame, int64_t drawn_ns);

/** Waits for the frames that are still on the GPU, and releases the context. The recording
 *  continues, and repeats its last frame. Call it before you destroy the context, unless you stop
 *  first.
 *  Fails if the recording has already failed. */
REEL_API int32_t reel_detach(reel_recorder* recorder);

/** Continues the recording with frames from another context.
 *  Fails if the recorder still has a context. Call reel_detach() first. */
REEL_API int32_t reel_attach(reel_recorder* recorder, reel_gl* gl);

/** Waits for every frame, and finishes the files. Call it before you destroy the context. If no
 *  frame was recorded, no file is left.
 *  Fails if the recording or any of its outputs has failed. */
REEL_API int32_t reel_stop(reel_recorder* recorder);

/** Stops the recording if it is still running, and frees the recorder. `recorder` may be NULL. */
REEL_API void reel_destroy(reel_recorder* recorder);

/** Returns #REEL_OK, or the error with which the recording has failed.
 *  Thread: any. */
REEL_API int32_t reel_status(const reel_recorder* recorder);

/** Copies the recording's statistics to `*out`. Pass `sizeof(reel_stats)` as `size`, so that your
 *  program keeps working when a later version adds fields.
 *  Thread: any. */
REEL_API int32_t reel_get_stats(const reel_recorder* recorder, reel_stats* out, size_t size);

/** Describes one setting, for help texts and user interfaces. The strings are never freed. */
typedef struct reel_setting_key {
  const char* name;          /**< The key, such as "fps". */
  const char* values;        /**< The allowed values, as text for people. */
  const char* default_value; /**< The default, as text for people. */
  const char* help;          /**< What the setting does. */
  int32_t is_flag;           /**< Non-zero if the value is true or false. */
} reel_setting_key;

/** Fills in `*out` with the setting at `index`, counted from 0.
 *  Thread: any.
 *  Fails if `index` is past the last setting. */
REEL_API int32_t reel_get_setting_key(size_t index, reel_setting_key* out);

#ifdef __cplusplus
}
#endif

#endif
