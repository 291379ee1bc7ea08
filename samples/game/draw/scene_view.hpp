// From places on the road to places in the world, where y is up and the road runs towards -z.
#pragma once

#include <glm/mat4x4.hpp>

#include "play/state.hpp"

namespace game {

/// The road and its scenery repeat after this many metres.
inline constexpr double lap_length = 720;

inline constexpr float hover_height = 0.8f;

/// A point `x` across the road and `height` above it, `distance` after the start of a lap.
glm::vec3 road_point(double distance, float x = 0, float height = 0);

/// The world and the camera for one picture. The origin is the start of the ship's lap, so that
/// floats stay precise however long the game runs.
class SceneView {
 public:
  SceneView(const State& state, float aspect);

  glm::vec3 point(double distance, float x, float height) const;

  /// Puts a model at a point, facing along the road.
  glm::mat4 place(double distance, float x, float height) const;
  glm::mat4 place(const Ship& ship) const;
  glm::mat4 place(const Object& object) const;

  double lap_start() const { return lap_start_; }
  const glm::vec3& eye() const { return eye_; }
  const glm::mat4& view() const { return view_; }
  const glm::mat4& projection() const { return projection_; }

 private:
  double time_;
  double lap_start_;
  glm::vec3 eye_;
  glm::mat4 view_;
  glm::mat4 projection_;
};

}  // namespace game
