/** @file
 *  Adding audio to a recording.
 *
 *  `reel/reel.h` has the rules for errors and pointers. */
#ifndef REEL_C_AUDIO_H
#define REEL_C_AUDIO_H

#include <reel/c/recorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One source of audio, such as the game's mixer or a microphone. Free it with
 *  reel_audio_destroy(). */
typedef struct reel_audio reel_audio;

/** The type of an audio sample. */
enum {
  REEL_F32, /**< A 32-bit float. */
  REEL_S16, /**< A signed 16-bit integer. */
  REEL_S32  /**< A signed 32-bit integer. */
};

/** Describes an audio source. Every field after `channels` may be left at zero. */
typedef struct reel_audio_format {
  int32_t rate;      /**< Samples per second, from 1000 to 768000. */
  int32_t channels;  /**< From 1 to 8 channels, in the order that WAV and SDL use. */
  int32_t format;    /**< #REEL_F32, #REEL_S16 or #REEL_S32. */
  int32_t planar;    /**< Non-zero if each channel has its own array. */
  const char* track; /**< The track's name. Sources that name the same track are mixed. */

  /** The time from the push until the audio is heard. For a microphone, the delay is negative. */
  int64_t delay_ns;
} reel_audio_format;

/** Adds an audio source to the recording, and stores it in `*out`.
 *  Thread: as for the recorder's other functions.
 *  Fails if the format is bad, or if it names a new track after the first frame was recorded. */
REEL_API int32_t reel_add_audio(reel_recorder* recorder, const reel_audio_format* format,
                                reel_audio** out);

/** Copies `count` samples per channel into the recording. If the source is planar, `samples` points
 *  to an array with one pointer per channel. In real-time mode it takes no lock, allocates nothing
 *  and never waits. If `audio` is NULL, it does nothing.
 *  Thread: one at a time, such as the thread of your audio callback. */
REEL_API void reel_audio_push(reel_audio* audio, const void* samples, size_t count);

/** Sets the factor by which the source's samples are multiplied. The gain is 1 at first, and 0
 *  mutes the source. If `audio` is NULL, it does nothing.
 *  Thread: any. */
REEL_API void reel_audio_set_gain(reel_audio* audio, float gain);

/** Frees the source. Call it before or after you destroy the recorder or deck, but not during a
 *  push. `audio` may be NULL. */
REEL_API void reel_audio_destroy(reel_audio* audio);

#ifdef __cplusplus
}
#endif

#endif
