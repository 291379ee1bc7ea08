#include <fmt/core.h>

#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"

namespace reel::bench {
namespace {

struct Effect {
  const char* setting;
  const char* filter;  // ffmpeg's nearest, which averages sRGB codes, not linear values.
  int captures_a_frame;
};

Figures time_captures(const PeerKind& kind, RecordingSpec job, const SourceClip& clip, int frames,
                      int captures_a_frame) {
  const ScratchFolder folder;
  job.path = folder.file("a.mp4");
  const int captures = frames * captures_a_frame;
  const double ms = 1e3 * time_recording(kind, job, clip, captures) / captures;
  check_frame_count(job.path, frames);
  return {{"ms", ms}};
}

}  // namespace

Report exposure_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(3);
  const int frames = options.frames_for_size(20);
  const SourceClip clip(options.size, options.content);
  Report report{.method = fmt::format("offline, x264 {} CRF {}; ms for each capture, medians of {} "
                                      "rounds of {} frames",
                                      x264_preset, x264_crf, rounds, frames)};
  for (const Effect& effect :
       {Effect{"motion-blur=4", "tmix=frames=4,framestep=4", 4},
        {"supersample=2", "scale=trunc(iw/4)*2:trunc(ih/4)*2:flags=area", 1}}) {
    const RecordingSpec own{.size = options.size, .reel_settings = {effect.setting}};
    const RecordingSpec piped{
        .size = options.size,
        .ffmpeg_output =
            fmt::format("-vf vflip,{},{}format=yuv420p -c:v {} -preset {} -crf {}", effect.filter,
                        effect.captures_a_frame > 1 ? padding_filter(options.size) : "", x264_codec,
                        x264_preset, x264_crf)};
    const auto run = [&](const PeerKind& kind) {
      return time_captures(kind, kind.start == pipe_recipe.start ? piped : own, clip, frames,
                           effect.captures_a_frame);
    };
    Row& row = report.rows.emplace_back(Row{effect.setting});
    for (const Row& peer : interleave(each_peer({reel_cpp, reel_memory, pipe_recipe}, run), rounds))
      row.figures.push_back({peer.name, peer["ms"]});
    report.goals.push_back({fmt::format("{}, pipe recipe / Reel", effect.setting),
                            row[pipe_recipe.name] / row[reel_cpp.name], Bound::at_least, 1});
  }
  return report;
}

}  // namespace reel::bench
