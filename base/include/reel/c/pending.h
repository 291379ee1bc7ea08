/** @file
 *  Waiting for work that runs in the background. */
#ifndef REEL_C_PENDING_H
#define REEL_C_PENDING_H

#include <reel/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A handle to background work, such as a screenshot. Free it with reel_pending_destroy(). */
typedef struct reel_pending reel_pending;

/** A status that is neither success nor an error. */
enum {
  REEL_NOT_READY = 1 /**< The work has not finished yet. */
};

/** Waits up to `timeout_ns` for the work to finish. A timeout of 0 only polls, and a negative
 *  timeout waits without limit.
 *  Returns #REEL_OK, #REEL_NOT_READY, or the error with which the work failed.
 *  Thread: any. */
REEL_API int32_t reel_pending_wait(reel_pending* pending, int64_t timeout_ns);

/** Frees the handle without waiting. The work continues. `pending` may be NULL. */
REEL_API void reel_pending_destroy(reel_pending* pending);

#ifdef __cplusplus
}
#endif

#endif
