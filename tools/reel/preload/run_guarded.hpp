#pragma once

#include <pthread.h>

#include <cerrno>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace reel::preload {

/// Runs the shim's code on one of the program's threads, which sees no error and no cancellation.
template <class Work>
void run_guarded(Work&& work) noexcept {
  const int programs_errno = errno;
  int cancel_state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  const Status status = attempt(work);
  if (!status) log(LogLevel::warning, "{}", status.error().message);
  pthread_setcancelstate(cancel_state, nullptr);
  errno = programs_errno;
}

}  // namespace reel::preload
