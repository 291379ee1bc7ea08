#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "tools/bench/encoder_meter.hpp"
#include "tools/bench/game/game.hpp"
#include "tools/bench/machine.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/run_program.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/video_check.hpp"
#include "tools/reel/ipc/shared_memory.hpp"
#include "tools/reel/launch/virtual_display.hpp"

namespace reel::bench {
namespace {

namespace fs = std::filesystem;

constexpr int launch_fps = 30;
constexpr const char* ssr_program = "simplescreenrecorder";
constexpr const char* game_fps_column = "game fps";
constexpr const char* recorder_cpu_column = "ms outside encoder";

enum class RecorderKind { none, reel, x11grab, ssr };

struct Setup {
  const char* name;
  RecorderKind recorder;
  const char* flags = "";
  int game_fps = 0;
};

class ChildProcess {
 public:
  ChildProcess(const Command& words, const launch::ChildEnvironment& environment, int output)
      : name_(words[0]),
        id_(launch::spawn(
            {launch::find_program(name_).value_or(name_), words, environment, output, output})) {}
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess() {
    if (id_ != 0 && kill(id_, SIGTERM) == 0) waitpid(id_, nullptr, 0);
  }

  void check_alive() {
    if (waitpid(id_, nullptr, WNOHANG) == 0) return;
    id_ = 0;
    throw std::runtime_error(name_ + " ended early");
  }
  pid_t id() const { return id_; }

 private:
  std::string name_;
  pid_t id_;
};

double cpu_seconds_of(pid_t process) {
  clockid_t clock{};
  return clock_getcpuclockid(process, &clock) == 0 ? seconds_on(clock) : 0;
}

double preload_thread_cpu_seconds(pid_t game) {
  for (const fs::path& thread : fs::directory_iterator(fmt::format("/proc/{}/task", game))) {
    if (launch::content_of(thread / "comm") != "reel-shim\n") continue;
    return std::stod(launch::content_of(thread / "schedstat")) / 1e9;
  }
  return 0;
}

std::int64_t number_on(const AVFrame& frame) {
  const int cell = barcode_cell(frame.width);
  const std::uint8_t* row =
      Plane{frame.data[0], frame.linesize[0]}.row(frame.height - 1 - cell / 2);
  std::int64_t number = 0;
  for (int bit = 0; bit < barcode_bits; ++bit)
    number |= std::int64_t{row[bit * cell + cell / 2] > 128} << bit;
  return number;
}

struct CounterSample {
  double seconds;
  std::int64_t frames;
  double presenting_cpu;  // The game's swaps, the preloaded library's thread and the X server.
  double recorder_cpu;    // Less its encoder.
};

/// Runs one game on one display, under each screen recorder in turn.
class RecordBench {
 public:
  RecordBench(Size size, double seconds) : size_(size), seconds_(seconds) {
    const std::set<pid_t> before = launch::descendants();
    display_.emplace(size, folder_.file("")).direct(environment_);
    x_server_ = *launch::descendants(before).begin();
  }

  Figures run(const Setup& setup) {
    const auto [start, end] = play(setup);
    const auto frames = static_cast<double>(end.frames - start.frames);
    const double presenting = end.presenting_cpu - start.presenting_cpu;
    Figures figures{{game_fps_column, frames / (end.seconds - start.seconds)}};
    if (setup.recorder == RecorderKind::none) {
      presenting_alone_ = presenting / frames;
      return figures;
    }
    check_x264_settings(video_, first_settings_);
    double recorded = 0;
    std::set<std::int64_t> seen;
    for_each_picture(video_, [&](const AVFrame& frame) {
      const std::int64_t number = number_on(frame);
      if (number < start.frames || number >= end.frames) return;
      ++recorded;
      seen.insert(number);
    });
    const auto distinct = static_cast<double>(seen.size());
    figures.push_back({"new frames/s", distinct / (end.seconds - start.seconds)});
    figures.push_back({"doubled", recorded - distinct});
    if (setup.game_fps > 0) {
      figures.push_back({"missed", frames - distinct});
    } else {
      // A repeat costs Reel nothing outside the encoder, so only its new frames count.
      const double cpu =
          end.recorder_cpu - start.recorder_cpu + presenting - presenting_alone_ * frames;
      const double charged_frames = setup.recorder == RecorderKind::reel ? distinct : recorded;
      figures.push_back({recorder_cpu_column, cpu * 1e3 / std::max(charged_frames, 1.0)});
    }
    return figures;
  }

