#include "encoder/convert/fixed_filter.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace reel {
namespace {

// Rounding the running total keeps each sum at exactly one, so flat colours stay as they are.
std::vector<std::int16_t> rounded_weights(const Filter& filter) {
  std::vector<std::int16_t> weights;
  weights.reserve(filter.weights.size());
  for (auto exact = filter.weights.begin(); exact != filter.weights.end();) {
    double total = 0;
    long given = 0;
    for (int tap = 0; tap < filter.taps; ++tap) {
      total += *exact++;
      const long due = std::lround(total * (1 << FixedFilter::fraction_bits));
      weights.push_back(static_cast<std::int16_t>(due - given));
      given = due;
    }
  }
  return weights;
}

}  // namespace

FixedFilter::FixedFilter(const Filter& filter, bool from_even_pixels) : first(filter.first.size()) {
  const std::vector<std::int16_t> rounded = rounded_weights(filter);
  const auto weight_of = [&](std::size_t output, int input) -> std::int16_t {
    const int tap = input - filter.first[output];
    return tap >= 0 && tap < filter.taps ? rounded[output * filter.taps + tap] : std::int16_t{0};
  };
  int next_first = INT_MAX;
  for (std::size_t i = first.size(); i-- > 0;) {
    int start = filter.first[i];
    int last = start + filter.taps - 1;
    while (start < last && weight_of(i, start) == 0) ++start;
    while (start < last && weight_of(i, last) == 0) --last;
    first[i] = next_first = std::min(next_first, from_even_pixels ? start / 2 * 2 : start);
    pairs = std::max(pairs, (last - first[i]) / 2 + 1);
  }
  weights.reserve(first.size() * 2 * pairs);
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (int tap = 0; tap < 2 * pairs; ++tap) weights.push_back(weight_of(i, first[i] + tap));
  }
}

}  // namespace reel
