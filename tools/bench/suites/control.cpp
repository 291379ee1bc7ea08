#include <fmt/core.h>

#include <future>
#include <map>

#include "tools/bench/game_with_audio.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {
namespace {

/// Times the calls of real-time recordings, one call between each two frames.
class ControlTimer {
 public:
  static constexpr int fps = 30;

  void record(const GameWithAudio& game, int frames) {
    const ScratchFolder folder;
    const RecordingSpec job{.fps = fps, .mode = Mode::realtime, .reel_settings = {"replay=30"}};
    std::optional<Recorder> recorder =
        timed(start_row, [&] { return game.start(folder.file("video.mp4"), job); });
    const AudioSource source =
        timed("add_audio, the first", [&] { return recorder->add_audio({}); }).value();

    std::vector<std::future<double>> saves;
    std::optional<Output> shared;
    std::optional<Output> second;
    const auto call_control = [&](int step, const std::string& path) {
      Recorder& it = *recorder;
      const Settings small{.fps = fps, .size = size_360p};
      switch (step) {
        case 0: return timed("mark", [&] { return it.mark("Boss down"); }).value();
        case 1: shared = timed("add_output", [&] { return it.add_output(path); }).value(); return;
        case 2:
          second =
              timed("add_output, own encode", [&] { return it.add_output(path, small); }).value();
          return;
        case 3: return timed("pause", [&] { return it.pause(); }).value();
        case 4: return timed("resume", [&] { return it.resume(); }).value();
        case 5: return void(timed("add_audio", [&] { return it.add_audio({}); }).value());
        case 6: return void(timed("Output::stop", [&] { return second->stop(); }));
        case 7: return void(timed("Output::stop", [&] { return shared->stop(); }));
        case 8: return timed("split", [&] { return it.split(); }).value();
        case 9: {
          const Stopwatch watch;
          const Pending<void> saving = timed("save_replay", [&] { return it.save_replay(path); });
          saves.push_back(std::async(std::launch::async, [=] {
            saving.result().value();
            return watch.ms();
          }));
          return;
        }
        default: return;
      }
    };
    play_paced(fps, frames, [&](int frame) {
      // Each call comes as a game would make it, while Reel's threads have the last frame.
      game.push_audio(source, frame, fps);
      game.capture(*recorder, frame);
      if (frame >= opening_frames(frames))
        call_control((frame - opening_frames(frames)) % fps,
                     folder.file(fmt::format("{}.mp4", frame)));
      return 0.0;
    });

    const Pending<void> stopping = timed("stop_async", [&] { return recorder->stop_async(); });
    while (!stopping.wait(Time(std::chrono::seconds(1)) / fps)) game.capture(*recorder, 0);
    stopping.result().value();
    for (std::future<double>& save : saves) samples_[saved_row].wall.push_back(save.get());
    timed(destroy_row, [&] { return recorder.reset(), 0; });
  }

  std::vector<Row> rows() const {
    std::vector<Row> rows;
    for (const auto& [name, samples] : samples_) {
      rows.push_back({name,
                      {{"calls", static_cast<double>(samples.wall.size())},
                       {"p50 ms", percentile(samples.wall, 50)},
                       {"longest ms", percentile(samples.wall, 100)}}});
      if (!samples.cpu.empty())
        rows.back().figures.push_back({"most CPU ms", percentile(samples.cpu, 100)});
    }
    std::ranges::stable_partition(rows, is_control_call);
    return rows;
  }

  static bool is_control_call(const Row& row) { return !row.name.starts_with('('); }

 private:
  static constexpr const char* start_row = "(start)";
  static constexpr const char* saved_row = "(until a live replay is on disk)";
  static constexpr const char* destroy_row = "(destroying the stopped recorder)";

  struct Samples {
    std::vector<double> wall;
    std::vector<double> cpu;
  };

  template <class Call>
  std::invoke_result_t<Call> timed(const char* name, const Call& call) {
    const double cpu_before = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    const Stopwatch watch;
    auto result = call();
    const double ms = watch.ms();
    const double cpu_ms = (seconds_on(CLOCK_THREAD_CPUTIME_ID) - cpu_before) * 1e3;
    samples_[name].wall.push_back(ms);
    samples_[name].cpu.push_back(cpu_ms);
    return result;
  }

  std::map<std::string, Samples> samples_;
};

}  // namespace

Report control_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(5);
  const int frames = std::max(options.frames.value_or(2 * ControlTimer::fps), 10);
  const GameWithAudio game(options.size, options.content);
  ControlTimer timer;
  for (int round = 0; round < rounds; ++round) timer.record(game, frames);
  Report report{.method = fmt::format("real time at {} fps with sound, a file and a replay buffer; "
                                      "{} recordings of {} frames; each call right after a capture",
                                      ControlTimer::fps, rounds, frames),
                .rows = timer.rows()};
  double longest = 0;
  for (const Row& row : report.rows) {
    if (ControlTimer::is_control_call(row)) longest = std::max(longest, row["longest ms"]);
  }
  report.goals = {
      {"the longest control call, ms", longest, Bound::at_most, 1, options.size == size_1080p}};
  return report;
}

}  // namespace reel::bench
