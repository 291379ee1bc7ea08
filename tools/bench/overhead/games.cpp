#include "tools/bench/overhead/games.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/bench/measure.hpp"

namespace reel::bench {
namespace {

constexpr const char* triangle_shader = R"(
uniform vec2 place;
void main() {
  gl_Position = vec4(place + 0.004 * vec2(gl_VertexID == 1, gl_VertexID == 2), 0.0, 1.0);
}
)";

constexpr const char* flat_colour_shader = R"(
out vec4 pixel;
void main() { pixel = vec4(1.0, 0.8, 0.3, 1.0); }
)";

constexpr double nominal_fps = 120;

}  // namespace

double Game::play(int frames, const std::function<void()>& before_swap) {
  const Stopwatch watch;
  for (int frame = 0; frame < frames; ++frame) {
    draw(frame);
    if (before_swap) before_swap();
    swap();
  }
  glFinish();
  return frames / watch.seconds();
}

// As a swap chain does, lets the CPU run two frames ahead and no more. A new fence and a poll do
// not wait for NVIDIA's driver thread. They do wait for Mesa's, but so does a real swap.
void Game::swap() {
  const Fence oldest = std::exchange(in_flight_[0], std::exchange(in_flight_[1], insert_fence()));
  glFlush();
  if (oldest && !has_signalled(oldest)) glClientWaitSync(oldest.get(), 0, GL_TIMEOUT_IGNORED);
}

double Game::estimate_fps() {
  constexpr double enough_seconds = 0.1;
  // The first long run may be only a stall, as drivers allocate for each frame in flight.
  double fps = 0;
  for (int frames = 1, long_runs = 0; long_runs < 2;) {
    fps = play(frames);
    if (frames / fps >= enough_seconds) {
      ++long_runs;
    } else {
      frames *= 2;
    }
  }
  return fps;
}

GpuBoundGame::GpuBoundGame(Size size) : Game(size) {
  play(1);  // Drivers compile at the first draw.
  for (int step = 0; step < 4; ++step) {
    const int fitting = static_cast<int>(samples_ * estimate_fps() / nominal_fps);
    const int before = std::exchange(samples_, std::clamp(fitting, 1, 1024));
    if (samples_ == before) break;
  }
}

void GpuBoundGame::draw(int frame) { scene_.draw(canvas(), frame / nominal_fps, samples_); }

LightGame::LightGame(Size size) : Game(size), still_(size) {
  Scene().draw(still_, 0);
  LightGame::draw(0);
  glFinish();
}

void LightGame::draw(int frame) {
  canvas().bind();
  glBindFramebuffer(GL_READ_FRAMEBUFFER, still_.framebuffer());
  blit_moving_view(canvas().size(), frame / nominal_fps);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas().framebuffer());
}

CpuBoundGame::CpuBoundGame(Size size)
    : LightGame(size), program_(triangle_shader, flat_colour_shader) {
  play(1);
}

void CpuBoundGame::draw(int frame) {
  LightGame::draw(frame);
  program_.use();
  glBindVertexArray(no_vertices_);
  const auto turn = static_cast<float>(0.1 * frame / nominal_fps);
  for (int i = 0; i < draws; ++i) {
    // A spiral, with the golden angle from each triangle to the next.
    const float radius = std::sqrt(static_cast<float>(i) / draws);
    const float angle = 2.39996F * static_cast<float>(i) + turn;
    glUniform2f(place_uniform_, radius * std::cos(angle), radius * std::sin(angle));
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
}

}  // namespace reel::bench
