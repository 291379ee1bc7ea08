#include <fmt/core.h>
#include <png.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <reel/reader.hpp>

#include <cstring>
#include <filesystem>
#include <thread>

#include "tools/bench/content.hpp"
#include "tools/bench/machine.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/scene.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {
namespace {

// The peers write RGB, as Reel does: that is their smaller and their faster file.
std::vector<std::uint8_t> read_bottom_up_rgb(const Canvas& canvas) {
  const auto [width, height] = canvas.size();
  std::vector<std::uint8_t> rgb(std::size_t{3} * width * height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas.framebuffer());
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, rgb.data());
  glPixelStorei(GL_PACK_ALIGNMENT, 4);
  return rgb;
}

struct ScreenshotTimes {
  double render_thread_ms;
  double to_disk_ms;
};

ScreenshotTimes screenshot_with_stb(const Canvas& canvas, const std::string& path) {
  const Stopwatch watch;
  const auto [width, height] = canvas.size();
  stbi_flip_vertically_on_write(1);
  stbi_write_png(path.c_str(), width, height, 3, read_bottom_up_rgb(canvas).data(), 3 * width);
  return {watch.ms(), watch.ms()};
}

ScreenshotTimes screenshot_with_libpng(const Canvas& canvas, const std::string& path) {
  const Stopwatch watch;
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.size().width;
  image.height = canvas.size().height;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_image_write_to_file(&image, path.c_str(), 0, read_bottom_up_rgb(canvas).data(),
                          -3 * canvas.size().width, nullptr);
  return {watch.ms(), watch.ms()};
}

// A new reader each time, so that making its buffer is counted, as it is for a rare screenshot.
ScreenshotTimes screenshot_with_reel(const Canvas& canvas, const std::string& path) {
  auto reader = Reader::create(Gl::load(headless::Context::load).value()).value();
  const auto [width, height] = canvas.size();
  const Stopwatch watch;
  const auto pending = reader.screenshot(
      {.framebuffer = canvas.framebuffer(), .width = width, .height = height}, path);
  double held_ms = watch.ms();
  for (bool done = false; !done;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
    const Stopwatch frame;
    reader.next_frame().value();
    done = pending.ready();
    held_ms += frame.ms();
  }
  pending.result().value();
  return {held_ms, watch.ms()};
}

void check_screenshot(const std::string& path, const std::vector<std::uint8_t>& expected) {
  int width = 0, height = 0, channels = 0;
  stbi_set_flip_vertically_on_load(1);
  const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
      stbi_load(path.c_str(), &width, &height, &channels, 3), stbi_image_free);
  if (!decoded || std::size_t{3} * width * height != expected.size() ||
      std::memcmp(decoded.get(), expected.data(), expected.size()) != 0) {
    throw std::runtime_error("a screenshot does not decode to the frame");
  }
}

}  // namespace

Report screenshot_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(5);
  const Canvas canvas(options.size);
  painter_for(options.content, options.size, 1)(canvas, 0);
  const std::vector<std::uint8_t> expected = read_bottom_up_rgb(canvas);
  const auto contender = [&](const char* name, auto screenshot) {
    return Contender{name, [&, screenshot] {
                       const ScratchFolder folder;
                       const std::string path = folder.file("shot.png");
                       const ScreenshotTimes times = screenshot(canvas, path);
                       check_screenshot(path, expected);
                       const auto bytes = static_cast<double>(std::filesystem::file_size(path));
                       return Figures{{"render thread ms", times.render_thread_ms},
                                      {"to disk ms", times.to_disk_ms},
                                      {"file kB", bytes / 1000}};
                     }};
  };
  constexpr const char* stb = "glReadPixels + stb_image_write";
  Report report{.method = fmt::format(
                    "one PNG of a finished frame, medians of {} rounds; Reel's render thread "
                    "polls every 4 ms, and only Reel waits for fsync",
                    rounds),
                .rows = interleave(
                    {contender("Reel", screenshot_with_reel), contender(stb, screenshot_with_stb),
                     contender("glReadPixels + libpng, fast", screenshot_with_libpng)},
                    rounds)};
  const bool judged = options.size == size_1080p || options.size == size_4k;
  for (const auto& [column, target] :
       {std::pair{"render thread ms", 20.0}, {"to disk ms", 2.0}, {"file kB", 1.0}}) {
    report.goals.push_back({fmt::format("{}, stb / Reel", column),
                            report[stb][column] / report["Reel"][column], Bound::at_least, target,
                            judged});
  }
  return report;
}

}  // namespace reel::bench
