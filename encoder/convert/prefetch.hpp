#pragma once

#include <hwy/cache_control.h>

#include <cstdint>
#include <cstdlib>

#include "capture/core/picture.hpp"

namespace reel {

inline constexpr std::size_t cache_line = 64;

/// It takes a number and not a pointer, since the bytes may lie outside any picture.
HWY_INLINE void prefetch(std::uintptr_t address, std::size_t bytes) {
  for (std::size_t line = 0; line < bytes; line += cache_line)
    hwy::Prefetch(reinterpret_cast<const char*>(address + line));
}

/// Fetches rows into the cache a little at a time, so that memory works while a kernel computes.
/// They come as one rising stream, which memory serves twice as fast as several.
class RowPrefetcher {
 public:
  /// Rows that are not in the picture do no harm.
  RowPrefetcher(const Picture& picture, int first_row, int end_row)
      : row_bytes_(std::size_t{1} * picture.layout.pixel_bytes() * picture.size.width),
        stride_(std::abs(picture.planes[0].stride)),
        row_(reinterpret_cast<std::uintptr_t>(picture.planes[0].top) +
             picture.planes[0].stride * (picture.planes[0].stride < 0 ? end_row - 1 : first_row)) {}

  HWY_INLINE void fetch(std::size_t bytes) {
    for (due_ += bytes; x_ < due_; x_ += cache_line) prefetch(row_ + x_, cache_line);
    if (HWY_LIKELY(due_ < row_bytes_)) return;
    row_ += stride_;
    due_ -= row_bytes_;
    x_ = 0;
  }

 private:
  std::size_t row_bytes_ = 0;
  std::size_t stride_ = 0;
  std::uintptr_t row_ = 0;
  std::size_t x_ = 0;
  std::size_t due_ = 0;
};

}  // namespace reel
