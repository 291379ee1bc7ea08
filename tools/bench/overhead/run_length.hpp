#pragma once

#include <algorithm>

#include "tools/bench/machine.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {

/// How long the overhead suite measures. Only a GPU's figures are judged, so software gets less.
class RunLength {
 public:
  explicit RunLength(const SuiteOptions& request)
      : rounds_(request.rounds), frames_(request.frames) {}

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

}  // namespace reel::bench
