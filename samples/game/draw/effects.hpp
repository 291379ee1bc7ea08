#pragma once

#include "draw/geometry.hpp"
#include "draw/scene_view.hpp"

namespace game {

/// Shadows, glows, trails and sparks, as soft spots. They keep no state of their own, so any
/// moment can be drawn in any order. `detail.xy` runs from -1 to 1 across a spot, and `colour` is
/// premultiplied: alpha darkens what is behind, and red, green and blue add light.
Triangles build_effects(const State& state, const SceneView& scene);

}  // namespace game
