#pragma once

#include <functional>
#include <vector>

#include "tools/bench/source_clip.hpp"

namespace reel::bench {

using Conversion = std::function<void(const RgbaImage& from, AVFrame& to)>;

/// All contenders take their sources in turn from one pool, several times the largest cache, and
/// write to a few destinations, as a recorder does to its pooled frames.
class UncachedFrames {
 public:
  UncachedFrames(Size size, const std::string& content);

  double median_ms(const Conversion& convert, AVPixelFormat format, Size size, int frames);

 private:
  std::vector<RgbaImage> sources_;
  std::size_t next_ = 0;
};

/// As large a pool of frames in linear light, bottom up.
class UncachedLight {
 public:
  UncachedLight(Size size, const std::string& content);

  Picture next();

 private:
  Size size_;
  std::vector<std::vector<float>> frames_;
  std::size_t next_ = 0;
};

/// The floor that memory sets. One load fetches a whole cache line, and wider ones gain nothing.
/// How many streams the prefetcher likes best depends on the CPU.
template <std::size_t Streams>
void fetch_every_line(const RgbaImage& image, AVFrame& /*unused*/) {
  constexpr std::size_t line = 64;
  const volatile std::uint8_t* bytes = image.data();
  const std::size_t part = image.bytes() / line / Streams * line;
  for (std::size_t at = 0; at < part; at += line) {
    for (std::size_t stream = 0; stream < Streams; ++stream) {
      [[maybe_unused]] const std::uint8_t byte = bytes[stream * part + at];
    }
  }
}

}  // namespace reel::bench
