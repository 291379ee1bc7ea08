#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <deque>
#include <thread>

#include "base/clock.hpp"
#include "tests/faults/fault_case.hpp"
#include "tests/faults/injector.hpp"
#include "tests/support/audio.hpp"

namespace reel::test {
namespace {

/// A child process that is to be killed, and a number that it leaves behind.
class Victim {
 public:
  explicit Victim(const std::function<void(std::atomic<double>& note)>& life)
      : note_(static_cast<std::atomic<double>*>(mmap(nullptr, sizeof *note_, PROT_READ | PROT_WRITE,
                                                     MAP_SHARED | MAP_ANONYMOUS, -1, 0))),
        id_(fork()) {
    if (id_ != 0) return;
    alarm(120);
    life(*note_);
    _exit(0);
  }
  ~Victim() { munmap(note_, sizeof *note_); }
  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;

  /// Waits for its end. False if it got to the end of its life.
  bool was_killed() const {
    int status = 0;
    waitpid(id_, &status, 0);
    const bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    EXPECT_TRUE(killed || status == 0) << status;
    return killed;
  }

  double note() const { return *note_; }

 private:
  std::atomic<double>* note_;
  pid_t id_;
};

struct Doom {
  std::string file;
  std::string settings;
  bool has_sound;
  double moment;
  std::optional<double> stop_before{};  // It has begun to stop this long before it is killed.
};

Doom seeded_doom(Dice& dice) {
  Doom doom{dice.of({"a.mp4", "a.mp4", "a.mov", "a.mkv", "a.mkv", "a.webm", "a.m3u8", "a.gif"}),
            dice.of({"fps=60", "fps=30", "fps=24", "fps=5"}), !dice.one_in(3), dice.between(2, 7)};
  if (dice.one_in(3)) doom.stop_before = dice.between(0, 0.02);
  if (doom.file == "a.gif") return doom.has_sound = false, doom;
  doom.settings += dice.of({"", "", " vfr=true", " bitrate=100k", " threads=4"});
  if (doom.file == "a.m3u8") return doom;
  doom.settings += dice.of({"", "", " keyframe-interval=60", " split-time=3", " replay=5"});
  if (doom.file != "a.webm") doom.settings += dice.of({"", "", " preset=medium", " codec=hevc"});
  return doom;
}

/// Records by the real clock, and notes how far it had come when it was killed.
void live_until(const Doom& doom, const std::string& path, std::atomic<double>& note) {
  const Settings settings = settings_of(doom.settings);
  Recorder recorder = Recorder::start(path, settings).value();
  std::optional<AudioSource> sound;
  if (doom.has_sound) sound = recorder.add_audio({.channels = 1}).value();
  const auto start = std::chrono::steady_clock::now();
  const double end = doom.moment - doom.stop_before.value_or(0);
  std::thread killer([&] {
    std::this_thread::sleep_until(start + time_of(doom.moment));
    note = std::min(doom.moment, end);
    std::raise(SIGKILL);
  });
  constexpr int rate = 30;
  const std::vector<float> samples(48000 / rate, 0.1F);
  for (int n = 0; n < end * rate; ++n) {
    // With vfr, the game stalls now and then.
    if (!settings.vfr || n / 45 % 2 == 0) recorder.submit(chart(n, small).view()).value();
    if (sound) sound->push(samples.data(), samples.size());
    std::this_thread::sleep_until(start + time_of(std::min(end, (n + 1.0) / rate)));
  }
  if (doom.stop_before) recorder.stop().value();
  killer.join();
}

/// The seconds of video in the folder's files, one after the other.
double seconds_that_play(const Folder& folder, const std::string& extension) {
  double seconds = 0;
  const std::vector<std::string> names = folder.names();
  for (const std::string& name : names) {
    EXPECT_TRUE(name.starts_with("a")) << name;
    if (!name.ends_with(extension)) continue;
    try {
      const DecodedVideo video = decode(folder / name);
      if (video.frames.empty()) throw std::runtime_error("it has no frame");
      // The last write may have been cut short.
      EXPECT_LE(video.errors, 2) << name;
      EXPECT_TRUE(std::ranges::is_sorted(video.frames, {}, &DecodedFrame::time)) << name;
      EXPECT_LE(chart_error(video.frames[0].image), 12) << name;
      const double shortest =
          video.frames.size() > 1 ? video.frames[1].time - video.frames[0].time : 0;
      const double shown =
          video.frames.back().time - video.frames[0].time + std::min(shortest, 0.2);
      // MP4 says for how long its last frame stays.
      seconds +=
          extension == ".mp4" || extension == ".mov" ? std::min(video.duration, shown + 1) : shown;
    } catch (const std::exception& failure) {
      EXPECT_EQ(name, names.back()) << failure.what();  // Only the newest may be too young.
    }
  }
  return seconds;
}

// A busy machine would add its own delay to the loss, so this is for a thorough run alone.
TEST(TimedKillsTest, TwoHundredKillsAtSeededMomentsLoseAtMostTwoSeconds) {
  constexpr int at_once = 10;
  double worst = 0;
  for (int first = 0; first < 200; first += at_once) {
    std::deque<Folder> folders;
    std::deque<Victim> victims;
    std::vector<Doom> dooms;
    for (int number = first; number < first + at_once; ++number) {
      Dice dice(number);
      const Doom& doom = dooms.emplace_back(seeded_doom(dice));
      const std::string path = folders.emplace_back() / doom.file;
      victims.emplace_back([&](auto& note) { live_until(doom, path, note); });
    }
    for (const Victim& victim : victims) EXPECT_TRUE(victim.was_killed());
    for (int i = 0; i < at_once; ++i) {
      const Doom& doom = dooms[i];
      const Trial trial(doom.file + " " + doom.settings + (doom.has_sound ? ", sound" : "") +
                        " at " + std::to_string(doom.moment));
      const bool is_hls = doom.file == "a.m3u8";
      const double lost =
          victims[i].note() - seconds_that_play(folders[i], is_hls ? ".ts" : doom.file.substr(1));
      EXPECT_LE(lost, 2);
      worst = std::max(worst, lost);
    }
  }
  std::printf("The worst loss was %.2f s\n", worst);
}

/// Runs `life` once for each of its calls that changes a file, and kills it in that call.
void kill_at_each_write(const std::function<void(const Folder&, std::atomic<double>&)>& life,
                        const std::function<void(const Folder&, double note)>& check) {
  int kills = 0;
  for (bool killed = true; killed; ++kills) {
    const Trial trial("call " + std::to_string(kills + 1));
    const Folder folder;
    const Victim victim([&](auto& note) {
      const Injector injector({.fault = Fault::kill, .visit = kills + 1});
      const Exposed exposed(true);
      life(folder, note);
    });
    killed = victim.was_killed();
    check(folder, victim.note());
  }
  EXPECT_GT(kills, 3);
}

TEST(KillsTest, AKillInAnyWriteWhileAStopFinishesTheFileLeavesItPlayingAndAlone) {
  for (const std::string extension : {".mp4", ".mkv"}) {
    const auto life = [&](const Folder& folder, std::atomic<double>& is_stopping) {
      Recorder recorder = Recorder::start(folder / ("a" + extension), {.fps = 2}).value();
      for (int n = 0; n < 7; ++n) {
        const Image image = chart(n, small);
        FrameView view = image.view();
        view.time = n * 500ms;
        recorder.submit(view).value();
        eventually([&] { return recorder.stats().write_time.count > static_cast<unsigned>(n); });
      }
      is_stopping = 1;
      recorder.stop().value();
    };
    kill_at_each_write(life, [&](const Folder& folder, double is_stopping) {
      EXPECT_GE(seconds_that_play(folder, extension), 1.5 * is_stopping);
      EXPECT_LE(folder.names().size(), 1U);
    });
  }
}

TEST(KillsTest, AKilledJoinClipOrPictureLeavesAWholeFileOrNone) {
  const Folder parts;
  record_charts(parts / "1.mkv", settings_of("mode=offline threads=1"), 5);
  const auto life = [&](const Folder& folder, std::atomic<double>&) {
    join(folder / "joined.mp4", {parts / "1.mkv"}).value();
    write_image(chart(0, small).view(), folder / "picture.png").value();
    record_charts(folder / "numbered.png", settings_of("mode=offline threads=1"), 1);
    Recorder recorder = Recorder::start("", settings_of("mode=offline replay=5")).value();
    recorder.submit(chart(0, small).view()).value();
    recorder.stop().value();
    recorder.save_replay(folder / "clip.mp4").result().value();
  };
  kill_at_each_write(life, [](const Folder& folder, double) {
    for (const std::string& name : folder.names()) {
      EXPECT_EQ(played(folder / name), counting(name == "joined.mp4" ? 5 : 1)) << name;
    }
  });
}

}  // namespace
}  // namespace reel::test
