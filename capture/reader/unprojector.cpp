#include "capture/reader/unprojector.hpp"

#include <glm/matrix.hpp>

#include <cmath>

#include "base/errors.hpp"

namespace reel {
namespace {

glm::dmat4 inverse_of(const Matrix4& values, const char* name) {
  glm::dmat4 matrix(0);
  for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = values[i];
  if (!std::isnormal(glm::determinant(matrix))) {
    refuse("the camera's {} matrix is not set, or has no inverse", name);
  }
  return glm::inverse(matrix);
}

}  // namespace

Unprojector::Unprojector(const Camera& camera, const Source& source)
    : clip_to_eye_(inverse_of(camera.projection, "projection")),
      eye_to_world_(inverse_of(camera.view, "view")),
      zero_to_one_(camera.zero_to_one),
      size_{source.width, source.height},
      y_points_down_((source.rows == RowOrder::top_down) != camera.upper_left) {}

DepthSample Unprojector::sample(int column, int row, float depth) const {
  const double downward = 2 * (row + 0.5) / size_.height - 1;
  const glm::dvec4 clip(2 * (column + 0.5) / size_.width - 1, y_points_down_ ? downward : -downward,
                        zero_to_one_ ? depth : 2.0 * depth - 1, 1);
  const glm::dvec4 eye = clip_to_eye_ * clip;
  const glm::dvec4 world = eye_to_world_ * eye;
  // A w of zero is a point at infinity, whose coordinates are infinite, or zero across the ray.
  const auto divided = [](double value, double w) {
    return value == 0 ? 0.0F : static_cast<float>(value / (w == 0 ? 0.0 : w));
  };
  // A perspective sees only what is ahead, along +z or -z. Any other view is taken to face -z.
  const bool perspective = clip_to_eye_[2][3] != 0;
  const float along_z = divided(eye.z, eye.w);
  return {
      .inside = true,
      .raw = depth,
      .linear = perspective ? std::abs(along_z) : -along_z,
      .world = {divided(world.x, world.w), divided(world.y, world.w), divided(world.z, world.w)}};
}

void Unprojector::unproject(const RawPixels& depths, Pixels& to) const {
  const bool linear = to.format == DataFormat::linear_depth;
  const int step = bytes_per_pixel(to.format);
  for (int y = 0; y < to.size.height; ++y) {
    std::uint8_t* out = &to.bytes[to.row_offset(y)];
    for (int x = 0; x < to.size.width; ++x, out += step) {
      const DepthSample point = sample(x, y, depths.first_at<float>(x, y));
      std::memcpy(out, linear ? &point.linear : point.world.data(), step);
    }
  }
}

}  // namespace reel
