#pragma once

#include <array>
#include <vector>

#include "capture/core/blending.hpp"

namespace reel {

/// Motion blur, supersampling and the overlay, for frames that come from memory.
class CpuFrameAccumulator {
 public:
  explicit CpuFrameAccumulator(const Blending& blending) : blending_(blending) {}

  void accumulate(const Picture& capture, const SubFrame& sub_frame);

  /// Closes the open frame. The picture is linear light, and is valid until the next call.
  Picture finish();

 private:
  using Light = std::array<float, 4>;  // Premultiplied.

  void lay_overlay();

  const Blending& blending_;
  SumWeight sum_weight_;
  std::vector<Light> sum_;
  std::vector<Light> row_;
};

/// Writes linear light as sRGB bytes, from the top left corner of `to`, which is RGBA or BGRA.
void encode_srgb(const Picture& light, const Picture& to, bool premultiplied);

}  // namespace reel
