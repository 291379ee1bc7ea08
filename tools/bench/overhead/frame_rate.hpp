// The share of its frame rate that a game loses to each recorder.
#pragma once

#include "tools/bench/suites/suite.hpp"

namespace reel::bench {

/// Rows: "not recording", "bare readback", "Reel", "Reel, half size" and "Reel, convert=cpu".
std::vector<Row> measure_gpu_bound_game(const SuiteOptions& request);

/// In a child process whose driver has a thread of its own.
/// Rows: "not recording", "bare readback", "Reel" and "one query".
std::vector<Row> measure_threaded_driver(const SuiteOptions& request);

}  // namespace reel::bench
