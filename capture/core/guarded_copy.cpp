#include "capture/core/guarded_copy.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/system.hpp"

namespace reel {

bool guarded_copy(const void* from, void* to, std::size_t bytes) {
  const os::MemorySpan source{const_cast<void*>(from), bytes};
  const os::MemorySpan target{to, bytes};
  return os::copy_unless_unmapped({&source, 1}, {&target, 1});
}

bool guarded_copy(const Picture& from, const Picture& to) {
  constexpr int rows_in_call = 256;
  for (int plane = 0; plane < from.layout.plane_count(); ++plane) {
    const auto [width, rows] = from.layout.plane_extent(plane, from.size);
    const Plane& source = from.planes[plane];
    const Plane& target = to.planes[plane];
    const auto bytes = static_cast<std::size_t>(width);
    // The kernel pins each span anew, so adjacent rows make one.
    const bool is_contiguous = source.stride == target.stride && std::abs(source.stride) == width;
    for (int first = 0; first < rows; first += rows_in_call) {
      const std::size_t count = std::min(rows_in_call, rows - first);
      const std::size_t spans = is_contiguous ? 1 : count;
      const int start =
          is_contiguous && source.stride < 0 ? first + static_cast<int>(count) - 1 : first;
      std::array<os::MemorySpan, rows_in_call> sources, targets;
      for (std::size_t i = 0; i < spans; ++i) {
        sources[i] = {source.row(start + static_cast<int>(i)), bytes * count / spans};
        targets[i] = {target.row(start + static_cast<int>(i)), bytes * count / spans};
      }
      if (!os::copy_unless_unmapped({sources.data(), spans}, {targets.data(), spans})) return false;
    }
  }
  return true;
}

}  // namespace reel
