#pragma once

#include <reel/frame.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

namespace reel::ipc {

/// The times between buffer swaps, to within 1%, in memory that does not grow.
class FrameTimes {
 public:
  void add(Time interval);

  /// None before the first interval.
  std::optional<double> percentile_ms(double percent) const;

 private:
  // Each bucket is 2% wider than the last, from a microsecond to beyond an hour.
  std::array<std::atomic<std::uint64_t>, 1120> buckets_{};
};

}  // namespace reel::ipc
