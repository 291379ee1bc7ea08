#include <fmt/core.h>

#include "tools/bench/overhead/game_recording.hpp"
#include "tools/bench/overhead/overhead.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {
namespace {

std::string overhead_method(const SuiteOptions& options, bool hardware) {
  const RunLength length(options);
  return fmt::format(
      "games recorded in real time at {} fps; medians of {} rounds for frame rates and of {} for "
      "calls, each of {}; IQR is the spread of the loss over the rounds; the threaded game makes "
      "{} draws a frame, and its query takes no time if the driver has no thread; with a cold "
      "cache, the longest call and the drops are the worst round's{}",
      video_fps, length.frame_rate_rounds(), length.call_time_rounds(),
      options.frames ? fmt::format("{} frames", *options.frames)
                     : fmt::format("about {} s", length.seconds()),
      CpuBoundGame::draws,
      hardware ? "" : "; the goals are for a GPU, and this renderer is software");
}

std::vector<Goal> overhead_goals(const Report& report, Size size, bool hardware) {
  const Row& bare = report["GPU-bound: bare readback"];
  const Row& unscaled = report["GPU-bound: Reel"];
  const Row& scaled = report["GPU-bound: Reel, half size"];
  const Row& threaded = report["threaded: Reel"];
  const Row& paced = report["paced: Reel"];
  const Row& cold = report["cold cache: Reel"];
  // A dropped frame costs nothing, so it would flatter the other figures.
  double dropped = 0;
  for (const Row* row : {&unscaled, &scaled, &threaded, &paced})
    dropped += (*row)[columns::dropped];

  const bool at_4k = hardware && size == size_4k;
  const bool judged = at_4k || (hardware && size == size_1080p);
  return {{"GPU-bound: % lost, against 1.2x the bare readback's", unscaled[columns::lost],
           Bound::at_most, 1.2 * bare[columns::lost], judged},
          {"GPU-bound: % lost at half size, against unscaled", scaled[columns::lost],
           Bound::at_most, unscaled[columns::lost], at_4k},
          {"threaded: % lost", threaded[columns::lost], Bound::under, 1.5, judged},
          {"paced: p50 ms", paced[columns::median_call], Bound::at_most,
           size == size_4k ? 0.2 : 0.1, judged},
          {"frames dropped for the four goals above", dropped, Bound::at_most, 0, judged},
          {"cold cache: longest ms", cold[columns::longest_call], Bound::under, 4, judged},
          {"cold cache: frames dropped", cold[columns::dropped], Bound::at_most, 0, judged}};
}

}  // namespace

Report overhead_suite(const SuiteOptions& options) {
  const bool hardware = has_hardware_renderer();
  Report report{.method = overhead_method(options, hardware)};
  for (const auto& [name, measure] : {std::pair{"GPU-bound", &measure_gpu_bound_game},
                                      {"threaded", &measure_threaded_driver},
                                      {"paced", &measure_paced_calls},
                                      {"cold cache", &measure_cold_starts}}) {
    try {
      for (const Row& row : measure(options)) {
        report.rows.push_back({fmt::format("{}: {}", name, row.name), row.figures});
      }
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
    }
  }
  report.goals = overhead_goals(report, options.size, hardware);
  return report;
}

}  // namespace reel::bench
