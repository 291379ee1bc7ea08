#pragma once

#include "capture/gl/readback_ring.hpp"
#include "capture/gl/shader_set.hpp"

namespace reel {

/// Where a picture's planes lie in the bytes of one readback.
struct PlaneMap {
  PixelLayout layout{};
  Size size{};
  std::array<std::ptrdiff_t, 4> offsets{};
  std::ptrdiff_t stride = 0;

  Picture over(std::uint8_t* bytes) const;
};

/// A picture on its way into a slot of a ring.
struct SubmittedPicture {
  int slot = 0;
  PlaneMap planes{};
  std::ptrdiff_t bytes = 0;
};

/// Runs the shader that makes YUV planes. A compute shader writes them straight into the ring's
/// buffer. A fragment shader draws them, four bytes to a texel, for one small readback.
class GpuConverter {
 public:
  /// Whether the planes of such a video are within the context's limits.
  static bool can_write(const GlFeatures& features, PixelLayout layout, Size size, bool compute);

  /// The shader's inputs must be bound. The picture is the parameters' area.
  SubmittedPicture convert(StateGuard& guard, ShaderSet& shaders, const ShaderKind& kind,
                           ShaderParameters parameters, ReadbackRing& ring);

 private:
  RenderTarget drawn_planes_;
};

}  // namespace reel
