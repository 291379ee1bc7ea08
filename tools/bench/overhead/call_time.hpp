// The render thread's time in each recorder's calls, with the game paced at the video's rate.
// Both give the rows "bare readback" and "Reel".
#pragma once

#include "tools/bench/suites/suite.hpp"

namespace reel::bench {

/// Once the recording is under way.
std::vector<Row> measure_paced_calls(const SuiteOptions& request);

/// From the first call on. Each run is a new process with no shader cache, and the longest call
/// and the frames dropped are those of the worst run.
std::vector<Row> measure_cold_starts(const SuiteOptions& request);

}  // namespace reel::bench
