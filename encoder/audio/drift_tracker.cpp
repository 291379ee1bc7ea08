#include "encoder/audio/drift_tracker.hpp"

#include <algorithm>
#include <cmath>

namespace reel {
namespace {

constexpr double window = 0.5;
constexpr double gap_threshold = 0.1;
constexpr double lead_threshold = 2.5;
constexpr double max_error_to_compensate = 0.02;
constexpr double seconds_to_catch_up = 2;
constexpr double drift_time_constant = 8;
constexpr double max_drift = 0.01;

}  // namespace

DriftTracker::Correction DriftTracker::observe(double arrival, double length, double expected_start,
                                               bool is_contiguous) {
  const double lateness = arrival - expected_start;
  // Sound servers ask for several blocks at once, and only the first of those tells the time.
  const bool starts_a_burst = arrival - last_arrival_ > last_length_ / 2;
  last_arrival_ = arrival;
  last_length_ = length;
  if (!is_contiguous || lateness > gap_threshold || lateness < -lead_threshold)
    return restart(arrival, lateness);

  // A callback can be delayed but never comes early, so the smallest lateness is the true one.
  if (starts_a_burst) min_lateness_ = std::min(min_lateness_.value_or(lateness), lateness);
  if (!min_lateness_ || arrival - window_start_ < window) return {};
  const double error = *min_lateness_;
  if (std::abs(error) > max_error_to_compensate) return restart(arrival, error);
  restart(arrival, 0);
  const double catching_up = error / seconds_to_catch_up;
  drift_ = std::clamp(drift_ + catching_up * window / drift_time_constant, -max_drift, max_drift);
  return {.compensation = drift_ + catching_up};
}

DriftTracker::Correction DriftTracker::restart(double arrival, double jump) {
  window_start_ = arrival;
  min_lateness_.reset();
  return {jump, drift_};
}

}  // namespace reel
