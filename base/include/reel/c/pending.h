/* Work that goes on in the background. */
#ifndef REEL_C_PENDING_H
#define REEL_C_PENDING_H

#include <reel/c/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct reel_pending reel_pending;

enum { REEL_NOT_READY = 1 };

/** Gives REEL_NOT_READY, REEL_OK, or the error with which the work failed. A `timeout_ns` of 0
 *  only polls, and one below 0 waits for as long as it takes. Thread: any. */
REEL_API int32_t reel_pending_wait(reel_pending* pending, int64_t timeout_ns);

/** Never waits, and the work goes on. Accepts NULL. */
REEL_API void reel_pending_destroy(reel_pending* pending);

#ifdef __cplusplus
}
#endif

#endif
