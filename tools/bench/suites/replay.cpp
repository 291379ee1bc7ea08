#include <fmt/core.h>
#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "tools/bench/game_with_audio.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"

namespace reel::bench {
namespace {

struct MemoryUsage {
  double heap = 0;
  double resident = 0;

  static MemoryUsage now() {
    release_free_memory();
    const struct mallinfo2 heap = mallinfo2();
    return {static_cast<double>(heap.uordblks + heap.hblkhd), resident_bytes()};
  }
  MemoryUsage operator-(const MemoryUsage& other) const {
    return {heap - other.heap, resident - other.resident};
  }
};

Recorder stopped_after(const GameWithAudio& game, const std::string& output,
                       const RecordingSpec& job, int frames) {
  Recorder recorder = game.start(output, job);
  const AudioSource source = recorder.add_audio({}).value();
  for (int frame = 0; frame < frames; ++frame) {
    game.push_audio(source, frame, job.fps);
    game.capture(recorder, frame);
  }
  recorder.stop().value();
  return recorder;
}

std::vector<Row> time_saves(Recorder& recorder, int frames, int rounds) {
  const ScratchFolder folder;
  const std::string original = folder.file("original.mp4");
  recorder.save_replay(original).result().value();
  check_frame_count(original, frames);
  std::string bytes(std::filesystem::file_size(original), 0);
  std::ifstream(original, std::ios::binary).read(bytes.data(), std::ssize(bytes));

  const std::string path = folder.file("copy.mp4");
  const auto timed = [&](const std::function<void()>& make) {
    return [&, make] {
      const Stopwatch watch;
      make();
      const double ms = watch.ms();
      if (std::filesystem::file_size(path) != bytes.size())
        throw std::runtime_error("the copy has another size");
      std::filesystem::remove(path);
      return Figures{{"ms", ms}, {"MB", static_cast<double>(bytes.size()) / 1e6}};
    };
  };
  const auto write = [&] {
    std::ofstream(path, std::ios::binary).write(bytes.data(), std::ssize(bytes));
  };
  return interleave({{"save_replay", timed([&] { recorder.save_replay(path).result().value(); })},
                     {"one write", timed(write)},
                     {"copy_file", timed([&] { std::filesystem::copy_file(original, path); })}},
                    rounds);
}

}  // namespace

Report replay_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(15);
  const int frames = options.size == size_1080p ? options.frames.value_or(30 * 60)
                                                : std::min(options.frames_for_size(900), 30 * 60);
  const GameWithAudio game(options.size, options.content);
  const ScratchFolder folder;
  const int few = std::min(frames, 60);
  // What a first recording loads, and the frames that any recorder keeps, are not the buffer's.
  stopped_after(game, folder.file("first.mp4"), {}, few);
  const MemoryUsage at_first = MemoryUsage::now();
  const Recorder plain = stopped_after(game, folder.file("plain.mp4"), {}, few);
  const MemoryUsage with_plain = MemoryUsage::now();
  const RecordingSpec job{.reel_settings = {fmt::format("replay={}", frames / 60 + 1)}};
  Recorder recorder = stopped_after(game, "", job, frames);
  const MemoryUsage gained = MemoryUsage::now() - with_plain;
  const double heap = gained.heap - (with_plain - at_first).heap;
  Report report{
      .method = fmt::format("{:.3g} s at 60 fps, x264 {} CRF {} and AAC, saved after the stop; "
                            "medians of {} rounds, none synced; the heap is what the process "
                            "gains with this recorder, beyond one with no buffer",
                            frames / 60.0, x264_preset, x264_crf, rounds),
      .rows = time_saves(recorder, frames, rounds)};
  const auto packets = static_cast<double>(recorder.stats().replay_bytes);
  report.rows.push_back({"packets in the buffer", {{"MB", packets / 1e6}}});
  report.rows.push_back({"its heap", {{"MB", heap / 1e6}}});
  report.rows.push_back({"resident, with all the recorder", {{"MB", gained.resident / 1e6}}});

  const bool applies = options.size == size_1080p && frames == 30 * 60;
  const double copy_ms = std::min(report["one write"]["ms"], report["copy_file"]["ms"]);
  report.goals = {
      {"save / the faster copy", report["save_replay"]["ms"] / copy_ms, Bound::at_most, 2, applies},
      {"heap / packets", heap / packets, Bound::at_most, 1.2, applies}};
  return report;
}

}  // namespace reel::bench
