#pragma once

#include <reel/gl.hpp>
#include <reel/picking.hpp>

#include <glm/mat4x4.hpp>

#include "capture/image/unpack.hpp"

namespace reel {

/// Turns depth buffer values back into eye-space depth and world positions.
class Unprojector {
 public:
  /// The source's rectangle is taken to be the viewport. Throws if a matrix has no inverse.
  Unprojector(const Camera& camera, const Source& source);

  /// For a pixel counted from the picture's top left.
  DepthSample sample(int column, int row, float depth) const;

  /// Fills `to`, which is linear_depth or world_position.
  void unproject(const RawPixels& depths, Pixels& to) const;

 private:
  glm::dmat4 clip_to_eye_;
  glm::dmat4 eye_to_world_;
  bool zero_to_one_;
  Size size_;
  bool y_points_down_;  // That of clip space, in the picture.
};

}  // namespace reel
