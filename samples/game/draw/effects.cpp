#include "draw/effects.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "draw/models.hpp"

namespace game {
namespace {

void add_spot(Triangles& out, glm::vec3 centre, glm::vec3 u, glm::vec3 v, glm::vec4 colour) {
  add_quad(out, {centre - u - v, {-1, -1, 0}, colour}, {centre + u - v, {1, -1, 0}, colour},
           {centre + u + v, {1, 1, 0}, colour}, {centre - u + v, {-1, 1, 0}, colour});
}

void add_glow(Triangles& out, const SceneView& scene, glm::vec3 centre, float radius,
              glm::vec3 light) {
  const glm::mat3 camera = glm::transpose(glm::mat3(scene.view()));
  add_spot(out, centre, camera[0] * radius, camera[1] * radius, {light, 0});
}

void add_road_spot(Triangles& out, const SceneView& scene, double distance, float x,
                   glm::vec2 radii, glm::vec4 colour) {
  const glm::mat4 road = scene.place(distance, x, 0.06f);
  add_spot(out, road[3], road[0] * radii.x, road[2] * radii.y, colour);
}

void add_object_effects(Triangles& out, const State& state, const SceneView& scene) {
  for (const Object& object : state.objects) {
    const float strength =
        1 - glm::smoothstep(50.0f, 130.0f, float(object.distance - state.ship.distance));
    if (strength <= 0) break;
    if (object.kind == Object::Kind::gem) {
      add_road_spot(out, scene, object.distance - 0.4, object.x, {0.9f, 1.8f},
                    {gem_colour * 0.35f * strength, 0});
      add_glow(out, scene, scene.place(object)[3], 1.1f, gem_colour * 0.55f * strength);
    } else {
      add_road_spot(out, scene, object.distance - 1.6, object.x, {1.6f, 4.0f},
                    glm::vec4(danger_colour * 0.45f, 0.7f) * strength);
    }
  }
}

// A fading ribbon through the places where one point of the ship has been.
void add_trail(Triangles& out, const State& state, const SceneView& scene, glm::vec3 source,
               float width, float length, glm::vec3 light) {
  const auto edge = [&](const Ship& ship, float side) {
    const float left = std::max(0.0f, 1 - float(state.ship.distance - ship.distance) / length);
    const glm::vec4 point{source + glm::vec3(side * width * left, 0, 0), 1};
    return Vertex{scene.place(ship) * point, {side, 0, 0}, {light * left, 0}};
  };
  const Ship* newer = &state.ship;
  for (const Ship& older : state.wake) {
    if (state.ship.distance - newer->distance > length) break;
    add_quad(out, edge(older, -1), edge(older, 1), edge(*newer, 1), edge(*newer, -1));
    newer = &older;
  }
}

void add_ship_effects(Triangles& out, const State& state, const SceneView& scene) {
  const Ship& ship = state.ship;
  const float flicker = 1 + 0.08f * float(std::sin(state.time * 50));
  add_road_spot(out, scene, ship.distance - 0.2, ship.x, {1.7f, 2.0f}, {0, 0, 0, 0.85f});
  for (const float side : {-1.0f, 1.0f}) {
    const glm::vec3 mirror{side, 1, 1};
    const glm::vec3 flame = engine_nozzle * mirror + glm::vec3(0, 0, 0.15f);
    add_trail(out, state, scene, engine_nozzle * mirror, 0.26f, ship.speed * 0.06f,
              {0.35f, 0.8f, 1});
    add_trail(out, state, scene, wing_tip * mirror, 0.05f, ship.speed * 0.09f, {0.9f, 0.6f, 0.5f});
    add_glow(out, scene, scene.place(ship) * glm::vec4(flame, 1), 0.5f * flicker,
             {0.2f, 0.6f, 0.9f});
  }
}

struct Burst {
  int sparks;
  float seconds;
  float speed;
  float size;
  glm::vec3 light;
};

void add_burst(Triangles& out, const State& state, const SceneView& scene, const Event& event,
               const Burst& burst) {
  const auto age = float(state.time - event.time);
  const float left = 1 - age / burst.seconds;
  if (left <= 0) return;

  // Sparks keep most of the ship's speed, or they would be behind the camera at once.
  const double distance = std::lerp(event.ship.distance, state.ship.distance, 0.85) + 1.5;
  const glm::vec3 origin = scene.point(distance, event.ship.x, 1);
  add_glow(out, scene, origin, burst.size * 14, burst.light * std::pow(left, 5.0f) * 0.8f);

  Random random(std::uint64_t(event.object) * 8 + std::uint64_t(event.kind));
  const float travel = burst.speed * (1 - std::exp(-4 * age)) / 4;
  for (int spark = 0; spark < burst.sparks; ++spark) {
    const glm::vec3 heading{random.between(-1, 1), random.between(-0.2f, 1), random.between(-1, 1)};
    const glm::vec3 offset = glm::normalize(heading) * travel * random.between(0.3f, 1);
    const glm::vec3 light =
        (burst.light + random.between(0, 0.3f)) * 1.3f * left * std::min(age * 12, 1.0f);
    add_glow(out, scene, origin + offset - glm::vec3(0, 1.2f * age * age, 0),
             burst.size * (0.4f + left), light);
  }
}

}  // namespace

Triangles build_effects(const State& state, const SceneView& scene) {
  Triangles out;
  add_object_effects(out, state, scene);
  add_ship_effects(out, state, scene);
  for (const Event& event : state.recent_events) {
    if (event.kind == Event::Kind::pickup) {
      add_burst(out, state, scene, event, {18, 0.5f, 11, 0.1f, gem_colour});
    } else if (event.kind == Event::Kind::crash) {
      add_burst(out, state, scene, event, {160, 1.2f, 26, 0.12f, {1, 0.35f, 0.12f}});
    } else if (event.kind == Event::Kind::high_score) {
      add_burst(out, state, scene, event, {90, 1.4f, 34, 0.14f, neon_colour});
    }
  }
  return out;
}

}  // namespace game
