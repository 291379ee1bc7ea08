#include "tools/bench/uncached_frames.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "capture/core/colour.hpp"
#include "tools/bench/measure.hpp"

namespace reel::bench {
namespace {

std::size_t pool_bytes() { return std::max(256L << 20, 4 * sysconf(_SC_LEVEL3_CACHE_SIZE)); }

}  // namespace

UncachedFrames::UncachedFrames(Size size, const std::string& content) {
  const SourceClip clip(size, content, 2);
  for (int i = 0; i * clip[0].rgba->bytes() < pool_bytes(); ++i) {
    const RgbaImage& source = sources_.emplace_back(size);
    std::memcpy(source.data(), clip[i].rgba->data(), source.bytes());
  }
}

double UncachedFrames::median_ms(const Conversion& convert, AVPixelFormat format, Size size,
                                 int frames) {
  std::array<Av<AVFrame>, 3> to;
  for (Av<AVFrame>& frame : to) frame = allocate_frame(format, size);
  const int unmeasured = static_cast<int>(to.size());  // These bring the destinations in.
  std::vector<double> times;
  for (int i = 0; i < unmeasured + frames; ++i) {
    const RgbaImage& from = sources_[next_++ % sources_.size()];
    const Stopwatch watch;
    convert(from, *to[i % to.size()]);
    if (i >= unmeasured) times.push_back(watch.ms());
  }
  return percentile(times, 50);
}

UncachedLight::UncachedLight(Size size, const std::string& content) : size_(size) {
  const SourceClip clip(size, content, 2);
  const RgbaImage& bytes = *clip[0].rgba;
  std::vector<float> light(bytes.bytes());
  std::transform(bytes.data(), bytes.data() + bytes.bytes(), light.begin(),
                 [&table = light_of_srgb_bytes()](std::uint8_t byte) { return table[byte]; });
  frames_.assign(pool_bytes() / (sizeof(float) * light.size()) + 1, light);
}

Picture UncachedLight::next() {
  return picture_of({.pixels = frames_[next_++ % frames_.size()].data(),
                     .width = size_.width,
                     .height = size_.height,
                     .format = PixelFormat::rgba32f,
                     .rows = RowOrder::bottom_up});
}

}  // namespace reel::bench
