#include "capture/core/guarded_copy.hpp"

#include <algorithm>
#include <cstring>

#ifdef _WIN32
#include <windows.h>
#elif defined(__linux__)
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace reel {
namespace {

/// Pieces of memory that are copied together. Adjacent ones are joined.
class Batch {
 public:
  bool add(const void* from, void* to, std::size_t bytes) {
    if ((from_.is_full() || to_.is_full()) && !run()) return false;
    from_.add(from, bytes);
    to_.add(to, bytes);
    bytes_ += bytes;
    return true;
  }

  bool run() {
    const bool whole = copy();
    from_.count = to_.count = bytes_ = 0;
    return whole;
  }

 private:
  struct Span {
    std::uint8_t* start;
    std::size_t bytes;
  };
  struct Spans {
    std::array<Span, 256> all;
    std::size_t count = 0;

    bool is_full() const { return count == all.size(); }
    void add(const void* start, std::size_t bytes) {
      if (count == 0 || all[count - 1].start + all[count - 1].bytes != start) {
        all[count++] = {static_cast<std::uint8_t*>(const_cast<void*>(start)), 0};
      }
      all[count - 1].bytes += bytes;
    }
  };

  bool copy() {
#ifdef __linux__
    // The mapping is the local side, since the remote one must be ordinary pages, which a driver's
    // are not. The C library's wrapper would have a sanitizer check the memory first.
    static_assert(sizeof(Span) == sizeof(iovec));
    const long copied = syscall(SYS_process_vm_writev, getpid(), from_.all.data(), from_.count,
                                to_.all.data(), to_.count, 0UL);
    // Any other error is a sandbox's refusal, and an unguarded recording is better than none.
    if (copied >= 0 || errno == EFAULT) return copied == static_cast<long>(bytes_);
#endif
    for (Span *from = from_.all.data(), *to = to_.all.data(); bytes_ > 0;) {
      const std::size_t bytes = std::min(from->bytes, to->bytes);
#ifdef _WIN32
      if (!ReadProcessMemory(GetCurrentProcess(), from->start, to->start, bytes, nullptr))
        return false;
#else
      std::memcpy(to->start, from->start, bytes);
#endif
      bytes_ -= bytes;
      for (Span** span : {&from, &to}) {
        **span = {(*span)->start + bytes, (*span)->bytes - bytes};
        if ((*span)->bytes == 0) ++*span;
      }
    }
    return true;
  }

  Spans from_;
  Spans to_;
  std::size_t bytes_ = 0;
};

}  // namespace

bool guarded_copy(const void* from, void* to, std::size_t bytes) {
  // Linux copies under 2 GiB in one call.
  constexpr std::size_t most = std::size_t{1} << 30;
  Batch batch;
  for (std::size_t done = 0; done < bytes; done += most) {
    batch.add(static_cast<const char*>(from) + done, static_cast<char*>(to) + done,
              std::min(most, bytes - done));
    if (!batch.run()) return false;
  }
  return true;
}

bool guarded_copy(const Picture& from, const Picture& to) {
  constexpr int most_rows = 2048;
  Batch batch;
  for (int plane = 0; plane < from.layout.plane_count(); ++plane) {
    const auto [bytes, rows] = from.layout.plane_extent(plane, from.size);
    for (int n = 0; n < rows; ++n) {
      // The kernel pins each piece of the destination, so that is the side to keep in order.
      const int y = to.planes[plane].stride < 0 ? rows - 1 - n : n;
      if (!batch.add(from.planes[plane].row(y), to.planes[plane].row(y), bytes)) return false;
      if ((n + 1 == rows || (n + 1) % most_rows == 0) && !batch.run()) return false;
    }
  }
  return true;
}

}  // namespace reel
