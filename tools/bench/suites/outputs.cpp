#include <fmt/core.h>

#include "tools/bench/game_with_audio.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"

namespace reel::bench {
namespace {

Figures record_to_many(const GameWithAudio& game, const std::vector<std::string>& files,
                       bool replay, int frames) {
  const ScratchFolder folder;
  // With a cap on the bit rate, HLS shares the encode.
  RecordingSpec job{.reel_settings = {"bitrate=100M"}};
  if (replay) job.reel_settings.emplace_back("replay=30");
  const double cpu_before = cpu_seconds();
  Recorder recorder = game.start(folder.file(files[0]), job);
  for (std::size_t i = 1; i < files.size(); ++i) recorder.add_output(folder.file(files[i])).value();
  for (int frame = 0; frame < frames; ++frame) game.capture(recorder, frame);
  recorder.stop().value();
  const double cpu = cpu_seconds() - cpu_before;
  for (const std::string& file : files) check_frame_count(folder.file(file), frames);
  return {{"CPU ms", cpu * 1e3 / frames},
          {"MB written", static_cast<double>(recorder.stats().bytes_written) / 1e6}};
}

}  // namespace

Report outputs_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(5);
  const int frames = options.frames_for_size(90);
  const GameWithAudio game(options.size, options.content);
  const auto contender = [&](const char* name, const std::vector<std::string>& files, bool replay) {
    return Contender{name, [=, &game] { return record_to_many(game, files, replay, frames); }};
  };
  Report report{
      .method = fmt::format("offline, x264 {} CRF {}; medians of {} rounds of {} frames; CPU in ms "
                            "a frame",
                            x264_preset, x264_crf, rounds, frames),
      .rows = interleave({contender("one file", {"a.mp4"}, false),
                          contender("file, HLS, replay", {"a.mp4", "b.m3u8"}, true),
                          contender("three files", {"a.mp4", "b.mkv", "c.mov"}, false)},
                         rounds)};
  for (const char* name : {"file, HLS, replay", "three files"}) {
    report.goals.push_back({fmt::format("CPU, {} / one file", name),
                            report[name]["CPU ms"] / report["one file"]["CPU ms"], Bound::at_most,
                            1.1, options.size == size_1080p});
  }
  return report;
}

}  // namespace reel::bench
