#pragma once

#include <cstdint>
#include <vector>

#include "capture/core/scaling.hpp"

namespace reel {

/// A Filter in fixed point, with its taps in pairs of 16-bit weights.
struct FixedFilter {
  FixedFilter() = default;
  FixedFilter(const Filter& filter, bool from_even_pixels);

  static constexpr int fraction_bits = 14;
  int pairs = 0;           // As few as hold every weight. The rest are weights of zero.
  std::vector<int> first;  // It never falls. Weights of zero may lie past the input's end.
  std::vector<std::int16_t> weights;
};

}  // namespace reel
