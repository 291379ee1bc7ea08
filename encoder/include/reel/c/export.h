/** @file
 *  Exporting at a fixed time step, overlays, and joining videos.
 *
 *  `reel/export.hpp` gives more detail, and `reel/reel.h` has the rules for errors and pointers.
 *
 *  Thread: call an exporter on the thread on which its context is current, unless a function says
 *  otherwise. */
#ifndef REEL_C_EXPORT_H
#define REEL_C_EXPORT_H

#include <reel/c/recorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The point of the frame at which an overlay is placed. */
enum {
  REEL_TOP_LEFT,     /**< The top left corner. */
  REEL_TOP_RIGHT,    /**< The top right corner. */
  REEL_BOTTOM_LEFT,  /**< The bottom left corner. */
  REEL_BOTTOM_RIGHT, /**< The bottom right corner. */
  REEL_CENTRE        /**< The centre. */
};

/** An image that is drawn over the video. It never appears in your program's own window. Every
 *  field after `picture` may be left at zero. */
typedef struct reel_overlay {
  reel_frame picture; /**< The image, as 8-bit sRGB with straight alpha or no alpha. */
  int32_t anchor;     /**< Where the image is placed, such as #REEL_TOP_LEFT. */
  int32_t x, y;       /**< Pixels inwards from a corner, or right and down from the centre. */
  float transparency; /**< From 0 to 1 (invisible). */
} reel_overlay;

/** Sets the overlay for the following frames. Reel copies the image. If `overlay` is NULL, the
 *  overlay is removed.
 *  Thread: as for the recorder's other functions.
 *  Fails if the overlay is bad, and then keeps the previous overlay. */
REEL_API int32_t reel_set_overlay(reel_recorder* recorder, const reel_overlay* overlay);

/** One export, which draws every frame at a fixed time step. Free it with reel_export_destroy(). */
typedef struct reel_exporter reel_exporter;

/** Tells the `draw` function what to draw, and where. Reel has already bound the framebuffer, and
 *  has set the viewport to cover it. */
typedef struct reel_moment {
  double time;           /**< The game time to draw, in seconds. */
  double step;           /**< The game time since the previous moment, in seconds. */
  int64_t frame;         /**< The frame's number in the whole video. */
  int32_t sub_frame;     /**< With motion blur, the number of this moment within the frame. */
  int32_t warming_up;    /**< Non-zero if this is a warm-up frame, which is not in the video. */
  uint32_t framebuffer;  /**< The OpenGL framebuffer to draw into. */
  int32_t width, height; /**< The size to draw at, in pixels. */
} reel_moment;

/** A buffer for one frame's audio, which the `sound` function fills in. */
typedef struct reel_sound_block {
  float* samples; /**< Interleaved samples. They are all zero at first. */
  size_t count;   /**< The number of samples per channel. */
  int64_t first;  /**< The index of the first sample in the whole video. */
  double time;    /**< The game time of the first sample, in seconds. */
  double step;    /**< The game time from one sample to the next, in seconds. */
} reel_sound_block;

/** The states of an export. */
enum {
  REEL_EXPORT_RUNNING,   /**< There are more frames to export. */
  REEL_EXPORT_FINISHED,  /**< The file is complete. */
  REEL_EXPORT_CANCELLED, /**< reel_export_cancel() ended the export. */
  REEL_EXPORT_FAILED,    /**< An error ended the export. */
  REEL_EXPORT_SKIPPED    /**< An earlier run had already finished this shard. */
};

/** How far an export has come. */
typedef struct reel_export_progress {
  int32_t state;                      /**< One of the `REEL_EXPORT_` values. */
  int64_t frames_done, frames;        /**< The frames exported so far, and the total to export. */
  double seconds_spent, seconds_left; /**< The time so far, and an estimate of the time left. */
} reel_export_progress;

/** Describes what to export. Every field after `duration` may be left at zero. The pointer that a
 *  callback receives is valid until the callback returns. */
