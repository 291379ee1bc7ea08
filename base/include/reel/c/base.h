/** @file
 *  Status codes and statistics, which the C and C++ interfaces share. */
#ifndef REEL_C_BASE_H
#define REEL_C_BASE_H

#include <stddef.h>
#include <stdint.h>

/* A DLL's functions need no dllimport, so a program is compiled in the same way for a static Reel
 * and for a shared one. */
#if defined(REEL_BUILDING_DLL)
#define REEL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define REEL_API __attribute__((visibility("default")))
#else
#define REEL_API
#endif

/** The statuses that the C functions return. Every status below zero is an error. */
enum {
  REEL_OK = 0,                      /**< The call succeeded. */
  REEL_ERROR_INVALID_ARGUMENT = -1, /**< A setting, size, framebuffer or pointer is bad. */

  /** The call is not possible now: for example, the recorder has stopped, or the context is not
   *  current. */
  REEL_ERROR_WRONG_STATE = -2,

  REEL_ERROR_UNSUPPORTED = -3, /**< The driver or FFmpeg lacks a feature that is needed. */
  REEL_ERROR_GL = -4,          /**< The driver failed, or the context or device was lost. */
  REEL_ERROR_ENCODER = -5,     /**< The encoder failed. */
  REEL_ERROR_IO = -6,          /**< A file cannot be created or written. */
  REEL_ERROR_SYSTEM = -7       /**< Memory or threads ran out, or a callback threw. */
};

/** The wall-clock time spent in one stage of the pipeline. */
typedef struct reel_stage_time {
  uint64_t count;      /**< How many times the stage has run. */
  uint64_t total_ns;   /**< The time of all runs together. */
  uint64_t longest_ns; /**< The time of the longest run. */
} reel_stage_time;

/** The statistics of a recording so far. Later versions add fields only at the end.
 *
 *  A frame slot is the place of one frame in the video: at 60 fps, there is one every 1/60 s. */
typedef struct reel_stats {
  uint64_t captured; /**< Frames that were read back from the GPU or taken from memory. */

  /** Calls with no frame due, because the program is faster than the video. */
  uint64_t skipped;

  /** Frames in the video, including repeats, or frames given to the callback. */
  uint64_t encoded;

  /** Frame slots that got no new frame, and so repeat the previous frame. */
  uint64_t repeated;

  /** Frame slots left empty, because the encoder had no time even for a repeat. */
  uint64_t gaps;

  /** Frames that were due but are not in the video. The `dropped_` fields that follow count these
   *  frames by cause. */
  uint64_t dropped;

  uint64_t dropped_gpu_busy;       /**< Earlier readbacks had not finished. */
  uint64_t dropped_converter_busy; /**< The converter or the callback held every buffer. */
  uint64_t dropped_encoder_busy;   /**< The encoder was behind. */
  uint64_t dropped_unreadable;     /**< The driver could not map or unmap the buffer. */
  uint64_t dropped_late;           /**< The frame came back after a newer frame was due. */
  uint64_t dropped_abandoned;      /**< The context went away, or the recording failed. */

  uint64_t bytes_read_back; /**< Bytes read back from the GPU. */
  uint64_t bytes_written;   /**< Bytes written to all outputs. */

  /** The current size of Reel's frame buffers, without the encoder's. */
  uint64_t buffer_bytes;

  uint64_t duration_ns; /**< The length of the video. */

  /** Time on the calling thread, in calls that had a frame due. With a software renderer, this can
   *  include the end of your program's own drawing. */
  reel_stage_time capture_time;

  reel_stage_time convert_time; /**< Time spent converting frames, or in the frame callback. */

  /** Time in calls to the encoder. The encoder's own threads are not counted. */
  reel_stage_time encode_time;

  reel_stage_time write_time; /**< Time spent writing to the outputs. */

  uint64_t lost_by_outputs; /**< Frames that a slow or disconnected output has left out. */

  /** Normally 1. It is n while overload makes Reel take only every nth frame. */
  uint64_t frame_stride;

  uint64_t audio_samples;         /**< Samples taken from all audio sources, counted per channel. */
  uint64_t dropped_audio_samples; /**< Samples pushed while the source's buffer was full. */
  uint64_t replay_bytes;          /**< The size of the packets in the replay buffer. */
  uint64_t replay_ns;             /**< The time that the replay buffer covers. */

  /** Captured frames that equalled the previous frame, and so were not converted. */
  uint64_t unchanged;
} reel_stats;

/** The states of an output, for reel_output_stats::state. */
enum {
  REEL_OUTPUT_STARTING,     /**< It is waiting for its first keyframe or its first connection. */
  REEL_OUTPUT_WRITING,      /**< It is writing or sending frames. */
  REEL_OUTPUT_RECONNECTING, /**< The stream is disconnected, and is trying to connect again. */
  REEL_OUTPUT_FINISHED,     /**< It has ended without an error. */
  REEL_OUTPUT_FAILED        /**< It has ended with an error. */
};

/** The statistics of one file or stream so far. Later versions add fields only at the end. */
typedef struct reel_output_stats {
  uint64_t state;         /**< One of the `REEL_OUTPUT_` values. */
  uint64_t bytes_written; /**< Bytes written or sent. */

  /** Frames left out because this output was slow or disconnected, or because its own encoder was
   *  slow. */
  uint64_t dropped_frames;

  uint64_t parts; /**< How many files were started, or how many connections were made. */
} reel_output_stats;

#endif
