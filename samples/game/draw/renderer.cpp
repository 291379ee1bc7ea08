#include "draw/renderer.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <string>

#include "draw/effects.hpp"
#include "draw/models.hpp"
#include "draw/shaders.hpp"

namespace game {
namespace {

Program scene_program(const char* vertex, const char* fragment) {
  return {std::string(shaders::common) + vertex, std::string(shaders::common) + fragment};
}

void use_with_camera(const Program& program, const SceneView& scene) {
  program.use();
  program.set("view_projection", scene.projection() * scene.view());
  program.set("eye", scene.eye());
  program.set("view_distance", float(view_distance));
}

Triangles screen_triangle() {
  return {{{-1, -1, 0}, {}, {}}, {{3, -1, 0}, {}, {}}, {{-1, 3, 0}, {}, {}}};
}

}  // namespace

void Renderer::Lap::draw(const Program& program, double distance) const {
  const int first = int(std::floor(distance / slice_length)) - 2;
  const int last = first + int(view_distance) / slice_length + 3;
  for (int lap = -1; lap <= 1; ++lap) {
    const int from = std::clamp(first - lap * slices_per_lap, 0, slices_per_lap);
    const int to = std::clamp(last - lap * slices_per_lap, 0, slices_per_lap);
    if (from == to) continue;
    program.set("model", glm::translate(glm::mat4(1), {0, 0, -lap * lap_length}));
    mesh_.draw(starts_[from], starts_[to] - starts_[from]);
  }
}

Renderer::Renderer()
    : solid_program_(scene_program(shaders::solid_vertex, shaders::solid_fragment)),
      id_program_(scene_program(shaders::solid_vertex, shaders::id_fragment)),
      road_program_(scene_program(shaders::road_vertex, shaders::road_fragment)),
      sky_program_(scene_program(shaders::sky_vertex, shaders::sky_fragment)),
      effect_program_(scene_program(shaders::effect_vertex, shaders::effect_fragment)),
      ship_(ship_model()),
      gem_(gem_model()),
      block_(block_model()),
      screen_(screen_triangle()),
      scenery_(build_scenery()),
      road_(build_road()) {}

void Renderer::draw(const State& state, const Target& target, ObjectId highlighted) {
  const SceneView scene(state, target.aspect());
  target.bind();
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glEnable(GL_CULL_FACE);
  // Near to far, so that the costly road and sky are shaded only where they show.
  solid_program_.use();
  solid_program_.set("highlighted", highlighted);
  draw_solids(solid_program_, state, scene);
  draw_road(state, scene);
  draw_sky(scene);
  glDisable(GL_CULL_FACE);
  draw_effects(state, scene);
  glDisable(GL_DEPTH_TEST);
}

void Renderer::draw_ids(const State& state, const Target& target) const {
  const SceneView scene(state, target.aspect());
  const GLuint nothing[4] = {};
  target.bind();
  glClearBufferuiv(GL_COLOR, 0, nothing);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  draw_solids(id_program_, state, scene);
  road_.draw(id_program_, state.ship.distance - scene.lap_start());  // Its crests hide things.
  glDisable(GL_DEPTH_TEST);
}

void Renderer::draw_solids(const Program& program, const State& state,
                           const SceneView& scene) const {
  use_with_camera(program, scene);
  program.set("model", scene.place(state.ship));
  program.set("id", ship_id);
  ship_.draw();
  for (const Object& object : state.objects) {
    program.set("model", scene.place(object));
    program.set("id", object.id);
    (object.kind == Object::Kind::gem ? gem_ : block_).draw();
  }
  program.set("id", ObjectId{0});
  scenery_.draw(program, state.ship.distance - scene.lap_start());
}

void Renderer::draw_road(const State& state, const SceneView& scene) const {
  use_with_camera(road_program_, scene);
  road_program_.set("half_width", road_half_width);
  road_program_.set("lane_width", lane_width);
  road_.draw(road_program_, state.ship.distance - scene.lap_start());
}

void Renderer::draw_sky(const SceneView& scene) const {
  const glm::mat4 turn_only{glm::mat3(scene.view())};
  sky_program_.use();
  sky_program_.set("screen_to_ray", glm::inverse(scene.projection() * turn_only));
  screen_.draw();
}

void Renderer::draw_effects(const State& state, const SceneView& scene) {
  use_with_camera(effect_program_, scene);
  effects_.replace(build_effects(state, scene));
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  effects_.draw();
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
}

}  // namespace game
