#pragma once

#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "tools/reel/launch/process.hpp"

namespace reel::bench {

using Command = std::vector<std::string>;

/// Runs a program to its end, with its output hidden. If it fails, throws with what it printed.
void run_program(const Command& command, const launch::ChildEnvironment& environment = {});

inline Command words_in(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

inline Command operator+(Command first, const Command& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace reel::bench
