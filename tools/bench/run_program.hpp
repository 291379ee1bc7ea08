#pragma once

#include <string>
#include <vector>

#include "tools/reel/launch/process.hpp"

namespace reel::bench {

/// Runs a program to its end, out of sight. If it fails, throws with what it printed.
void run_program(const std::vector<std::string>& command, const launch::Environment& environment);

}  // namespace reel::bench
