#include "tools/bench/child_task.hpp"
#include "tools/bench/overhead/game_recording.hpp"
#include "tools/bench/overhead/overhead.hpp"

namespace reel::bench {
namespace {

// Gives the milliseconds of every call.
std::vector<double> capture_paced(Game& game, GameRecording& recording, int frames) {
  const bool hardware = has_hardware_renderer();
  CallTimes calls = play_paced(video_fps, frames, [&](int frame) {
    game.draw(frame);
    // A software renderer would else do the game's drawing within the call.
    if (!hardware) glFinish();
    return recording.capture();
  });
  std::ranges::copy(calls.steady_ms, std::back_inserter(calls.opening_ms));
  return calls.opening_ms;
}

Figures time_steady_calls(Game& game, const RecorderSetup& setup, int frames) {
  GameRecording recording(game, setup);
  recording.warm_up([&] { capture_paced(game, recording, RunLength::warm_up_frames(frames)); });
  const std::vector<double> ms = capture_paced(game, recording, frames);
  return recording.finish(
      {{columns::median_call, percentile(ms, 50)}, {columns::slow_call, percentile(ms, 99)}});
}

std::vector<Row> time_first_calls(const RecorderSetup& setup, const SuiteOptions& options) {
  LightGame game(options.size);
  const int frames = RunLength(options).frames_at(video_fps);
  GameRecording recording(game, setup);
  const std::vector<double> ms = capture_paced(game, recording, frames);
  return {{setup.name, recording.finish({{columns::longest_call, std::ranges::max(ms)},
                                         {columns::start, recording.start_ms()}})}};
}

Row with_worst_cases(const Runs& runs) {
  Row row = medians_of(runs);
  for (Figure& figure : row.figures) {
    if (figure.column != columns::longest_call && figure.column != columns::dropped) continue;
    figure.value = std::ranges::max(values_of(runs, figure.column));
  }
  return row;
}

}  // namespace

std::vector<Row> measure_paced_calls(const SuiteOptions& options) {
  LightGame game(options.size);
  const RunLength length(options);
  const int frames = length.frames_at(video_fps);
  const auto contender = [&](const RecorderSetup& setup) {
    return Contender{setup.name, [&] { return time_steady_calls(game, setup, frames); }};
  };
  return interleave({contender(bare_setup), contender(reel_setup)}, length.call_time_rounds());
}

std::vector<Row> first_bare_calls_task(const SuiteOptions& options) {
  return time_first_calls(bare_setup, options);
}

std::vector<Row> first_reel_calls_task(const SuiteOptions& options) {
  return time_first_calls(reel_setup, options);
}

std::vector<Row> measure_cold_starts(const SuiteOptions& options) {
  const Variables no_cache{{"__GL_SHADER_DISK_CACHE", "0"}, {"MESA_SHADER_CACHE_DISABLE", "true"}};
  const auto contender = [&](const RecorderSetup& setup, const char* task) {
    return Contender{setup.name,
                     [&, task] { return run_in_child(task, options, no_cache).at(0).figures; }};
  };
  const std::vector<Runs> runs = interleave_runs(
      {contender(bare_setup, "first-bare-calls"), contender(reel_setup, "first-reel-calls")},
      RunLength(options).call_time_rounds());
  return {with_worst_cases(runs[0]), with_worst_cases(runs[1])};
}

}  // namespace reel::bench
