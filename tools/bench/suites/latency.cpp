#include <fmt/core.h>

#include <algorithm>

#include "tools/bench/measure.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {

Report latency_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(3);
  const int frames = options.frames.value_or(100);
  const SourceClip clip(options.size, options.content);
  const RecordingSpec job{.size = options.size, .fps = 30, .mode = Mode::realtime};
  const auto run = [&](const PeerKind& kind) {
    PeerRecording recording(kind, job);
    const CallTimes calls =
        play_paced(job.fps, frames, [&](int frame) { return recording.record(clip[frame]); });
    recording.finish();
    recording.check();
    Figures figures{{"p50 ms", percentile(calls.steady_ms, 50)},
                    {"p99 ms", percentile(calls.steady_ms, 99)},
                    {"longest opening call", std::ranges::max(calls.opening_ms)}};
    // A call that reads no frame is cheap, so these say how far the times can be trusted.
    if (const std::optional<Stats>& stats = recording.final_stats()) {
      figures.push_back({"dropped", static_cast<double>(stats->dropped)});
      figures.push_back({"not due", static_cast<double>(stats->skipped)});
    }
    return figures;
  };
  // On a software renderer a readback is a copy that no recorder can leave out or put off.
  RgbaImage pixels(options.size);
  const auto read_alone = [&] {
    const CallTimes calls = play_paced(job.fps, frames, [&](int frame) {
      const Stopwatch watch;
      pixels.read(clip[frame].framebuffer);
      return watch.ms();
    });
    return Figures{{"p50 ms", percentile(calls.steady_ms, 50)},
                   {"p99 ms", percentile(calls.steady_ms, 99)}};
  };
  std::vector<Contender> contenders = each_peer({reel_cpp, pipe_recipe, textbook}, run);
  contenders.push_back({"glReadPixels alone", read_alone});
  Report report{
      .method = fmt::format("render-thread time per call, game and video at {} fps; medians of {} "
                            "rounds of {} frames, after {} opening ones",
                            job.fps, rounds, frames, opening_frames(frames)),
      .rows = interleave(contenders, rounds)};

  for (const char* column : {"p50 ms", "p99 ms"}) {
    report.goals.push_back({fmt::format("{}, pipe recipe / Reel", column),
                            report[pipe_recipe.name][column] / report[reel_cpp.name][column],
                            Bound::at_least, 10, options.size == size_1080p});
  }
  return report;
}

}  // namespace reel::bench
