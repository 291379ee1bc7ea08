#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/clock.hpp"
#include "tools/bench/report.hpp"

namespace reel::bench {

class Stopwatch {
 public:
  double seconds() const { return seconds_in(monotonic_now() - start_); }
  double ms() const { return seconds() * 1e3; }

 private:
  Time start_ = monotonic_now();
};

/// Interpolates between the two nearest samples. There must be at least one.
double percentile(std::vector<double> samples, double percent);

struct Contender {
  std::string name;
  std::function<Figures()> run;
  int every = 1;  // Runs only in every nth round: for one that is too far behind to need more.
};

/// One contender's figures in each round that it ran.
using Runs = std::vector<Row>;

/// Runs all contenders in turn, `rounds` times, so that background load affects them alike.
std::vector<Runs> interleave_runs(const std::vector<Contender>& contenders, int rounds);

/// One figure from each run.
std::vector<double> values_of(const Runs& runs, std::string_view column);

/// A row with the median of each figure.
Row medians_of(const Runs& runs);

/// The medians of `interleave_runs`, a row for each contender.
std::vector<Row> interleave(const std::vector<Contender>& contenders, int rounds);

}  // namespace reel::bench
