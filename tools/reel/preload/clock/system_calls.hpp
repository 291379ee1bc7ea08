// What both a function of the C library and `syscall` stand for.
#pragma once

#include <cerrno>
#include <cstddef>
#include <ctime>

namespace reel::preload::timing {

/// As clock_nanosleep.
int sleep_on(clockid_t clock, int flags, const timespec* time, timespec* left);

/// The next bytes of this thread's seeded stream.
void fill_with_random(void* bytes, std::size_t count);

/// From an error number to the way in which most system calls fail.
inline int in_errno(int error) {
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

}  // namespace reel::preload::timing
