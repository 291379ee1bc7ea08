#include "tools/bench/scene.hpp"

#include <cmath>
#include <stdexcept>

namespace reel::bench {
namespace {

constexpr const char* whole_screen_shader = R"(
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";

constexpr const char* courtyard_shader = R"(
uniform vec2 size;
uniform float time;
uniform int samples;
out vec4 pixel;
const vec3 sun = vec3(0.48, 0.6, -0.64);
const vec3 haze = vec3(0.75, 0.82, 0.9);

float hash(vec2 cell) {
  uvec2 n = uvec2(ivec2(cell) + 65536) * uvec2(2654435761u, 2246822519u);
  return float(((n.x ^ n.y) * 3266489917u) >> 8) / 16777216.0;
}

float noise(vec2 p) {
  vec2 cell = floor(p), f = smoothstep(0.0, 1.0, p - cell);
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), f.x),
             mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), f.x), f.y);
}

// Octaves finer than a pixel fade out, as they do in a mipmapped texture.
float grain(vec2 p, float footprint) {
  float sum = 0.0;
  for (float scale = 1.0; scale < 100.0; scale *= 4.0) {
    sum += (noise(p * scale) - 0.5) * clamp(1.5 - 2.0 * footprint * scale, 0.0, 1.0);
  }
  return sum;
}

vec3 masonry(vec2 p, vec3 tint, float footprint) {
  vec2 brick = p * vec2(1.5, 3.0);
  brick.x += 0.5 * floor(brick.y);
  vec2 edge = abs(fract(brick) - 0.5);
  float mortar = smoothstep(0.45 - 3.0 * footprint, 0.46 + 3.0 * footprint, max(edge.x, edge.y));
  vec3 near = mix(tint * (0.7 + 0.6 * hash(floor(brick))), vec3(0.2), mortar);
  return mix(near, tint * 0.8, min(footprint * 4.0, 1.0)) * (1.0 + 0.4 * grain(p, footprint));
}

vec3 trace(vec3 eye, vec3 ray) {
  float reach = ray.y < 0.0 ? -eye.y / ray.y : 1e4;
  vec3 normal = vec3(0, 1, 0), tint = vec3(0.45, 0.5, 0.33), origin = vec3(0);
  for (int i = 0; i < 12; ++i) {
    float n = float(i);
    bool tower = i < 8;
    vec3 extent = tower ? vec3(1.6, 2.0 + 3.0 * fract(n * 0.62), 1.6) : vec3(0.5);
    vec3 centre = tower ? vec3(i % 2 == 0 ? -5 : 5, extent.y, 6.0 + 2.5 * n)
                        : vec3(2.5 * sin(time + n * 2.0), 1.4 + sin(time * 3.0 + n), 2.0 * n - 10.0);
    vec3 middle = (centre - eye) / ray, span = extent / abs(ray);
    vec3 enter = middle - span, leave = middle + span;
    float hit = max(enter.x, max(enter.y, enter.z));
    if (hit > 0.0 && hit < min(reach, min(leave.x, min(leave.y, leave.z)))) {
      reach = hit;
      normal = -sign(ray) * step(hit, enter);
      tint = tower ? vec3(0.75, 0.45, 0.33) : 0.55 + 0.4 * cos(n * 1.7 + vec3(0, 2, 4));
      origin = centre;
    }
  }
  if (reach >= 1e4) {
    float cloud = grain(ray.xz / (ray.y + 0.2) + time * 0.05, 0.04);
    return mix(mix(haze, vec3(0.2, 0.42, 0.85), sqrt(abs(ray.y))), vec3(1), max(cloud, 0.0));
  }
  vec3 at = eye + ray * reach - origin;
  vec2 surface = normal.y != 0.0 ? at.xz : normal.x != 0.0 ? at.zy : at.xy;
  float footprint = reach / size.y / sqrt(max(abs(dot(ray, normal)), 0.01));
  vec3 lit = masonry(surface, tint, footprint) * (0.55 + 0.6 * max(dot(normal, sun), 0.0));
  return mix(haze, lit, exp(-0.01 * reach));
}

void main() {
  vec3 eye = vec3(sin(time * 0.7), 1.7, 3.0 * sin(time));
  float yaw = 0.3 * sin(time * 0.9);
  vec3 sum = vec3(0);
  for (int i = 0; i < samples; ++i) {
    vec2 p = (gl_FragCoord.xy + fract(float(i) * vec2(0.755, 0.57)) - 0.5 * size) / size.y;
    vec3 ray = normalize(vec3(p.x, p.y - 0.1, 0.9));
    ray.xz *= mat2(cos(yaw), sin(yaw), -sin(yaw), cos(yaw));
    sum += trace(eye, ray);
  }
  pixel = vec4(sum / float(samples), 1);
  vec2 hud = gl_FragCoord.xy / size.y;
  if (all(lessThan(abs(hud - vec2(0.25, 0.06)), vec2(0.2, 0.02)))) {
    pixel.rgb = fract(hud.x * 25.0) < 0.8 ? vec3(0.9, 0.15, 0.1) : vec3(0.05);
  }
}
)";

}  // namespace

Canvas::Canvas(Size size, GLenum format) : size_(size) {
  glBindRenderbuffer(GL_RENDERBUFFER, colour_);
  glRenderbufferStorage(GL_RENDERBUFFER, format, size.width, size.height);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour_);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error("the renderer cannot make a framebuffer of this size");
  }
}

void Canvas::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, size_.width, size_.height);
}

Scene::Scene() : program_(whole_screen_shader, courtyard_shader) {}

void Scene::draw(const Canvas& canvas, double seconds, int samples) const {
  const auto [width, height] = canvas.size();
  canvas.bind();
  program_.use();
  glUniform2f(size_uniform_, static_cast<float>(width), static_cast<float>(height));
  glUniform1f(time_uniform_, static_cast<float>(seconds));
  glUniform1i(samples_uniform_, samples);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void blit_moving_view(Size size, double seconds) {
  const double zoom = 0.8 + 0.1 * std::sin(seconds * 1.3);
  const auto edge = [&](int side, double phase, double far) {
    return static_cast<int>(side * (0.05 + 0.05 * std::sin(seconds * 2 + phase) + far * zoom));
  };
  glBlitFramebuffer(edge(size.width, 0, 0), edge(size.height, 1, 0), edge(size.width, 0, 1),
                    edge(size.height, 1, 1), 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                    GL_LINEAR);
}

}  // namespace reel::bench
