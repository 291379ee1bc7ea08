#include "tools/bench/child_task.hpp"
#include "tools/bench/overhead/game_recording.hpp"
#include "tools/bench/overhead/overhead.hpp"

namespace reel::bench {
namespace {

Figures play_alone(Game& game, int frames) {
  game.play(RunLength::warm_up_frames(frames));
  return {{columns::fps, game.play(frames)}};
}

Figures play_recorded(Game& game, const RecorderSetup& setup, int frames) {
  GameRecording recording(game, setup);
  const auto capture = [&] { recording.capture(); };
  recording.warm_up([&] { game.play(RunLength::warm_up_frames(frames), capture); });
  return recording.finish({{columns::fps, game.play(frames, capture)}});
}

// Each run is compared with the one alone in its own round, which cancels a slow drift of clocks.
Row with_loss(const Runs& recorded, const Runs& alone) {
  std::vector<double> losses(recorded.size());
  std::ranges::transform(recorded, alone, losses.begin(), [](const Row& run, const Row& baseline) {
    return 100 * (1 - run[columns::fps] / baseline[columns::fps]);
  });
  Row row = medians_of(recorded);
  row.figures.insert(row.figures.begin() + 1,
                     {{columns::lost, percentile(losses, 50)},
                      {columns::lost_spread, percentile(losses, 75) - percentile(losses, 25)}});
  return row;
}

std::vector<Row> measure_losses(Game& game, const std::vector<RecorderSetup>& setups,
                                const RunLength& length) {
  const int frames = length.frames_at(game.estimate_fps());
  std::vector<Contender> contenders{{"not recording", [&] { return play_alone(game, frames); }}};
  for (const RecorderSetup& setup : setups) {
    contenders.push_back({setup.name, [&] { return play_recorded(game, setup, frames); }});
  }
  const std::vector<Runs> runs = interleave_runs(contenders, length.frame_rate_rounds());
  std::vector<Row> rows{medians_of(runs[0])};
  for (std::size_t i = 1; i < runs.size(); ++i) rows.push_back(with_loss(runs[i], runs[0]));
  return rows;
}

// A driver may ignore the request for a thread. Then a query has nothing to wait for.
Row time_one_query(Game& game, int frames) {
  std::vector<double> ms;
  game.play(frames, [&] {
    const Stopwatch watch;
    glCheckFramebufferStatus(GL_READ_FRAMEBUFFER);
    ms.push_back(watch.ms());
  });
  return {"one query", {{columns::median_call, percentile(ms, 50)}}};
}

}  // namespace

std::vector<Row> measure_gpu_bound_game(const SuiteOptions& options) {
  const Size even_half{options.size.width / 4 * 2, options.size.height / 4 * 2};
  GpuBoundGame game(options.size);
  return measure_losses(game,
                        {bare_setup,
                         reel_setup,
                         {.name = "Reel, half size", .scaled_to = even_half},
                         {.name = "Reel, convert=cpu", .convert_on_cpu = true}},
                        RunLength(options));
}

std::vector<Row> cpu_bound_game_task(const SuiteOptions& options) {
  CpuBoundGame game(options.size);
  const RunLength length(options);
  std::vector<Row> rows = measure_losses(game, {bare_setup, reel_setup}, length);
  rows.push_back(time_one_query(game, length.frame_rate_rounds()));
  return rows;
}

std::vector<Row> measure_threaded_driver(const SuiteOptions& options) {
  return run_in_child("cpu-bound-game", options,
                      {{"__GL_THREADED_OPTIMIZATIONS", "1"}, {"mesa_glthread", "true"}});
}

}  // namespace reel::bench
