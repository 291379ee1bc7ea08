// common.sh puts a host's headers, and then all of Reel's, in front of this.
#include <reel/reel.hpp>

int main() {
  const unsigned char pixels[16 * 16 * 4]{};
  auto recorder = reel::Recorder::start("after.mkv", {.mode = reel::Mode::offline}).value();
  recorder.submit({.pixels = pixels, .width = 16, .height = 16}).value();
  recorder.pause_since(std::chrono::steady_clock::now()).value();
  recorder.stop().value();
  return recorder.pause_since({}).ok() ? 1 : 0;
}
