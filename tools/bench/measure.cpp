#include "tools/bench/measure.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace reel::bench {

double percentile(std::vector<double> samples, double percent) {
  std::ranges::sort(samples);
  const double rank = percent / 100 * static_cast<double>(samples.size() - 1);
  const double below = std::floor(rank);
  return std::lerp(samples.at(static_cast<std::size_t>(below)),
                   samples.at(static_cast<std::size_t>(std::ceil(rank))), rank - below);
}

std::vector<Runs> interleave_runs(const std::vector<Contender>& contenders, int rounds) {
  std::vector<Runs> runs(contenders.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      // Every other round goes backwards, so none always inherits the same neighbour's state.
      const std::size_t index = round % 2 == 0 ? turn : contenders.size() - 1 - turn;
      const Contender& contender = contenders[index];
      if (round % contender.every != 0) continue;
      try {
        runs[index].push_back({contender.name, contender.run()});
      } catch (const std::exception& error) {
        throw std::runtime_error(contender.name + ": " + error.what());
      }
    }
  }
  return runs;
}

std::vector<double> values_of(const Runs& runs, std::string_view column) {
  std::vector<double> values(runs.size());
  std::ranges::transform(runs, values.begin(), [&](const Row& run) { return run[column]; });
  return values;
}

Row medians_of(const Runs& runs) {
  Row medians = runs.front();
  for (Figure& figure : medians.figures) {
    figure.value = percentile(values_of(runs, figure.column), 50);
  }
  return medians;
}

std::vector<Row> interleave(const std::vector<Contender>& contenders, int rounds) {
  std::vector<Row> rows(contenders.size());
  std::ranges::transform(interleave_runs(contenders, rounds), rows.begin(), medians_of);
  return rows;
}

}  // namespace reel::bench
