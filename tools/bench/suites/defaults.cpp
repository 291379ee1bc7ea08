#include <fmt/core.h>

#include <filesystem>
#include <thread>

#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"

namespace reel::bench {
namespace {

constexpr int default_fps = 60;
constexpr const char* cpu_column = "CPU ms";
constexpr const char* ssim_column = "SSIM %";
constexpr const char* rate_column = "Mbit/s";

/// Footage in which each shot stays for `hold` frames.
struct Show {
  const Footage& footage;
  Size size;
  int frames;
  int hold = 1;

  Shot operator[](int frame) const {
    Shot shot = footage[frame / hold];
    shot.time = Time(std::chrono::seconds(frame)) / default_fps;
    return shot;
  }
};

// So that none drops a frame, the game slows down for a recorder that is behind.
void wait_for_room(const Peer& peer) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    const std::optional<Stats> stats = peer.stats();
    if (!stats || stats->captured < stats->encoded - stats->repeated + stats->unchanged + 3) return;
  }
}

Figures play(const PeerKind& kind, const Show& show, std::vector<std::string> settings) {
  const std::string veryfast = fmt::format("-vf vflip,{}{} -c:v libx264 -preset veryfast",
                                           padding_filter(show.size), Swscale::as_ffmpeg_filter);
  Take take(kind, {.size = show.size,
                   .fps = default_fps,
                   .mode = Mode::realtime,
                   .reel_settings = std::move(settings),
                   .ffmpeg_output = veryfast});
  const double cpu_before = cpu_seconds() + take.peer().child_loading_cpu_seconds();
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < show.frames; ++frame) {
    std::this_thread::sleep_until(start + *show[frame].time);
    wait_for_room(take.peer());
    take.record(show[frame]);
  }
  take.finish();
  const double cpu = cpu_seconds() - cpu_before;
  take.check();
  if (take.final_stats() && take.final_stats()->dropped > 0)
    throw std::runtime_error("frames were dropped");

  const auto bits = 8 * static_cast<double>(std::filesystem::file_size(take.path()));
  Figures figures{{cpu_column, cpu * 1e3 / show.frames},
                  {rate_column, bits * default_fps / show.frames / 1e6}};
  if (show.hold == 1) {
    const auto source_of = [&](int frame) -> const AVFrame& { return *show[frame].nv12; };
    figures.push_back({ssim_column, 100 * mean_ssim(take.path(), source_of)});
  }
  return figures;
}

Contender contender(std::string name, const PeerKind& kind, const Show& show,
                    const std::vector<std::string>& settings = {}) {
  return {std::move(name), [=] { return play(kind, show, settings); }};
}

// Long enough that turning round at its ends gives an encoder with many references nothing.
Footage long_footage(const Request& request, int frames) {
  return {request.size, request.content, std::min(frames, request.frames_for_size(48) + 2)};
}

std::string method_for(int rounds, int frames) {
  return fmt::format(
      "real time at {} fps, slowed so that nothing is dropped; the pipe recipe has x264 veryfast "
      "at its default CRF; medians of {} rounds of {} frames; all CPU, for each frame",
      default_fps, rounds, frames);
}

}  // namespace

Report defaults_suite(const Request& request) {
  const int rounds = request.rounds.value_or(3);
  const int frames = request.frames_for_size(180);
  const Footage footage = long_footage(request, frames);
  const Footage screen(request.size, "ui", 4);
  const Show game{footage, request.size, frames};
  const Show still{screen, request.size, frames, default_fps / 2};
  Report report{.method = method_for(rounds, frames) + "; the still screen changes twice a second",
                .rows = interleave(
                    {contender("Reel", reel_cpp, game), contender("pipe recipe", pipe_recipe, game),
                     contender("still: Reel, vfr", reel_cpp, still, {"vfr=true"}),
                     contender("still: Reel", reel_cpp, still),
                     contender("still: pipe recipe", pipe_recipe, still)},
                    rounds)};
  const Row& own = report.rows[0];
  const Row& pipe = report.rows[1];
  const bool applies = request.size == size_1080p;
  report.goals = {
      {"CPU, pipe recipe / Reel", pipe[cpu_column] / own[cpu_column], Bound::at_least, 2, applies},
      {"SSIM %, Reel - pipe recipe", own[ssim_column] - pipe[ssim_column], Bound::at_least, 0,
       applies},
      {"CPU on a still screen, pipe recipe / Reel with vfr",
       report.rows[4][cpu_column] / report.rows[2][cpu_column], Bound::at_least, 5, applies}};
  return report;
}

Report presets_suite(const Request& request) {
  const int rounds = request.rounds.value_or(1);
  const int frames = request.frames_for_size(120);
  const Footage footage = long_footage(request, frames);
  const Show game{footage, request.size, frames};
  const std::vector contenders{
      contender("ultrafast", reel_cpp, game, {"preset=ultrafast"}),
      contender("ultrafast, deblocking", reel_cpp, game,
                {"preset=ultrafast", "option=deblock=0:0"}),
      contender("superfast, no B-frames", reel_cpp, game, {"preset=superfast", "option=bf=0"}),
      contender("superfast", reel_cpp, game, {"preset=superfast"}),
      contender("veryfast", reel_cpp, game, {"preset=veryfast"}),
      contender("pipe recipe", pipe_recipe, game)};
  return {.method = method_for(rounds, frames), .rows = interleave(contenders, rounds)};
}

}  // namespace reel::bench
