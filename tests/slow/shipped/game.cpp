// Records a fade through the C++ interface, then prints the message of a call that fails.
#include <reel/reel.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

int main() {
  const reel::Settings settings{.mode = reel::Mode::offline};
  auto recorder = reel::Recorder::start("fade.mp4", settings).value();
  for (std::uint32_t frame = 0; frame < 60; ++frame) {
    const std::vector<std::uint32_t> pixels(std::size_t{320} * 240, 4 * frame << 16 | 0xFF);
    recorder.submit({.pixels = pixels.data(), .width = 320, .height = 240});
  }
  recorder.stop().value();
  try {
    reel::Recorder::start("fade.mp4", settings).value();
  } catch (const reel::Failure& failure) {
    std::puts(failure.what());
  }
}
