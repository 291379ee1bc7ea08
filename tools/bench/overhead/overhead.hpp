// What the parts of the overhead suite share.
#pragma once

#include <algorithm>

#include "tools/bench/machine.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {

namespace columns {
inline constexpr const char* fps = "fps";
inline constexpr const char* lost = "% lost";
inline constexpr const char* lost_spread = "IQR";
inline constexpr const char* captured = "captured";
inline constexpr const char* dropped = "dropped";
inline constexpr const char* bytes_a_pixel = "bytes a pixel";  // 4 if the CPU converts.
inline constexpr const char* median_call = "p50 ms";
inline constexpr const char* slow_call = "p99 ms";
inline constexpr const char* longest_call = "longest ms";
inline constexpr const char* start = "start ms";
}  // namespace columns

/// How long the overhead suite measures. Only a GPU's figures are judged, so software gets less.
class RunLength {
 public:
  explicit RunLength(const SuiteOptions& options)
      : rounds_(options.rounds), frames_(options.frames) {}

  /// A frame rate must be known to a fraction of a percent, so it takes the most rounds.
  int frame_rate_rounds() const { return rounds_.value_or(hardware_ ? 15 : 3); }
  int call_time_rounds() const { return rounds_.value_or(hardware_ ? 5 : 2); }

  /// Of one run, unless the request gives the frames.
  double seconds() const { return hardware_ ? 1.5 : 0.5; }

  int frames_at(double fps) const {
    return frames_.value_or(std::max(2, static_cast<int>(seconds() * fps)));
  }

  /// Enough for the encoder to fill its queues, and for the GPU's clock to rise again.
  static int warm_up_frames(int frames) { return std::max(1, frames / 3); }

 private:
  std::optional<int> rounds_;
  std::optional<int> frames_;
  bool hardware_ = has_hardware_renderer();
};

// The share of its frame rate that a game loses to each recorder.

/// Rows: "not recording", "bare readback", "Reel", "Reel, half size" and "Reel, convert=cpu".
std::vector<Row> measure_gpu_bound_game(const SuiteOptions& options);

/// In a child process whose driver has a thread of its own.
/// Rows: "not recording", "bare readback", "Reel" and "one query".
std::vector<Row> measure_threaded_driver(const SuiteOptions& options);

// The render thread's time in each recorder's calls, with the game paced at the video's rate.
// Both give the rows "bare readback" and "Reel".

/// Once the recording is under way.
std::vector<Row> measure_paced_calls(const SuiteOptions& options);

/// From the first call on. Each run is a new process with no shader cache, and the longest call
/// and the frames dropped are those of the worst run.
std::vector<Row> measure_cold_starts(const SuiteOptions& options);

}  // namespace reel::bench
