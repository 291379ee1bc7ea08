#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <span>
#include <thread>

#include "tests/support/audio.hpp"
#include "tests/support/basics.hpp"

namespace reel::test {
namespace {

struct CutFormat {
  std::string extension;
  std::string codec;
  int rate;
  FrameRate fps;

  bool is_lossless() const { return codec == "flac" || codec == "pcm"; }
  bool is_mp4() const { return extension == "mp4" || extension == "mov"; }
  std::int64_t sample_at(int frame) const {
    return (std::int64_t{2} * frame * rate * fps.seconds + fps.frames) /
           (std::int64_t{2} * fps.frames);
  }
};

void PrintTo(const CutFormat& format, std::ostream* out) {
  *out << format.codec << " in " << format.extension;
}

/// Two tones that do not repeat together. One sample's slip changes their sum by up to 0.07.
float chord_at(std::int64_t sample, int track) {
  const double n = static_cast<double>(sample) * (1 + 0.2 * track);
  return static_cast<float>(0.25 * (std::sin(0.11 * n) + std::sin(std::numbers::sqrt3 * 0.1 * n)));
}

class AudioCutTest : public testing::TestWithParam<CutFormat> {
 protected:
  static constexpr int tracks = 2;

  std::string path(const std::string& stem) const {
    return folder / (stem + "." + GetParam().extension);
  }

  void start(const std::string& settings) {
    const CutFormat& format = GetParam();
    const Settings all =
        settings_of(fmt::format("mode=offline fps={}/{} audio-codec={} {}", format.fps.frames,
                                format.fps.seconds, format.codec, settings));
    recorder.emplace(Recorder::start(path("run"), all).value());
    for (const char* track : {"game", "voice"})
      sources.push_back(
          recorder->add_audio({.rate = format.rate, .channels = 1, .track = track}).value());
  }

  void play_until(int end) {
    for (; frame < end; ++frame) {
      for (int track = 0; track < tracks; ++track) {
        std::vector<float> block;
        for (auto n = GetParam().sample_at(frame); n < GetParam().sample_at(frame + 1); ++n)
          block.push_back(chord_at(n, track));
        sources[track].push(block.data(), block.size());
      }
      recorder->submit(chart(frame, small).view()).value();
    }
  }

  /// The largest difference from the chord. A lossy codec blurs where the chord begins and `stops`.
  static float error_of(std::span<const float> samples, std::int64_t first, int track,
                        std::int64_t stops) {
    const std::int64_t blurred = GetParam().is_lossless() ? 0 : 1500;
    float worst = 0;
    for (std::int64_t n = first; const float sample : samples) {
      if (n >= blurred && n < stops - blurred)
        worst = std::max(worst, std::abs(sample - chord_at(n, track)));
      ++n;
    }
    return worst;
  }

  static float tolerance() { return GetParam().is_lossless() ? 1.0F / 32768 : 0.03F; }

  /// Checks that a file has the frames from `first` up to `end`, and just their samples.
  void expect_range(const std::string& file, int first, int end, int last_played) const {
    SCOPED_TRACE(file);
    const CutFormat& format = GetParam();
    const DecodedVideo video = decode(file);
    ASSERT_EQ(video.chart_numbers(), counting(end, first));
    EXPECT_EQ(video.frames[0].time, 0);
    const std::int64_t count = format.sample_at(end) - format.sample_at(first);
    for (int track = 0; track < tracks; ++track) {
      const DecodedAudio audio = decode_audio(file, track);
      // In Matroska, FFmpeg takes the time of a packet before zero from those that follow.
      if (format.is_mp4() || count >= 1024) {
        EXPECT_NEAR(audio.start, 0, format.is_mp4() ? 0 : 0.0021);
      }
      if (format.is_mp4()) {
        EXPECT_EQ(std::llround(audio.duration * format.rate), count);
      }
      // FFmpeg may decode the whole of MP4's last packet, and of one that holds both cuts.
      const std::int64_t spare =
          (format.is_mp4() || count < 1024) && !format.is_lossless() ? 1023 : 0;
      ASSERT_THAT(std::ssize(audio.samples), AllOf(testing::Ge(count), testing::Le(count + spare)));
      EXPECT_LE(error_of(std::span(audio.samples).first(count), format.sample_at(first), track,
                         format.sample_at(last_played)),
                tolerance());
    }
  }

