// Records one second through the C++ interface, then prints the message of a call that fails.
#include <reel/reel.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

int main() {
  const std::vector<std::uint32_t> pixels(std::size_t{64} * 64, 0xFF8040C0);
  const reel::Settings settings{.fps = 30, .mode = reel::Mode::offline};
  auto recorder = reel::Recorder::start("cpp.mp4", settings).value();
  for (int frame = 0; frame < 30; ++frame)
    recorder.submit({.pixels = pixels.data(), .width = 64, .height = 64});
  recorder.stop().value();
  try {
    reel::Recorder::start("cpp.mp4", settings).value();
  } catch (const reel::Failure& failure) {
    std::puts(failure.what());
  }
}
