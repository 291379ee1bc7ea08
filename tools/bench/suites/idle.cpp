#include <fmt/core.h>
#include <sys/resource.h>

#include <thread>

#include "tools/bench/game_with_audio.hpp"
#include "tools/bench/peer_recording.hpp"
#include "tools/bench/suites/suite.hpp"

namespace reel::bench {
namespace {

using namespace std::chrono_literals;

constexpr const char* start_column = "start and first capture, ms";
constexpr const char* paused_column = "paused call, us";
constexpr const char* early_column = "call with no frame due, us";
constexpr const char* wakes_column = "wakes while paused";

// A thread that is woken goes back to sleep, which the kernel counts.
double sleeps_of_other_threads() {
  rusage all{};
  rusage own{};
  getrusage(RUSAGE_SELF, &all);
  getrusage(RUSAGE_THREAD, &own);
  return static_cast<double>(all.ru_nvcsw - own.ru_nvcsw);
}

Figures start_and_idle(const GameWithAudio& game, const std::string& convert, Time settling) {
  const ScratchFolder folder;
  // So low a rate that no second frame falls due, however long the first one takes.
  const RecordingSpec job{
      .mode = Mode::realtime, .reel_settings = {convert, "fps=0.01"}, .ffmpeg_output = ""};
  release_free_memory();
  const Stopwatch starting;
  Recorder recorder = game.start(folder.file("a.mp4"), job);
  const AudioSource audio = recorder.add_audio({}).value();
  game.capture(recorder, 0);
  Figures figures{{start_column, starting.ms()}};

  const auto call_us = [&] {
    constexpr int calls = 10'000;
    const Stopwatch watch;
    for (int call = 0; call < calls; ++call) game.capture(recorder, 0);
    return watch.ms() * 1e3 / calls;
  };
  while (recorder.stats().encoded == 0) {
    std::this_thread::sleep_for(1ms);
    recorder.poll().value();
  }
  recorder.poll().value();
  figures.push_back({early_column, call_us()});

  recorder.pause().value();
  std::this_thread::sleep_for(settling);
  const double before = sleeps_of_other_threads();
  figures.push_back({paused_column, call_us()});
  game.push_audio(audio, 0, 60);
  std::this_thread::sleep_for(settling);
  figures.push_back({wakes_column, sleeps_of_other_threads() - before});
  recorder.stop().value();
  return figures;
}

}  // namespace

Report idle_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(3);
  const Time settling = Time(10ms) * options.frames.value_or(70);
  const GameWithAudio game(options.size, options.content);
  const auto contender = [&](const char* convert) {
    return Contender{convert, [=, &game] { return start_and_idle(game, convert, settling); }};
  };
  Report report{
      .method = fmt::format("real time, with sound and the default encoder; medians of {} rounds; "
                            "wakes are of all other threads, in {} ms",
                            rounds, settling / 1ms),
      .rows = interleave({contender("convert=auto"), contender("convert=gpu")}, rounds)};
  const Row& own = report.rows[0];
  report.goals = {{start_column, own[start_column], Bound::under, 16.7},
                  {early_column, own[early_column], Bound::under, 1},
                  {paused_column, own[paused_column], Bound::under, 1},
                  {wakes_column, own[wakes_column], Bound::at_most, 0}};
  return report;
}

}  // namespace reel::bench
