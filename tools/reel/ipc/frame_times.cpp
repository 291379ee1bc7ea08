#include "tools/reel/ipc/frame_times.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace reel::ipc {
namespace {

constexpr double bucket_growth = 1.02;

}  // namespace

void FrameTimes::add(Time interval) {
  const double microseconds = std::max(1.0, static_cast<double>(interval.count()) / 1e3);
  const std::size_t bucket = std::lround(std::log(microseconds) / std::log(bucket_growth));
  ++buckets_[std::min(bucket, buckets_.size() - 1)];
}

std::optional<double> FrameTimes::percentile_ms(double percent) const {
  const double total = std::accumulate(buckets_.begin(), buckets_.end(), 0.0, std::plus<double>());
  double seen = 0;
  for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += static_cast<double>(buckets_[bucket]);
    if (seen > 0 && seen >= total * percent / 100) return std::pow(bucket_growth, bucket) / 1e3;
  }
  return std::nullopt;
}

}  // namespace reel::ipc
