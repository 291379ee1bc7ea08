/** @file
 *  Clips: parts of a video that are cut to the exact frame, and written in the background.
 *
 *  A function that starts work stores a handle in `*out`. Wait for the work with
 *  reel_pending_wait(), and free the handle with reel_pending_destroy(). An error is returned
 *  either by the function or, if it occurs later, by reel_pending_wait(). `reel/clip.hpp` gives
 *  more detail, and `reel/reel.h` has the rules for errors, pointers and `settings`. */
#ifndef REEL_C_CLIP_H
#define REEL_C_CLIP_H

#include <reel/c/pending.h>
#include <reel/c/recorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Starts writing a part of the video file `input` to `output`. The clip runs from `from_ns` up to
 *  `to_ns`. Pass `INT64_MAX` as `to_ns` for the end of the video. `out` may be NULL.
 *  Thread: any.
 *  Fails if the input, the range or a setting is bad. */
REEL_API int32_t reel_save_clip(const char* input, const char* output, int64_t from_ns,
                                int64_t to_ns, const char* const* settings, reel_pending** out);

/** Starts writing a part of the replay buffer to `output`. `before_ns` and `after_ns` are as for
 *  reel_save_replay(). `out` may be NULL.
 *  Thread: as for the recorder's other functions.
 *  Fails if there is no replay buffer, or if the span or a setting is bad. */
REEL_API int32_t reel_save_replay_clip(reel_recorder* recorder, const char* output,
                                       int64_t before_ns, int64_t after_ns,
                                       const char* const* settings, reel_pending** out);

/** Starts decoding the frame from `ago_ns` ago out of the replay buffer. The frame is scaled down
 *  to fit in `width` by `height` pixels. reel_get_pixels() returns it as RGBA.
 *  Thread: as for the recorder's other functions.
 *  Fails if there is no replay buffer, or if the buffer no longer has the frame. */
REEL_API int32_t reel_replay_thumbnail(reel_recorder* recorder, int32_t width, int32_t height,
                                       int64_t ago_ns, reel_pending** out);

/** Stores the clip's progress in `*out`, from 0 to 1.
 *  Thread: any.
 *  Fails if the handle is not a clip's. */
REEL_API int32_t reel_clip_progress(const reel_pending* clip, double* out);

/** Cancels the clip. The work soon ends with an error, unless the file is saved first.
 *  Thread: any.
 *  Fails if the handle is not a clip's. */
REEL_API int32_t reel_clip_cancel(reel_pending* clip);

#ifdef __cplusplus
}
#endif

#endif
