/** @file
 *  The deck: record, pause, replay and screenshot buttons for a game.
 *
 *  A deck owns a recorder, gives files dated names, and finishes them in the background. It reports
 *  each saved file and each error as a notice, which is a line of text for the player. Read the
 *  notices with reel_deck_next_notice().
 *
 *  Every function is safe to call with a NULL deck. If a function's comment names no failure, its
 *  status reports only a NULL argument, and other errors become notices. `reel/deck.hpp` gives more
 *  detail, and `reel/reel.h` has the rules for errors and pointers.
 *
 *  Thread: the one on which the deck's context is current. Only reel_deck_finish(),
 *  reel_deck_destroy() and a call that starts a recorder wait. */
#ifndef REEL_C_DECK_H
#define REEL_C_DECK_H

#include <reel/c/audio.h>
#include <reel/c/control.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A game's recording controls. Free the deck with reel_deck_destroy(). */
typedef struct reel_deck reel_deck;

/** Creates a deck, and stores it in `*out`. If `gl` is NULL, the deck uses the current context.
 *  `settings` is as for reel_start(), with three more keys. Their defaults are "folder=clips",
 *  "extension=mp4" and "silent-track=true", and reel::DeckOptions describes them.
 *  Fails if a setting is bad, or as reel_gl_create() does. */
REEL_API int32_t reel_deck_create(reel_gl* gl, const char* const* settings, reel_deck** out);

/** Finishes every file, and frees the deck. Call it while the context is current. */
REEL_API void reel_deck_destroy(reel_deck* deck);

/** Gives the deck the frame that you have just drawn. Call it for every frame, before the buffer
 *  swap, even while nothing is being recorded. Framebuffer 0 is the window.
 *  Fails as reel_capture() does. */
REEL_API int32_t reel_deck_capture(reel_deck* deck, uint32_t framebuffer, int32_t width,
                                   int32_t height);

/** Works as reel_deck_capture() does, for any rectangle of a framebuffer or a texture.
 *  Fails as reel_capture() does. */
REEL_API int32_t reel_deck_capture_source(reel_deck* deck, const reel_source* source);

/** Adds an audio source to the running recording and to all later recordings. You may call it at
 *  any time. Give `*out` to reel_audio_push(), and free it with reel_audio_destroy().
 *  Fails if the format is bad. */
REEL_API int32_t reel_deck_add_audio(reel_deck* deck, const reel_audio_format* format,
                                     reel_audio** out);

/** Starts recording to a file or a stream. If `output` is NULL, the file gets a dated name.
 *  Fails if the deck is already recording or is still stopping, or if the recording cannot
 *  start. */
REEL_API int32_t reel_deck_record(reel_deck* deck, const char* output);

/** Ends the recording, and finishes its file in the background. A replay buffer keeps running. */
REEL_API int32_t reel_deck_stop(reel_deck* deck);

/** Stops the recording if one is running. Otherwise it starts recording to a dated file. */
REEL_API int32_t reel_deck_toggle_recording(reel_deck* deck);

/** Pauses or resumes both the recording and the replay buffer. */
REEL_API int32_t reel_deck_toggle_pause(reel_deck* deck);

/** Starts a chapter named `title`, if a recording or a replay buffer is running. */
REEL_API int32_t reel_deck_mark(reel_deck* deck, const char* title);

/** Saves the whole replay buffer to a dated file. The deck needs the `replay` setting. */
REEL_API int32_t reel_deck_save_replay(reel_deck* deck);

/** Saves the replay buffer from `before_ns` before now until `after_ns` after now. The file's dated
 *  name starts with `prefix`. */
REEL_API int32_t reel_deck_save_replay_span(reel_deck* deck, int64_t before_ns, int64_t after_ns,
                                            const char* prefix);

/** Saves the next captured frame to a dated PNG file. */
REEL_API int32_t reel_deck_screenshot(reel_deck* deck);

/** Saves a clip of the replay buffer to a dated file, as reel_save_replay_clip() does. The outcome
 *  also becomes a notice. If `extension` is NULL, the deck's extension is used. `out` may be NULL.
 *  Fails as reel_save_replay_clip() does. */
REEL_API int32_t reel_deck_save_clip(reel_deck* deck, int64_t before_ns, int64_t after_ns,
                                     const char* extension, const char* const* settings,
                                     reel_pending** out);

/** Stops the recording and the replay buffer, and waits until every file is finished.
 *  Fails if one of the deck's recorders has failed. It returns the first such error. */
REEL_API int32_t reel_deck_finish(reel_deck* deck);

/** The kinds of notice that reel_deck_next_notice() returns. */
enum {
  REEL_NOTICE_NONE,   /**< There is no unread notice. */
  REEL_NOTICE_INFO,   /**< The notice reports a success, such as a saved file. */
  REEL_NOTICE_FAILURE /**< The notice reports an error. */
};

/** Removes the oldest unread notice, and stores its text in `*text`. Returns #REEL_NOTICE_INFO or
 *  #REEL_NOTICE_FAILURE, which are above zero, or #REEL_NOTICE_NONE if there is no notice. The text
 *  is valid until the next call of this function. The deck keeps the latest 64 unread notices. */
REEL_API int32_t reel_deck_next_notice(reel_deck* deck, const char** text);

/** The flags that reel_deck_state() returns. */
enum {
  REEL_DECK_RECORDING = 1,  /**< A file or a stream is being recorded. */
  REEL_DECK_STOPPING = 2,   /**< The recorder is stopping, and no recording can start yet. */
  REEL_DECK_PAUSED = 4,     /**< The recording and the replay buffer are paused. */
  REEL_DECK_HAS_REPLAY = 8, /**< A replay buffer is running. */
  REEL_DECK_SAVING = 16     /**< At least one file is being finished. */
};

/** Returns the `REEL_DECK_` flags that are true now. If `deck` is NULL, it returns 0. */
REEL_API uint32_t reel_deck_state(const reel_deck* deck);

/** Returns the latest recording's path, or its URL without secrets. The string is valid until the
 *  next recording starts or the deck is destroyed. */
REEL_API const char* reel_deck_name(const reel_deck* deck);

/** Copies the latest recorder's statistics to `*out`. Pass `sizeof(reel_stats)` as `size`. */
REEL_API int32_t reel_deck_get_stats(const reel_deck* deck, reel_stats* out, size_t size);

/** Stores in `*out` a new handle to the running recording's file or stream. Free the handle with
 *  reel_output_destroy().
 *  Fails if the deck is not recording. */
REEL_API int32_t reel_deck_output(const reel_deck* deck, reel_output** out);

/** Lends you the deck's recorder, for example to set an overlay. `*out` is valid until the next
 *  call on the deck. Do not stop the recorder. You need not free it, and reel_destroy() ignores it.
 *  Fails if neither a recording nor a replay buffer is running. */
REEL_API int32_t reel_deck_recorder(reel_deck* deck, reel_recorder** out);

#ifdef __cplusplus
}
#endif

#endif
