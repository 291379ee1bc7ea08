// One lap of scenery, in slices across the road, so that only what is in view need be drawn.
#pragma once

#include <vector>

#include "draw/geometry.hpp"
#include "draw/scene_view.hpp"

namespace game {

inline constexpr int slice_length = 6;
inline constexpr int slices_per_lap = int(lap_length) / slice_length;

struct Slices {
  Triangles triangles;
  std::vector<int> starts;  ///< Each slice's first vertex, and then the end.
};

/// Hills, trees and gates, as solids.
Slices build_scenery();

/// The surface. A vertex's `detail` is its place across and along the road.
Slices build_road();

}  // namespace game