 private:
  Command reel_command(const Setup& setup) const {
    return Command{beside_this_program("reel"), "record", "-o", video_} +
           words_in(fmt::format("--no-sound --fps {} --codec {} --preset {} --crf {} --threads 1 "
                                "--option tune=zerolatency {} --",
                                launch_fps, x264_codec, x264_preset, x264_crf, setup.flags));
  }

  Command x11grab_command(const Setup& setup) const {
    return words_in(fmt::format("ffmpeg -nostdin -v error -f x11grab -draw_mouse 0 -framerate {} "
                                "-video_size {}x{} -i",
                                launch_fps, size_.width, size_.height)) +
           Command{display_->name()} +
           words_in(fmt::format("-vf {} -colorspace bt709 -color_range tv "
                                "-c:v {} -preset {} -crf {} -g {} -threads 1 -tune zerolatency {}",
                                Swscale::as_ffmpeg_filter, x264_codec, x264_preset, x264_crf,
                                x264_keyint(launch_fps), setup.flags)) +
           Command{video_};
  }

  // It grabs the screen. Its library for the inside of a game crashes on glibc 2.36.
  Command ssr_command() const {
    const std::string settings = folder_.file("ssr.conf");
    std::ofstream(settings) << fmt::format(
        "[input]\nvideo_area=fixed\nvideo_x=0\nvideo_y=0\nvideo_w={}\nvideo_h={}\nvideo_frame_rate="
        "{}\n"
        "video_record_cursor=false\naudio_enabled=false\n[record]\nhotkey_enable=false\n"
        "[output]\nfile={}\nadd_timestamp=false\ncontainer=mkv\nvideo_codec=other\n"
        "video_codec_av={}\nvideo_options=\"preset={},crf={},g={},threads=1,tune=zerolatency\"\n",
        size_.width, size_.height, launch_fps, video_, x264_codec, x264_preset, x264_crf,
        x264_keyint(launch_fps));
    return {"HOME=" + folder_.file(""),
            "XDG_RUNTIME_DIR=" + folder_.file(""),
            ssr_program,
            "--settingsfile=" + settings,
            "--logfile=" + folder_.file("ssr.log"),
            "--no-systray",
            "--start-hidden",
            "--start-recording"};
  }

