#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "capture/core/picture.hpp"
#include "encoder/convert/fixed_filter.hpp"

namespace reel {

/// How to blend the source's rows into one with 16-bit arithmetic, which needs no widening.
///
/// A tap gives the high half of `256 * sample * weight`, unsigned. The sum of each group's taps is
/// shifted right by `shift`, and added to `start`. That leaves the blended sample, with
/// `fraction_bits`, plus `headroom`.
struct RowBlend {
  static constexpr int fraction_bits = 7;
  static constexpr int headroom = 64 << fraction_bits;  // For the filter's ringing below black.

  struct Tap {
    const std::uint8_t* row;
    std::array<std::uint16_t, 2> weight;  // Twice, since a load can repeat 32 bits but not 16.
  };

  /// The first is added, and the second subtracted. The filter has about as many of each.
  using TapPair = std::array<Tap, 2>;

  /// Plans row `y` of the result, in the memory of the last plan.
  void plan(const Picture& from, const FixedFilter& down, int y);

  std::vector<TapPair> pairs;  // Rows of no weight are left out.
  std::vector<int> groups;     // How many pairs each has. With no shift, there is no need of any.
  int shift = 0;
  std::uint16_t start = 0;
};

}  // namespace reel
