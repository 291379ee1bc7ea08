#pragma once

#include <array>
#include <vector>

#include "capture/core/exposure.hpp"

namespace reel {

/// Motion blur, supersampling and the overlay, for frames that come from memory.
class CpuDarkroom {
 public:
  explicit CpuDarkroom(const Exposure& exposure) : exposure_(exposure) {}

  void expose(const Picture& capture, const SubFrame& sub_frame);

  /// Closes the open frame. The picture is linear light, and is valid until the next call.
  Picture develop();

  void discard() { tally_ = {}; }
  const Tally& tally() const { return tally_; }

 private:
  using Light = std::array<float, 4>;  // Premultiplied.

  void lay_overlay();

  const Exposure& exposure_;
  Tally tally_;
  std::vector<Light> sum_;
  std::vector<Light> row_;
};

/// Writes linear light as sRGB bytes, from the top left corner of `to`, which is RGBA or BGRA.
void encode_srgb(const Picture& light, const Picture& to, bool premultiplied);

}  // namespace reel
