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

/// A clip in which each picture stays for `hold` frames.
struct PacedClip {
  const SourceClip& clip;
  Size size;
  int frames;
  int hold = 1;

  SourceFrame operator[](int frame) const {
    SourceFrame input = clip[frame / hold];
    input.time = Time(std::chrono::seconds(frame)) / default_fps;
    return input;
  }
};

// So that none drops a frame, the game slows down for a recorder that is behind.
void wait_until_caught_up(const Peer& peer) {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    const std::optional<Stats> stats = peer.stats();
    if (!stats || stats->captured < stats->encoded - stats->repeated + stats->unchanged + 3) return;
  }
}

Figures play(const PeerKind& kind, const PacedClip& paced, std::vector<std::string> settings) {
  const std::string veryfast = fmt::format("-vf vflip,{}{} -c:v libx264 -preset veryfast",
                                           padding_filter(paced.size), Swscale::as_ffmpeg_filter);
  PeerRecording recording(kind, {.size = paced.size,
                                 .fps = default_fps,
                                 .mode = Mode::realtime,
                                 .reel_settings = std::move(settings),
                                 .ffmpeg_output = veryfast});
  const double cpu_before = cpu_seconds() + recording.peer().child_loading_cpu_seconds();
  const auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < paced.frames; ++frame) {
    std::this_thread::sleep_until(start + *paced[frame].time);
    wait_until_caught_up(recording.peer());
    recording.record(paced[frame]);
  }
  recording.finish();
  const double cpu = cpu_seconds() - cpu_before;
  recording.check();
  if (recording.final_stats() && recording.final_stats()->dropped > 0)
    throw std::runtime_error("frames were dropped");

  const auto bits = 8 * static_cast<double>(std::filesystem::file_size(recording.path()));
  Figures figures{{cpu_column, cpu * 1e3 / paced.frames},
                  {rate_column, bits * default_fps / paced.frames / 1e6}};
  if (paced.hold == 1) {
    const auto source_of = [&](int frame) -> const AVFrame& { return *paced[frame].nv12; };
    figures.push_back({ssim_column, 100 * mean_ssim(recording.path(), source_of)});
  }
  return figures;
}

Contender contender(std::string name, const PeerKind& kind, const PacedClip& paced,
                    const std::vector<std::string>& settings = {}) {
  return {std::move(name), [=] { return play(kind, paced, settings); }};
}

// Long enough that turning round at its ends gives an encoder with many references nothing.
SourceClip long_clip(const SuiteOptions& options, int frames) {
  return {options.size, options.content, std::min(frames, options.frames_for_size(48) + 2)};
}

std::string method_for(int rounds, int frames) {
  return fmt::format(
      "real time at {} fps, slowed so that nothing is dropped; the pipe recipe has x264 veryfast "
      "at its default CRF; medians of {} rounds of {} frames; all CPU, for each frame",
      default_fps, rounds, frames);
}

}  // namespace

Report defaults_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(3);
  const int frames = options.frames_for_size(180);
  const SourceClip clip = long_clip(options, frames);
  const SourceClip screen(options.size, "ui", 4);
  const PacedClip game{clip, options.size, frames};
  const PacedClip still{screen, options.size, frames, default_fps / 2};
  Report report{.method = method_for(rounds, frames) + "; the still screen changes twice a second",
                .rows = interleave(
                    {contender("Reel", reel_cpp, game), contender("pipe recipe", pipe_recipe, game),
                     contender("still: Reel, vfr", reel_cpp, still, {"vfr=true"}),
                     contender("still: Reel", reel_cpp, still),
                     contender("still: pipe recipe", pipe_recipe, still)},
                    rounds)};
  const Row& own = report.rows[0];
  const Row& pipe = report.rows[1];
  const bool applies = options.size == size_1080p;
  report.goals = {
      {"CPU, pipe recipe / Reel", pipe[cpu_column] / own[cpu_column], Bound::at_least, 2, applies},
      {"SSIM %, Reel - pipe recipe", own[ssim_column] - pipe[ssim_column], Bound::at_least, 0,
       applies},
      {"CPU on a still screen, pipe recipe / Reel with vfr",
       report.rows[4][cpu_column] / report.rows[2][cpu_column], Bound::at_least, 5, applies}};
  return report;
}

Report presets_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(1);
  const int frames = options.frames_for_size(120);
  const SourceClip clip = long_clip(options, frames);
  const PacedClip game{clip, options.size, frames};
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
