#include "tools/bench/content.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "tools/bench/video_check.hpp"

namespace reel::bench {
namespace {

using Rgba = std::vector<std::uint32_t>;  // Top-down.

void upload(const Rgba& pixels, const Canvas& canvas) {
  const auto [width, height] = canvas.size();
  const GlName<glGenTextures, glDeleteTextures> texture;
  const GlName<glGenFramebuffers, glDeleteFramebuffers> source;
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               pixels.data());
  glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas.framebuffer());
  glBlitFramebuffer(0, height, width, 0, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

Rgba blank(Size size) { return Rgba(static_cast<std::size_t>(size.width) * size.height); }

Rgba noise(Size size, int number) {
  Rgba pixels = blank(size);
  std::mt19937 random(number);
  std::ranges::generate(pixels, [&] { return random() | 0xFF000000; });
  return pixels;
}

// Lines of made-up letters of five by seven dots, ragged on the right.
bool is_ink(int x, int y, int width) {
  const auto mixed = [](int a, int b) {
    return (static_cast<std::uint64_t>(a) * 7919 + b + 1) * 0x9E3779B97F4A7C15 >> 24;
  };
  const int line = y / 14;
  const std::uint64_t letter = mixed(line, x / 7) % 31;
  return x % 7 < 5 && y % 14 < 7 && letter > 4 &&
         x < static_cast<int>(mixed(line, 0) % 64 + 36) * width / 100 &&
         (mixed(0, static_cast<int>(letter)) >> (y % 14 * 5 + x % 7) & 1) != 0;
}

// A title bar, a menu that stands still, and a page of text that scrolls.
Rgba flat_ui(Size size, int number) {
  Rgba pixels = blank(size);
  const int menu = size.width / 5;
  auto pixel = pixels.begin();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      *pixel++ = y < size.height / 20 ? 0xFFC06020
                 : x < menu           ? (is_ink(x, y, menu) ? 0xFFE0E0E0 : 0xFF383028)
                 : is_ink(x - menu, y + 3 * number, size.width - menu) ? 0xFF202020
                                                                       : 0xFFFAFAFA;
    }
  }
  return pixels;
}

std::vector<Rgba> frames_of(const std::string& path, Size size, int wanted) {
  std::vector<Rgba> frames;
  for_each_picture(path, [&](const AVFrame& frame) {
    if (std::ssize(frames) == wanted) return;
    const Scaler scaler(
        sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
                       size.width, size.height, AV_PIX_FMT_RGBA, SWS_BICUBIC, nullptr, nullptr,
                       nullptr),
        sws_freeContext);
    if (!scaler) throw std::runtime_error("cannot scale " + path);
    // libswscale writes whole vectors, past the last pixel.
    Rgba& pixels = frames.emplace_back(blank({size.width, size.height + 1}));
    const std::array<std::uint8_t*, 4> planes{reinterpret_cast<std::uint8_t*>(pixels.data())};
    const std::array<int, 4> strides{4 * size.width};
    sws_scale(scaler.get(), frame.data, frame.linesize, 0, frame.height, planes.data(),
              strides.data());
  });
  if (std::ssize(frames) < wanted)
    throw std::runtime_error(fmt::format("{} has fewer than {} frames", path, wanted));
  return frames;
}

}  // namespace

Painter painter_for(const std::string& content, Size size, int frames) {
  if (content == "scene") {
    return [scene = std::make_shared<Scene>()](const Canvas& canvas, int number) {
      scene->draw(canvas, number / 60.0);
    };
  }
  if (content == "ui" || content == "noise") {
    return [make = content == "ui" ? flat_ui : noise](const Canvas& canvas, int number) {
      upload(make(canvas.size(), number), canvas);
    };
  }
  return [pictures = frames_of(content, size, frames)](const Canvas& canvas, int number) {
    upload(pictures[number], canvas);
  };
}

}  // namespace reel::bench
