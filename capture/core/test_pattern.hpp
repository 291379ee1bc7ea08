#pragma once

#include <vector>

#include "capture/core/colour.hpp"
#include "capture/core/cpu_frame_accumulator.hpp"

namespace reel {

/// A small frame to try shaders on, and what the CPU makes of it. Its colours change gently, so
/// that it comes out alike whether it is scaled as light or as sRGB.
class TestPattern {
 public:
  /// Converts rows of linear light to YUV.
  using CpuKernel = void (*)(const Picture& from, const Picture& to, const Colour& colour,
                             int first_row, int end_row);

  /// Wider than one work group, and no multiple of a block.
  static constexpr Size frame_size{140, 20};
  static constexpr Size scaled_size{105, 15};

  TestPattern(const Blending::Options& options, bool has_overlay);

  const Blending& blending() const { return blending_; }
  int capture_count() const { return blending_.options().sub_frames > 1 ? 2 : 1; }

  /// RGBA bytes with no padding, bottom row first. Valid until the next call.
  Picture capture(int index);

  /// Whether `result` is what the CPU makes of the captures, in that layout, scaled or not.
  bool matches(const Picture& result, bool is_scaled, const Colour& colour, CpuKernel to_yuv);

 private:
  Blending blending_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace reel
