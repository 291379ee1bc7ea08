#pragma once

#include <vector>

#include "draw/gl_objects.hpp"
#include "draw/landscape.hpp"
#include "draw/scene_view.hpp"
#include "play/state.hpp"

namespace game {

/// Draws the scene, without the HUD. The picture depends only on the arguments.
class Renderer {
 public:
  Renderer();

  void draw(const State& state, const Target& target, ObjectId highlighted = 0);

  /// Draws each object's ID, and 0 elsewhere, to a target of unsigned integers.
  void draw_ids(const State& state, const Target& target) const;

 private:
  /// A lap's slices on the GPU.
  class Lap {
   public:
    explicit Lap(const Slices& slices) : mesh_(slices.triangles), starts_(slices.starts) {}

    /// Draws what can be seen from `distance` into the lap, with the program in use.
    void draw(const Program& program, double distance) const;

   private:
    Mesh mesh_;
    std::vector<int> starts_;
  };

  void draw_solids(const Program& program, const State& state, const SceneView& scene) const;
  void draw_road(const State& state, const SceneView& scene) const;
  void draw_sky(const SceneView& scene) const;
  void draw_effects(const State& state, const SceneView& scene);

  Program solid_program_, id_program_, road_program_, sky_program_, effect_program_;
  Mesh ship_, gem_, block_, screen_, effects_;
  Lap scenery_, road_;
};

}  // namespace game
