#pragma once

#include <optional>

namespace reel {

/// Keeps a sound card's clock in step with the video's, from the times at which its blocks came.
/// All times are in seconds.
class DriftTracker {
 public:
  struct Correction {
    double jump = 0;                       // Shifts the block. A positive value leaves silence.
    std::optional<double> compensation{};  // Lengthens later audio by this fraction.
  };

  /// A block of `length` came at `arrival`, and would start at `expected_start` if it directly
  /// followed the last one.
  Correction observe(double arrival, double length, double expected_start, bool is_contiguous);

 private:
  Correction restart(double arrival, double jump);

  double last_arrival_ = 0;
  double last_length_ = 0;
  double drift_ = 0;  // The fraction by which the card's clock is slow.
  double window_start_ = 0;
  std::optional<double> min_lateness_;
};

}  // namespace reel