  std::pair<CounterSample, CounterSample> play(const Setup& setup) const {
    fs::remove(video_);
    const std::string counters_path = folder_.file("counters");
    std::ofstream(counters_path) << std::string(sizeof(GameCounters), '\0');
    const ipc::SharedMemory memory(
        ipc::Descriptor(open(counters_path.c_str(), O_RDWR | O_CLOEXEC)));
    const auto& counters = *reinterpret_cast<const GameCounters*>(memory.data());

    const Command metered = encoder_meter_prefix();
    const Command game{beside_this_program("reel-bench-game"), std::to_string(size_.width),
                       std::to_string(size_.height), std::to_string(setup.game_fps), counters_path};
    // SimpleScreenRecorder logs a great deal.
    const ipc::Descriptor log(
        open(folder_.file("log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    const int output = setup.recorder == RecorderKind::ssr ? log.get() : -1;
    ChildProcess first(
        setup.recorder == RecorderKind::reel ? metered + reel_command(setup) + game : game,
        environment_, -1);
    std::optional<ChildProcess> second;
    const auto wait_until = [&](const std::function<bool()>& done) {
      while (!done()) {
        first.check_alive();
        if (second) second->check_alive();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
      }
    };
    const auto play_for = [&](double seconds) {
      const Stopwatch watch;
      wait_until([&, enough = counters.frames + 3] {
        return watch.seconds() >= seconds && counters.frames >= enough;
      });
    };
    play_for(0);
    if (setup.recorder == RecorderKind::x11grab || setup.recorder == RecorderKind::ssr) {
      second.emplace(
          metered + (setup.recorder == RecorderKind::ssr ? ssr_command() : x11grab_command(setup)),
          environment_, output);
      wait_until([&] { return fs::exists(video_); });
    }

    const Stopwatch watch;
    const auto read = [&] {
      const pid_t recorder = second ? second->id() : first.id();
      return CounterSample{watch.seconds(), counters.frames,
                           static_cast<double>(counters.swap_cpu_ns) / 1e9 +
                               preload_thread_cpu_seconds(counters.process) +
                               cpu_seconds_of(x_server_),
                           cpu_seconds_of(recorder) - encoder_cpu_seconds()};
    };
    // Starting up and finishing are left out for every recorder.
    // In a game's first two seconds, reel record reads every frame and not only those that are due.
    play_for(seconds_ >= 1 ? 2.2 : seconds_ / 4);
    const CounterSample start = read();
    play_for(seconds_);
    const CounterSample end = read();
    // A signal ends SimpleScreenRecorder at once, with its file cut at the last keyframe.
    play_for(setup.recorder == RecorderKind::ssr ? keyframe_seconds + 1 : seconds_ / 8);
    return {start, end};
  }

  Size size_;
  double seconds_;
  ScratchFolder folder_;
  std::string video_ = folder_.file("video.mp4");
  std::optional<launch::VirtualDisplay> display_;
  launch::ChildEnvironment environment_;
  pid_t x_server_ = 0;
  double presenting_alone_ = 0;  // For each frame, in this round.
  std::string first_settings_;
};

}  // namespace

Report launch_suite(const SuiteOptions& options) {
  constexpr Setup alone{"no recorder", RecorderKind::none};
  constexpr Setup own{"reel record", RecorderKind::reel};
  constexpr Setup ring{"  --readback ring", RecorderKind::reel, "--readback ring"};
  constexpr Setup grab{"x11grab", RecorderKind::x11grab};
  constexpr Setup own_paced{"paced: reel --vfr", RecorderKind::reel, "--vfr", launch_fps};
  constexpr Setup grab_paced{"paced: x11grab vfr", RecorderKind::x11grab, "-fps_mode vfr",
                             launch_fps};

  const int rounds = options.rounds.value_or(3);
  const double seconds = static_cast<double>(options.frames.value_or(4 * launch_fps)) / launch_fps;
  RecordBench bench(options.size, seconds);
  std::vector<Contender> contenders;
  for (const Setup& setup : {alone, own, ring, grab, own_paced, grab_paced}) {
    contenders.push_back({setup.name, [&bench, setup] { return bench.run(setup); }});
  }
  if (launch::find_program(ssr_program) && seconds >= 1) {
    constexpr Setup ssr{"SimpleScreenRecorder", RecorderKind::ssr};
    contenders.push_back({ssr.name, [&bench, ssr] { return bench.run(ssr); }});
  }
  Report report{
      .method = fmt::format(
          "a game under Xvfb, flat out or paced at the video's {} fps; x264 {} CRF {}, "
          "zerolatency, "
          "one thread; medians of {} rounds of {:.1f} s; CPU for each recorded frame, with what "
          "is added in the game and the X server",
          launch_fps, x264_preset, x264_crf, rounds, seconds),
      .rows = interleave(contenders, rounds)};

  const auto fps_lost = [&](const Setup& setup) {
    return report[alone.name][game_fps_column] - report[setup.name][game_fps_column];
  };
  const bool applies = options.size == size_1080p;
  report.goals = {{"CPU outside the encoder, x11grab / Reel",
                   report[grab.name][recorder_cpu_column] / report[own.name][recorder_cpu_column],
                   Bound::at_least, 3, applies},
                  {"game's frame rate lost, Reel / x11grab", fps_lost(own) / fps_lost(grab),
                   Bound::at_most, 0.5, applies},
                  {"frames missed or doubled with vfr",
                   report[own_paced.name]["missed"] + report[own_paced.name]["doubled"],
                   Bound::at_most, 0, applies}};
  return report;
}

}  // namespace reel::bench