  Folder folder;
  std::optional<Recorder> recorder;
  std::vector<AudioSource> sources;
  int frame = 0;
};

TEST_P(AudioCutTest, EachPartHasJustTheSamplesOfItsFramesAndTheirJoinHasThemAll) {
  const std::vector<int> cuts{0, 7, 8, 9, 10, 11, 12, 32, 35, 64, 80};
  start("");
  for (const int cut : std::span(cuts).subspan(1)) {
    play_until(cut);
    ASSERT_OK(cut == cuts.back() ? recorder->stop() : recorder->split());
  }
  std::vector<std::string> parts;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    parts.push_back(path(i == 1 ? "run" : fmt::format("run_{:03}", i)));
    expect_range(parts.back(), cuts[i - 1], cuts[i], cuts.back());
  }

  // A join that starts at a later part counts its frames from another sample.
  for (const int skipped : {0, 6, 7}) {
    const std::string joined = folder / fmt::format("joined{}.mkv", skipped);
    ASSERT_OK(join(joined, {parts.begin() + skipped, parts.end()}, settings_of("audio-codec=pcm")));
    const std::int64_t first = GetParam().sample_at(cuts[skipped]);
    const std::int64_t end = GetParam().sample_at(cuts.back());
    for (int track = 0; track < tracks; ++track) {
      const DecodedAudio audio = decode_audio(joined, track);
      EXPECT_LE(std::abs(std::ssize(audio.samples) - (end - first)), skipped == 0 ? 0 : 1);
      EXPECT_LE(error_of(audio.samples, first, track, end), tolerance()) << skipped;
    }
  }
}

// A second lossy encode would change the samples, so equal ones show that the packets were copied.
TEST_P(AudioCutTest, AJoinOfARecordingsPartsKeepsTheirAudioUnchanged) {
  const std::vector<int> cuts{0, 7, 8, 32, 35, 64};
  start("");
  std::vector<std::string> parts;
  for (const int cut : std::span(cuts).subspan(1)) {
    parts.push_back(path(parts.empty() ? "run" : fmt::format("run_{:03}", parts.size() + 1)));
    play_until(cut);
    ASSERT_OK(cut == cuts.back() ? recorder->stop() : recorder->split());
  }
  const Settings same_codec = settings_of("overwrite=true audio-codec=" + GetParam().codec);
  ASSERT_OK(join(path("joined"), parts, same_codec));
  expect_range(path("joined"), 0, 64, 64);
  ASSERT_OK(join(path("later"), {parts.begin() + 2, parts.end()}, same_codec));
  const DecodedAudio later = decode_audio(path("later"), 1);
  EXPECT_LE(error_of(std::span(later.samples).first(9000), GetParam().sample_at(8), 1, INT_MAX),
            tolerance());

  // With a part left out, the next one does not go on from the one before.
  ASSERT_OK(join(path("cut"), {parts[0], parts[4]}, same_codec));
  const DecodedAudio cut = decode_audio(path("cut"), 0);
  EXPECT_LE(error_of(std::span(cut.samples).subspan(GetParam().sample_at(7) + 2000, 4000),
                     GetParam().sample_at(35) + 2000, 0, INT_MAX),
            0.1);

  frame = 0;
  sources.clear();
  start("overwrite=true");
  play_until(64);
  ASSERT_OK(recorder->stop());
  for (int track = 0; track < tracks; ++track)
    EXPECT_EQ(decode_audio(path("joined"), track).samples,
              decode_audio(path("run"), track).samples);
}

TEST_P(AudioCutTest, AnAddedOutputAndAClipHaveJustTheSamplesOfTheirFrames) {
  start("replay=10");
  play_until(17);
  const Output added = recorder->add_output(path("added")).value();
  const Output other =
      recorder->add_output(path("other"), settings_of("audio-codec=" + GetParam().codec)).value();
  play_until(41);
  const Pending<void> clip = recorder->save_replay(path("clip"), {.before = 100ms});
  added.stop();
  other.stop();
  play_until(60);
  ASSERT_OK(recorder->stop());
  ASSERT_OK(clip.result());
  for (const char* name : {"added", "other"}) expect_range(path(name), 17, 41, 41);
  expect_range(path("clip"), decode(path("clip")).chart_numbers().at(0), 41, 41);
}

TEST_P(AudioCutTest, AFileThatEndsWhileNoFramesComeHasItsLastSamplesAndTheRestGoesOnUnharmed) {
  start("replay=10");
  play_until(20);
  const Output added = recorder->add_output(path("added")).value();
  play_until(39);
  ASSERT_OK(recorder->split());
  play_until(41);
  ASSERT_OK(added.stop().result());
  ASSERT_OK(recorder->pause());
  ASSERT_OK(recorder->save_replay(path("clip"), {.before = 200ms}).result());
  ASSERT_OK(recorder->resume());
  play_until(60);
  ASSERT_OK(recorder->stop());
  expect_range(path("run"), 0, 39, 60);
  expect_range(path("run_002"), 39, 60, 60);
  expect_range(path("added"), 20, 39, 41);
  expect_range(path("added_002"), 39, 41, 41);
  expect_range(path("clip"), 20, 41, 41);
}

TEST_P(AudioCutTest, APartThatWasNeverFinishedIsInSyncAndJoins) {
  start("replay=1");
  play_until(17);
  ASSERT_OK(recorder->split());
  play_until(150);
  const std::string killed = path("killed");
  // An output that ends drains the encoder, and so lets the frames reach the file.
  ASSERT_OK(recorder->save_replay(path("clip")).result());
  ASSERT_TRUE(eventually([&] {
    try {
      write_file(killed, read_file(path("run_002")));
      return decode_audio(killed).samples.size() > 40000;
    } catch (const std::exception&) {
      return false;
    }
  }));
  ASSERT_OK(recorder->stop());

  EXPECT_EQ(decode(killed).frames.at(0).time, 0);
  const DecodedAudio audio = decode_audio(killed);
  const std::int64_t lead_in = GetParam().is_mp4() ? std::llround(-audio.start * audio.rate) : 0;
  ASSERT_THAT(lead_in, AllOf(testing::Ge(0), testing::Le(2048)));
  EXPECT_LE(error_of(std::span(audio.samples).subspan(lead_in, 20000), GetParam().sample_at(17), 0,
                     INT32_MAX),
            tolerance());

  ASSERT_OK(join(folder / "joined.mkv", {path("run"), killed}, settings_of("audio-codec=pcm")));
  const DecodedAudio joined = decode_audio(folder / "joined.mkv");
  ASSERT_GE(joined.samples.size(), 30000U);
  EXPECT_LE(error_of(std::span(joined.samples).first(30000), 0, 0, INT32_MAX), tolerance());
}

TEST(RealTimeAudioCutTest, AClipSavedInAPauseHasAudioForItsLastFrame) {
  const Folder folder;
  Recorder recorder = Recorder::start("", settings_of("fps=25 replay=10")).value();
  const AudioSource source = recorder.add_audio({.channels = 1}).value();
  const std::vector<float> block(1920, 0.1F);
  for (int n = 0; n < 5; ++n) {
    if (n > 0) std::this_thread::sleep_for(40ms);
    ASSERT_OK(recorder.submit(chart(n, small).view()));
    source.push(block.data(), block.size());
  }
  ASSERT_OK(recorder.pause());
  ASSERT_OK(recorder.save_replay(folder / "clip.mkv").result());
  const int frames = decode(folder / "clip.mkv").ticks(25).back() + 1;
  EXPECT_EQ(decode_audio(folder / "clip.mkv").samples.size(), frames * block.size());
}

INSTANTIATE_TEST_SUITE_P(Formats, AudioCutTest,
                         testing::Values(CutFormat{"mp4", "aac", 44100, {60000, 1001}},
                                         CutFormat{"mp4", "opus", 48000, {60000, 1001}},
                                         CutFormat{"mov", "aac", 48000, 60},
                                         CutFormat{"mov", "pcm", 44100, {60000, 1001}},
                                         CutFormat{"mkv", "aac", 44100, {60000, 1001}},
                                         CutFormat{"mkv", "flac", 48000, {60000, 1001}},
                                         CutFormat{"mkv", "pcm", 44100, 50},
                                         CutFormat{"webm", "opus", 48000, {60000, 1001}}));

}  // namespace
}  // namespace reel::test
