/** @file
 *  Controlling a running recording: pauses, markers, replays and more outputs.
 *
 *  In real-time mode, no function here waits for the GPU, the encoder or the network. Pausing,
 *  resuming, marking, splitting and adding an output fail if the recording has stopped or failed.
 *  `reel/reel.h` has the rules for errors and pointers.
 *
 *  Thread: call the functions that take a recorder from one thread at a time. Any thread may call
 *  the other functions. */
#ifndef REEL_C_CONTROL_H
#define REEL_C_CONTROL_H

#include <reel/c/pending.h>
#include <reel/c/recorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Pauses the recording. Reel ignores frames and audio until reel_resume(), and the video has no
 *  gap. A stream stays connected, and sends the last frame with silence. */
REEL_API int32_t reel_pause(reel_recorder* recorder);

/** Ends a pause. */
REEL_API int32_t reel_resume(reel_recorder* recorder);

/** Pauses the recording as of an earlier moment, for use with reel_relay(). `moment_ns` is on the
 *  monotonic clock, and may be up to half a second ago. */
REEL_API int32_t reel_pause_since(reel_recorder* recorder, int64_t moment_ns);

/** Returns 1 if the recording is paused. Returns 0 if it is not, or if `recorder` is NULL. */
REEL_API int32_t reel_is_paused(const reel_recorder* recorder);

/** Starts a chapter named `title` at the next frame.
 *  Fails if the title is longer than 1000 bytes, or if there are already 100,000 markers. */
REEL_API int32_t reel_mark(reel_recorder* recorder, const char* title);

/** Continues every file in a new file from the next frame: run.mp4, run_002.mp4 and so on. */
REEL_API int32_t reel_split(reel_recorder* recorder);

/** Stops the recording, and finishes its files in the background. `*out` is a handle to that work,
 *  and `out` may be NULL. Keep the recorder until the work is done, because reel_destroy() waits
 *  for it. If the context has no persistently mapped buffers, keep calling reel_capture() or
 *  reel_poll(), which collect the last frames from the GPU. */
REEL_API int32_t reel_stop_async(reel_recorder* recorder, reel_pending** out);

/** Saves a part of the replay buffer to `path`, in the background. The replay runs from `before_ns`
 *  before now until `after_ns` after now. If `after_ns` is negative, the replay ends in the past.
 *  `*out` is a handle to the work, and `out` may be NULL. It also works after a stop.
 *  Fails if the recorder was started without the `replay` setting, or if the span or the path is
 *  bad. */
REEL_API int32_t reel_save_replay(reel_recorder* recorder, const char* path, int64_t before_ns,
                                  int64_t after_ns, reel_pending** out);

/** Returns the name of the FFmpeg encoder in use, such as "libx264". The string is never freed. It
 *  is empty if `recorder` is NULL. */
REEL_API const char* reel_encoder_name(const reel_recorder* recorder);

/** A handle to one file or stream of a recording. The handle may outlive its recorder. Free it with
 *  reel_output_destroy(). */
typedef struct reel_output reel_output;

/** Adds a file or a stream, which starts at the next frame. If `settings` is NULL, the output
 *  shares the recorder's encoder where its format allows. Otherwise the output gets an encoder of
 *  its own. `*out` is a handle to the output, and `out` may be NULL.
 *
 *  Reel opens the file in the background, so a bad path is reported later, by reel_output_status()
 *  and reel_stop(). */
REEL_API int32_t reel_add_output(reel_recorder* recorder, const char* output,
                                 const char* const* settings, reel_output** out);

/** Stores in `*out` a new handle to the output that the recorder was started with.
 *  Fails if the recorder was started without an output. */
REEL_API int32_t reel_first_output(const reel_recorder* recorder, reel_output** out);

/** Ends this output in the background, while the recording continues. `*out` is a handle to that
 *  work, and `out` may be NULL. */
REEL_API int32_t reel_output_stop(reel_output* output, reel_pending** out);

/** Continues this output in a new file from the next frame. A stream ignores the call. */
REEL_API int32_t reel_output_split(reel_output* output);

/** Returns #REEL_OK, or the error that made the output fail or reconnect. */
REEL_API int32_t reel_output_status(const reel_output* output);

/** Copies the output's statistics to `*out`. Pass `sizeof(reel_output_stats)` as `size`. */
REEL_API int32_t reel_output_get_stats(const reel_output* output, reel_output_stats* out,
                                       size_t size);

/** Frees the handle. The output keeps running. `output` may be NULL. */
REEL_API void reel_output_destroy(reel_output* output);

/** Writes to `out` an unused path with the local date and time. An example is
 *  "folder/prefix_2027-03-14_21-07-45.mp4". No file has that path, and the function never gives the
 *  same path twice. It does not create the folder.
 *  Fails if the path does not fit in `size` bytes. */
REEL_API int32_t reel_dated_path(const char* folder, const char* prefix, const char* extension,
                                 char* out, size_t size);

/** Writes to `out` only the scheme, host and port of a stream's URL, which are safe to log. A
 *  file's path is copied unchanged.
 *  Fails if the text does not fit in `size` bytes. */
REEL_API int32_t reel_without_secrets(const char* output, char* out, size_t size);

/** Does nothing. You need not call it, because no stream key reaches FFmpeg's log. */
REEL_API void reel_hide_keys_in_ffmpeg_log(void);

#ifdef __cplusplus
}
#endif

#endif
