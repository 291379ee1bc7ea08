#include "capture/core/scale_floats.hpp"

#include <algorithm>
#include <cstring>

namespace reel {

// The inner loops run along whole rows or whole pixels, which compilers turn into vector code.
void scale_floats_rows(const Picture& from, const Picture& to, const Filter& across,
                       const Filter& down, int first_row, int end_row) {
  std::vector<float> blend(std::size_t{4} * from.size.width);
  for (std::size_t y = first_row; static_cast<int>(y) < end_row; ++y) {
    std::ranges::fill(blend, 0.0F);
    for (int tap = 0; tap < down.taps; ++tap) {
      const auto* row = reinterpret_cast<const float*>(from.planes[0].row(down.first[y] + tap));
      const float weight = down.weights[y * down.taps + tap];
      for (std::size_t i = 0; i < blend.size(); ++i) blend[i] += weight * row[i];
    }
    std::uint8_t* out = to.planes[0].row(static_cast<int>(y) - first_row);
    for (std::size_t x = 0; x < across.first.size(); ++x) {
      std::array<float, 4> sum{};
      const float* pixel = &blend[std::size_t{4} * across.first[x]];
      for (int tap = 0; tap < across.taps; ++tap, pixel += 4) {
        for (int i = 0; i < 4; ++i) sum[i] += across.weights[x * across.taps + tap] * pixel[i];
      }
      // The filter rings beside a highlight, and no light is less than none.
      for (float& value : sum) value = std::max(value, 0.0F);
      std::memcpy(out + sizeof sum * x, sum.data(), sizeof sum);
    }
  }
}

}  // namespace reel
