#include "draw/scene_view.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include <cmath>
#include <numbers>

namespace game {

glm::vec3 road_point(double distance, float x, float height) {
  const double turn = 2 * std::numbers::pi * distance / lap_length;
  return {x + 11 * std::sin(2 * turn + 1) + 3.5 * std::sin(5 * turn),
          height + 2.2 * std::cos(3 * turn), -distance};
}

SceneView::SceneView(const State& state, float aspect)
    : time_(state.time), lap_start_(std::floor(state.ship.distance / lap_length) * lap_length) {
  const Ship& ship = state.ship;
  const float since_crash = state.seconds_since(Event::Kind::crash);
  const float shake = 0.3f * std::exp(-5 * since_crash) * std::sin(45 * since_crash);
  const float roll = (ship.x - ship.lagged_x) * 0.025f + shake * 0.15f;

  eye_ = point(ship.distance - 7, ship.lagged_x * 0.8f + shake, 3.5f);
  view_ = glm::lookAt(eye_, point(ship.distance + 14, ship.lagged_x * 0.6f, 1.7f), {roll, 1, 0});
  // A wider view makes speed felt.
  projection_ = glm::perspective(glm::radians(46 + ship.speed * 0.3f), aspect, 0.5f, 500.0f);
}

glm::vec3 SceneView::point(double distance, float x, float height) const {
  return road_point(distance - lap_start_, x, height);
}

glm::mat4 SceneView::place(double distance, float x, float height) const {
  const glm::vec3 back = glm::normalize(point(distance - 1, 0, 0) - point(distance + 1, 0, 0));
  const glm::vec3 right = glm::normalize(glm::cross({0, 1, 0}, back));
  return {{right, 0}, {glm::cross(back, right), 0}, {back, 0}, {point(distance, x, height), 1}};
}

glm::mat4 SceneView::place(const Ship& ship) const {
  const float bob = 0.05f * float(std::sin(ship.distance * 0.12));
  const glm::mat4 level = place(ship.distance, ship.x, hover_height + bob);
  return glm::rotate(glm::rotate(level, -ship.drift * 0.018f, {0, 1, 0}), -ship.drift * 0.04f,
                     {0, 0, 1});
}

glm::mat4 SceneView::place(const Object& object) const {
  if (object.kind == Object::Kind::block) return place(object.distance, object.x, 0);
  const auto phase = float(std::fmod(time_ * 3 + object.id, 2 * std::numbers::pi));
  return glm::rotate(place(object.distance, object.x, 1 + 0.12f * std::sin(phase)), phase,
                     {0, 1, 0});
}

}  // namespace game