typedef struct reel_export {
  /** Draws the game at one moment. */
  void (*draw)(void* user, const reel_moment* moment);

  double duration; /**< How much game time to export, in seconds. */
  void* user;      /**< Reel passes this pointer to each callback. */
  double start;    /**< The game time of frame 0, in seconds. */
  double speed;    /**< Below 1 is slow motion, and above 1 is time-lapse. 0 means 1. */
  int32_t warm_up; /**< How many frames to draw and discard before the first frame. */
  int32_t linear;  /**< Non-zero to draw linear light into a framebuffer of half floats. */

  /** Fills in one frame's audio. If it is NULL, the video has no audio. */
  void (*sound)(void* user, const reel_sound_block* block);

  int32_t sample_rate; /**< The audio's sample rate. 0 means 48000. */
  int32_t channels;    /**< The number of audio channels. 0 means 2. */

  /** Receives the progress after each frame and at the end. You can use reel_show_progress(). */
  void (*progress)(void* user, const reel_export_progress* progress);
} reel_export;

/** Prepares an export to `output`, and stores a new exporter in `*out`. Call reel_export_run() or
 *  reel_export_step() to draw the frames. The size is 1920x1080 unless the `size` setting is given.
 *  Fails if the job, a setting or the path is bad. Nothing has then been drawn, and no file has
 *  changed. */
REEL_API int32_t reel_export_start(reel_gl* gl, const char* output, const reel_export* job,
                                   const char* const* settings, reel_exporter** out);

/** Exports all remaining frames, and finishes the file. A cancelled export returns #REEL_OK.
 *  Fails if a frame cannot be read, encoded or written. */
REEL_API int32_t reel_export_run(reel_exporter* exporter);

/** Exports one frame. Returns 1 while there is more to do, 0 when the file is finished, or an error
 *  as reel_export_run() does. */
REEL_API int32_t reel_export_step(reel_exporter* exporter);

/** Ends the export after the current frame, and leaves a file that plays. `exporter` may be NULL.
 *  Thread: any. A signal handler may call it too. */
REEL_API void reel_export_cancel(reel_exporter* exporter);

/** Sets the overlay, as reel_set_overlay() does. You may call it from `draw`. */
REEL_API int32_t reel_export_set_overlay(reel_exporter* exporter, const reel_overlay* overlay);

/** Starts a chapter named `title`, as reel_mark() does. You may call it from `draw`. */
REEL_API int32_t reel_export_mark(reel_exporter* exporter, const char* title);

/** Adds another file that is made from the same frames, and is finished when the export ends.
 *  Fails if the settings are bad or the export has ended. */
REEL_API int32_t reel_export_add_output(reel_exporter* exporter, const char* output,
                                        const char* const* settings);

/** Copies the export's progress to `*out`. */
REEL_API int32_t reel_export_get_progress(const reel_exporter* exporter, reel_export_progress* out);

/** Copies the export's statistics to `*out`. Pass `sizeof(reel_stats)` as `size`. */
REEL_API int32_t reel_export_get_stats(const reel_exporter* exporter, reel_stats* out, size_t size);

/** Finishes the file with the frames so far, and frees the exporter. `exporter` may be NULL. */
REEL_API void reel_export_destroy(reel_exporter* exporter);

/** Draws a progress bar on standard error. Use it as reel_export::progress. It ignores `user`.
 *  Thread: any. */
REEL_API void reel_show_progress(void* user, const reel_export_progress* progress);

/** Checks whether `output` is already the complete shard that these settings would record. Returns
 *  1 if it is, 0 if it is not, or an error if the settings are bad. A shard is one part of an
 *  export that is divided between processes.
 *  Thread: any. */
REEL_API int32_t reel_shard_is_finished(const char* output, const char* const* settings);

/** Finds the frames that these settings keep: `frame-range`, or the shard's share of that range.
 *  The frames run from `*first` up to, but not including, `*end`.
 *  Thread: any.
 *  Fails if the settings are bad. */
REEL_API int32_t reel_frames_kept(const char* const* settings, int64_t* first, int64_t* end);

/** Joins videos into one file, without encoding the video again. `parts` is a NULL-terminated array
 *  of paths. The function returns when the file is complete.
 *  Thread: any.
 *  Fails if the parts do not fit together. No file has then changed. */
REEL_API int32_t reel_join(const char* output, const char* const* parts,
                           const char* const* settings);

#ifdef __cplusplus
}
#endif

#endif
