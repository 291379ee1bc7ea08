#include "tools/bench/uncached_frames.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "tools/bench/measure.hpp"

namespace reel::bench {

UncachedFrames::UncachedFrames(Size size, const std::string& content) {
  const SourceClip clip(size, content, 2);
  const std::size_t pool_bytes = std::max(256L << 20, 4 * sysconf(_SC_LEVEL3_CACHE_SIZE));
  for (int i = 0; i * clip[0].rgba->bytes() < pool_bytes; ++i) {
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

}  // namespace reel::bench
