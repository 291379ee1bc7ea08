// Games with no window, which differ in what limits their frame rate.
#pragma once

#include <array>
#include <functional>

#include "tools/bench/fence.hpp"
#include "tools/bench/scene.hpp"

namespace reel::bench {

/// Each has drawn a frame when it is constructed, so its own shaders are compiled.
class Game {
 public:
  explicit Game(Size size) : canvas_(size) {}
  virtual ~Game() = default;

  const Canvas& canvas() const { return canvas_; }

  /// Draws into the canvas, and leaves it bound.
  virtual void draw(int frame) = 0;

  /// Plays with no vertical sync, and gives the frame rate. Every run draws the same frames.
  /// `before_swap` is called for each, and the time runs until the GPU has finished the last.
  double play(int frames, const std::function<void()>& before_swap = nullptr);

  /// The frame rate with nothing recording, from a short run.
  double estimate_fps();

 private:
  void swap();

  Canvas canvas_;
  std::array<Fence, 2> in_flight_;
};

/// One draw a frame, with as many samples a pixel as leave about 120 fps. Twice the video's rate
/// gives both calls that read a frame and calls that do not.
class GpuBoundGame final : public Game {
 public:
  explicit GpuBoundGame(Size size);
  void draw(int frame) override;

 private:
  Scene scene_;
  int samples_ = 1;
};

/// A moving view of a still, which is cheap enough for any renderer to hold a pace.
class LightGame : public Game {
 public:
  explicit LightGame(Size size);
  void draw(int frame) override;

 private:
  Canvas still_;
};

/// The same, with many small triangles, each in a draw of its own. Drawing makes no GL query,
/// as its wait for a threaded driver would hide a recorder's.
class CpuBoundGame final : public LightGame {
 public:
  static constexpr int draws = 30'000;

  explicit CpuBoundGame(Size size);
  void draw(int frame) override;

 private:
  ShaderProgram program_;
  GLint place_uniform_ = program_.uniform("place");
  GlName<glGenVertexArrays, glDeleteVertexArrays> no_vertices_;
};

}  // namespace reel::bench
