#include "encoder/convert/change_detector.hpp"

#include <xxhash.h>
// Where the library has it, this makes the same calls use the widest vectors.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

#include <utility>

namespace reel {
namespace {

std::uint64_t hash_of(const Picture& picture, int row_step) {
  std::array<std::uint64_t, 2> so_far_and_row{};
  for (int index = 0; index < picture.layout.plane_count(); ++index) {
    const Size extent = picture.layout.plane_extent(index, picture.size);
    const Plane& plane = picture.planes[index];
    // Memory is read fastest in rising order. The order is hashed too, as the rows' own order.
    const bool flipped = plane.stride < 0;
    so_far_and_row[0] += flipped;
    for (int n = 0; n < extent.height; n += row_step) {
      so_far_and_row[1] = XXH3_64bits(plane.row(flipped ? extent.height - 1 - n : n), extent.width);
      so_far_and_row[0] = XXH3_64bits(so_far_and_row.data(), sizeof so_far_and_row);
    }
  }
  return so_far_and_row[0];
}

}  // namespace

bool ChangeDetector::is_same_as_last(const Picture& picture) {
  constexpr int sample_step = 61;
  const bool same_shape =
      std::pair(std::exchange(layout_, picture.layout), std::exchange(size_, picture.size)) ==
      std::pair(picture.layout, picture.size);
  if (!exact_) {
    const std::uint64_t some = hash_of(picture, sample_step);
    if (std::exchange(sampled_hash_, some) != some) {
      full_hash_.reset();
      return false;
    }
  }
  const std::uint64_t all = hash_of(picture, 1);
  return std::exchange(full_hash_, all) == all && same_shape;
}

}  // namespace reel
