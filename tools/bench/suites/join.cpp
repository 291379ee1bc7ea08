#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <reel/reel.hpp>

#include <fstream>

#include "tools/bench/peer_recording.hpp"
#include "tools/bench/run_program.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"

namespace reel::bench {
namespace {

// Reel's result is on the disk when it returns, so each peer's must be too.
void sync_to_disk(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  fsync(file);
  close(file);
}

}  // namespace

Report join_suite(const SuiteOptions& options) {
  constexpr int part_count = 4;
  const int rounds = options.rounds.value_or(5);
  const int frames = options.frames_for_size(150);
  const SourceClip clip(options.size, options.content);
  const ScratchFolder folder;
  const std::string list = folder.file("parts.txt");
  std::vector<std::string> parts;
  for (int i = 0; i < part_count; ++i) {
    const std::string& path = parts.emplace_back(folder.file(fmt::format("{}.mkv", i)));
    std::ofstream(list, std::ios::app) << "file " << i << ".mkv\n";
    if (i > 0) {
      std::filesystem::copy_file(parts[0], path);
    } else {
      time_recording(reel_cpp, {.size = options.size, .path = path}, clip, frames);
    }
    sync_to_disk(path);
  }

  const std::string joined = folder.file("joined.mp4");
  const auto contender = [&](const char* name, const std::function<void()>& make,
                             bool is_video = true) {
    return Contender{name, [=] {
                       const Stopwatch watch;
                       make();
                       sync_to_disk(joined);
                       const double ms = watch.ms();
                       if (is_video) check_frame_count(joined, std::int64_t{part_count} * frames);
                       const auto bytes = static_cast<double>(std::filesystem::file_size(joined));
                       std::filesystem::remove(joined);
                       return Figures{{"ms", ms}, {"MB", bytes / 1e6}};
                     }};
  };
  const Command command = Command{beside_this_program("reel"), "join", "-o", joined} + parts;
  const auto concat = [&] {
    run_program({"ffmpeg", "-nostdin", "-v", "error", "-f", "concat", "-i", list, "-c", "copy",
                 "-movflags", "faststart", joined});
  };
  const auto copy = [&] {
    std::ofstream to(joined, std::ios::binary);
    std::vector<char> block(1 << 20);
    for (const std::string& part : parts) {
      for (std::ifstream from(part, std::ios::binary); from;)
        to.write(block.data(), from.read(block.data(), std::ssize(block)).gcount());
    }
  };
  Report report{
      .method = fmt::format("{} parts of {} frames into one MP4, until it is on the disk; medians "
                            "of {} rounds",
                            part_count, frames, rounds),
      .rows = interleave({contender("Reel, C++", [&] { join(joined, parts).value(); }),
                          contender("reel join", [&] { run_program(command); }),
                          contender("ffmpeg -f concat", concat), contender("copy", copy, false)},
                         rounds)};
  for (const char* name : {"Reel, C++", "reel join"})
    report.goals.push_back(near_limit(name, report[name]["ms"] / report["copy"]["ms"]));
  return report;
}

}  // namespace reel::bench
