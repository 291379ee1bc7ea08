#include <fmt/core.h>

#include <thread>

#include "tools/bench/encoder_meter.hpp"
#include "tools/bench/machine.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/run_program.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"
#include "tools/reel/launch/virtual_display.hpp"

namespace reel::bench {
namespace {

constexpr int render_fps = 60;
constexpr const char* wall_column = "seconds";
constexpr const char* speed_column = "x real time";
constexpr const char* encoder_column = "encoder seconds";

/// Runs programs from start to end on one display, and times the whole of that.
class RenderBench {
 public:
  explicit RenderBench(Size screen) : display_(screen, folder_.file("")) {
    display_.direct(environment_);
  }

  Figures alone(const Command& program, int frames) const {
    const Stopwatch watch;
    run_program(program, environment_);
    const double seconds = watch.seconds();
    return {{wall_column, seconds}, {speed_column, frames / seconds / render_fps}};
  }

  /// With Reel's default settings. The encoder's time is its CPU time, spread over all the cores.
  Figures rendered(const Command& flags_and_program, int frames) const {
    const std::string video = folder_.file("video.mp4");
    const Command command =
        encoder_meter_prefix() +
        Command{beside_this_program("reel"), "render", "-o", video, "--overwrite", "--frames",
                std::to_string(frames)} +
        flags_and_program;
    const double before = encoder_cpu_seconds();
    Figures figures = alone(command, frames);
    figures.push_back(
        {encoder_column, (encoder_cpu_seconds() - before) / std::thread::hardware_concurrency()});
    check_frame_count(video, frames);
    return figures;
  }

 private:
  ScratchFolder folder_;
  launch::VirtualDisplay display_;
  launch::ChildEnvironment environment_;
};

}  // namespace

Report render_suite(const SuiteOptions& options) {
  constexpr const char* gears = "glxgears 640x480, rendered";
  constexpr const char* game_alone = "sample game, alone";
  constexpr const char* game_rendered = "sample game, rendered";
  const int gears_frames = options.frames.value_or(60 * render_fps);
  const int game_frames = options.frames_for_size(2 * render_fps);
  // Offline, it draws the same frames whatever its clock says.
  const Command game{beside_this_program("reel-game"),
                     "--autoplay",
                     "--no-panel",
                     "--supersample",
                     "--set",
                     "mode=offline",
                     "--size",
                     fmt::format("{}x{}", options.size.width, options.size.height),
                     "--seconds",
                     fmt::format("{}", (game_frames - 0.5) / render_fps)};
  const Command rendered_game = Command{"--"} + game;

  const RenderBench bench(options.size);
  const bool has_gears = options.size == size_360p && launch::find_program("glxgears");
  const bool has_game = launch::find_program(game[0]).has_value();
  std::vector<Contender> contenders;
  if (has_gears) {
    contenders.push_back({gears, [&] {
                            return bench.rendered(
                                {"--headless", "640x480", "--", "glxgears", "-geometry", "640x480"},
                                gears_frames);
                          }});
  }
  if (has_game) {
    contenders.push_back({game_alone, [&] { return bench.alone(game, game_frames); }});
    contenders.push_back(
        {game_rendered, [&] { return bench.rendered(rendered_game, game_frames); }});
  }
  const int rounds = options.rounds.value_or(3);
  Report report{
      .method = fmt::format(
          "whole commands with default settings, under Xvfb; {} frames of the supersampled sample "
          "game and, at 360p, {} of glxgears, if they are there; medians of {} rounds",
          game_frames, gears_frames, rounds),
      .rows = interleave(contenders, rounds)};
  if (has_gears)
    report.goals.push_back(
        {"glxgears, times real time", report[gears][speed_column], Bound::at_least, 4});
  if (has_game) {
    const Row& rendered = report[game_rendered];
    report.goals.push_back(
        {"rendering / (the game alone + the encoder)",
         rendered[wall_column] / (report[game_alone][wall_column] + rendered[encoder_column]),
         Bound::at_most, 1.1, options.size == size_1080p});
  }
  return report;
}

}  // namespace reel::bench
