// A driver reads its environment when it loads, so to measure with another takes a new process.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/bench/suites/suite.hpp"

namespace reel::bench {

using Variables = std::map<std::string, std::string>;

/// Has a new reel-bench do an `overhead_task`, with these variables added to its environment.
/// Throws if it fails.
std::vector<Row> run_in_child(const char* task, const SuiteOptions& options,
                              const Variables& variables);

/// The child's side of that. It makes its own context.
void run_as_child(const std::string& task, const SuiteOptions& options,
                  const std::string& rows_path);

}  // namespace reel::bench
