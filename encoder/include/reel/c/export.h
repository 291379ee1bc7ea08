/* Overlays, exporting and joining. <reel/export.hpp> gives the full contracts. */
#ifndef REEL_C_EXPORT_H
#define REEL_C_EXPORT_H

#include <reel/c/recorder.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { REEL_TOP_LEFT, REEL_TOP_RIGHT, REEL_BOTTOM_LEFT, REEL_BOTTOM_RIGHT, REEL_CENTRE };

/** A picture over the video only. Zero is the right default for every field after the picture. */
typedef struct reel_overlay {
  reel_frame picture; /**< RGBA or BGRA bytes, with straight alpha. */
  int32_t anchor;
  int32_t x, y;       /**< Pixels inwards from the anchor. */
  float transparency; /**< From 0 to 1. */
} reel_overlay;

/** Copies the overlay for the frames from now on. NULL removes it. */
REEL_API int32_t reel_set_overlay(reel_recorder* recorder, const reel_overlay* overlay);

typedef struct reel_exporter reel_exporter;

/** What to draw, and where. The framebuffer is bound, with the viewport over all of it. */
typedef struct reel_moment {
  double time; /**< In the game's seconds. */
  double step; /**< Since the moment before. */
  int64_t frame;
  int32_t sub_frame;
  int32_t warming_up;
  uint32_t framebuffer;
  int32_t width, height;
} reel_moment;

/** One frame's audio, to be filled in. */
typedef struct reel_sound_block {
  float* samples; /**< Interleaved, and silent to begin with. */
  size_t count;   /**< For each channel. */
  int64_t first;  /**< The first sample's place in the whole video. */
  double time;    /**< The game's time at that sample. */
  double step;    /**< The game's seconds from one sample to the next. */
} reel_sound_block;

enum {
  REEL_EXPORT_RUNNING,
  REEL_EXPORT_FINISHED,
  REEL_EXPORT_CANCELLED,
  REEL_EXPORT_FAILED,
  REEL_EXPORT_SKIPPED /**< An earlier run finished this shard. */
};

typedef struct reel_export_progress {
  int32_t state;
  int64_t frames_done, frames;
  double seconds_spent, seconds_left;
} reel_export_progress;

/** What an exporter films. Zero is the right default for every field after `duration`.
 *  What a function is given is valid until it returns. */
typedef struct reel_export {
  void (*draw)(void* user, const reel_moment* moment);
  double duration; /**< In the game's seconds. */
  void* user;
  double start;    /**< The game's time at frame 0. */
  double speed;    /**< 0 means 1. */
  int32_t warm_up; /**< Frames that are drawn before the first, and thrown away. */
  int32_t linear;  /**< Non-zero for a target of half floats that takes linear light. */
  void (*sound)(void* user, const reel_sound_block* block);
  int32_t sample_rate; /**< 0 means 48000. */
  int32_t channels;    /**< 0 means 2. */
  void (*progress)(void* user, const reel_export_progress* progress);
} reel_export;

/** Call this and the next ones on the thread on which the context is current.
 *  On failure `*out` is NULL, nothing has been drawn and every file is as it was. */
REEL_API int32_t reel_export_start(reel_gl* gl, const char* output, const reel_export* job,
                                   const char* const* settings, reel_exporter** out);

/** Exports all that is left and finishes the file. */
REEL_API int32_t reel_export_run(reel_exporter* exporter);

/** Exports one frame. Gives 1 while there is more to do, and 0 once the file is finished. */
REEL_API int32_t reel_export_step(reel_exporter* exporter);

/** Ends the export with a file that plays. Thread: any, or a signal handler. Accepts NULL. */
REEL_API void reel_export_cancel(reel_exporter* exporter);

REEL_API int32_t reel_export_set_overlay(reel_exporter* exporter, const reel_overlay* overlay);
REEL_API int32_t reel_export_mark(reel_exporter* exporter, const char* title);
REEL_API int32_t reel_export_add_output(reel_exporter* exporter, const char* output,
                                        const char* const* settings);
REEL_API int32_t reel_export_get_progress(const reel_exporter* exporter, reel_export_progress* out);
REEL_API int32_t reel_export_get_stats(const reel_exporter* exporter, reel_stats* out, size_t size);

/** Finishes the file with the frames so far, and frees the exporter. Accepts NULL. */
REEL_API void reel_export_destroy(reel_exporter* exporter);

/** Draws a bar on standard error. It fits `reel_export.progress`, and ignores `user`. */
REEL_API void reel_show_progress(void* user, const reel_export_progress* progress);

/** Gives 1 if `output` is already the whole shard that these settings would record, and else 0. */
REEL_API int32_t reel_shard_is_finished(const char* output, const char* const* settings);

/** The frames that these settings keep, from `first` up to `end`: the range, or a shard's share. */
REEL_API int32_t reel_frames_kept(const char* const* settings, int64_t* first, int64_t* end);

/** Joins the NULL-terminated `parts` without encoding the video again. Thread: any. */
REEL_API int32_t reel_join(const char* output, const char* const* parts,
                           const char* const* settings);

#ifdef __cplusplus
}
#endif

#endif
