#include "capture/c_api/c_conversions.hpp"

using namespace reel::c_api;

int32_t reel_pending_wait(reel_pending* pending, int64_t timeout_ns) {
  if (pending != nullptr && timeout_ns >= 0 && !pending->pending.wait(reel::Time(timeout_ns))) {
    return REEL_NOT_READY;
  }
  return call([&] { return required(pending, "the pending work")->pending.result(); });
}

void reel_pending_destroy(reel_pending* pending) { delete pending; }
