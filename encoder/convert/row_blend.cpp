#include "encoder/convert/row_blend.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

namespace reel {
namespace {

constexpr int weight_shift = 8 + RowBlend::fraction_bits - FixedFilter::fraction_bits;

// Weights of either sign may add up to this in a group, whose sum must fit 16 signed bits.
constexpr int most_in_group = 0x7FFF;

// Each product loses up to one unit. Many taps have small weights, which are raised to lose less.
int shift_for(std::span<const std::int16_t> weights) {
  int shift = 0;
  while (shift < 5 && weights.size() >> shift > 16) ++shift;
  while (shift > 0 && std::ranges::max(weights) << (weight_shift + shift) > most_in_group) --shift;
  return shift;
}

}  // namespace

void RowBlend::plan(const Picture& from, const FixedFilter& down, int y) {
  const std::size_t taps = std::size_t{2} * down.pairs;
  const auto weights = std::span(down.weights).subspan(y * taps, taps);
  shift = shift_for(weights);

  pairs.clear();
  const Tap unused{from.planes[0].row(down.first[y]), {}};
  std::array<int, 2> counts{};
  for (int tap = 0; tap < std::ssize(weights); ++tap) {
    if (weights[tap] == 0) continue;
    const int side = weights[tap] < 0 ? 1 : 0;
    if (counts[side] == std::ssize(pairs)) pairs.push_back({unused, unused});
    const auto weight =
        static_cast<std::uint16_t>(std::abs(weights[tap]) << (weight_shift + shift));
    pairs[counts[side]++][side] = {from.planes[0].row(down.first[y] + tap), {weight, weight}};
  }

  groups.clear();
  for (int i = 0, room = 0; shift > 0 && i < std::ssize(pairs); ++i) {
    const int weight = std::max(pairs[i][0].weight[0], pairs[i][1].weight[0]);
    if (weight > room) {
      groups.push_back(0);
      room = most_in_group;
    }
    ++groups.back();
    room -= weight;
  }

  // Products and shifts round down, so what they lose on average is given beforehand.
  const auto halves_lost = counts[0] - counts[1] + std::ssize(groups) * ((1 << shift) - 1);
  start = static_cast<std::uint16_t>(headroom + halves_lost / (2 << shift));
}

}  // namespace reel
