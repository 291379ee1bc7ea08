#include <reel/reel.h>

#include "encoder/ffmpeg/av.hpp"
#include "tests/support/basics.hpp"

namespace reel::test {
namespace {

/// The codec of each stream, with spaces between them.
std::string codecs_of(const std::string& path) {
  AVFormatContext* file = nullptr;
  if (avformat_open_input(&file, path.c_str(), nullptr, nullptr) < 0) return "";
  std::string names;
  for (const AVStream* stream : std::span(file->streams, file->nb_streams)) {
    names += std::string(names.empty() ? "" : " ") + avcodec_get_name(stream->codecpar->codec_id);
  }
  avformat_close_input(&file);
  return names;
}

TEST(SettingsTest, TakeValuesAsPeopleTypeThem) {
  Settings settings;
  for (const char* assignment :
       {" FPS = 30000/1001\r\n", "Size=1280X720", "mode=Offline", "vfr=YES",
        "keyframe_interval=0.5", "bitrate=2.5M", "option=x264-params=a=1:b=2"}) {
    ASSERT_OK(settings.set(assignment));
  }
  EXPECT_EQ(settings.fps, FrameRate(30000, 1001));
  EXPECT_EQ(settings.size, (Size{1280, 720}));
  EXPECT_EQ(settings.mode, Mode::offline);
  EXPECT_TRUE(settings.vfr);
  EXPECT_EQ(settings.keyframe_interval, 0.5);
  EXPECT_EQ(settings.bitrate, 2'500'000);
  EXPECT_EQ(settings.options.at("x264-params"), "a=1:b=2");
}

TEST(SettingsTest, TakeTheUnitsAndNamesThatPeopleUse) {
  for (const char* time : {"90", "90s", "1.5min", "00:01:30", "1:30.0", "1m30s", "2700f"})
    EXPECT_EQ(settings_of(std::string("fps=30fps replay=") + time).replay, 90) << time;
  EXPECT_EQ(settings_of("split-time=2h").split_time, 7200);
  EXPECT_EQ(settings_of("fps=30 frame-range=2s:90f").frame_range, (FrameRange{60, 90}));
  EXPECT_THAT(outcome(Settings().set("replay=90f")), HasSubstr("set `fps` before"));
  for (const auto& [name, size] : {std::pair{"720p", Size{1280, 720}},
                                   {"480P", {854, 480}},
                                   {"4K", {3840, 2160}},
                                   {"64\xc3\x97"
                                    "48",
                                    {64, 48}}}) {
    EXPECT_EQ(settings_of(std::string("size=") + name).size, size) << name;
  }
  const Settings settings = settings_of(
      "bitrate=6Mbps audio-bitrate=96kb/s split-size=2GiB replay-bytes=50MB colors=16 "
      "chroma=4:2:2 matrix=BT.601 mode=real-time dither=off");
  EXPECT_EQ(settings.bitrate, 6'000'000);
  EXPECT_EQ(settings.audio_bitrate, 96'000);
  EXPECT_EQ(settings.split_size, std::int64_t{2} << 30);
  EXPECT_EQ(settings.replay_bytes, 50'000'000);
  EXPECT_EQ(settings.colours, 16);
  EXPECT_EQ(settings.chroma, Chroma::yuv422);
  EXPECT_EQ(settings.matrix, Matrix::bt601);
  EXPECT_EQ(settings.dither, Dither::none);
  for (const char* unclear : {"replay=1:90", "replay=1m30", "replay=1,5s", "replay=0:0:1:5",
                              "replay=1.5f", "size=2k", "bitrate=1MB/s"}) {
    EXPECT_THAT(outcome(Settings().set(unclear)), HasSubstr(" cannot be")) << unclear;
  }
}

TEST(SettingsTest, ABadValueIsRefusedByNameAndChangesNothing) {
  for (const std::string assignment :
       {"fps=0",        "fps=-1",           "fps=nan",   "fps=60/0",
        "fps=1e300",    "fps=60fpx",        "fps=",      "size=0x0",
        "size=1280",    "size=99999x99999", "size=-2x4", "size=99999999999x1",
        "mode=fast",    "vfr=maybe",        "crf=99",    "bitrate=M",
        "bitrate=1e30", "threads=0",        "depth=9",   "option=tune"}) {
    Settings settings;
    const std::string key = assignment.substr(0, assignment.find('='));
    EXPECT_THAT(outcome(settings.set(assignment)), HasSubstr(key + " cannot be")) << assignment;
    EXPECT_EQ(settings.fps, FrameRate(60));
    EXPECT_FALSE(settings.size);
  }
  EXPECT_THAT(outcome(Settings().set("fsp=60")), AllOf(HasSubstr("\"fsp\""), HasSubstr("fps")));
  EXPECT_THAT(outcome(Settings().set("lossless")), HasSubstr("key=value"));
}

TEST(SettingsTest, TakeAThousandEntriesOfAKindAndNoMore) {
  Settings settings;
  for (int n = 0; n < 1000; ++n) ASSERT_OK(settings.set("metadata", std::to_string(n) + "=old"));
  EXPECT_THAT(outcome(settings.set("metadata=more=1")), HasSubstr("at most 1000 entries"));
  ASSERT_OK(settings.set("metadata=7=new"));
  EXPECT_EQ(settings.metadata.size(), 1000U);
  EXPECT_EQ(settings.metadata["7"], "new");
}

TEST(SettingsTest, WhatCannotWorkIsRefusedAtStartAndLeavesNoFile) {
  struct Case {
    std::string file;
    Settings settings;
    std::string cause;
  };
  for (const auto& [file, settings, cause] : std::vector<Case>{
           {"a.webm", {.codec = "h264"}, "WebM does not hold h264; use vp9 or av1"},
           {"a.mov", {.codec = "vp9"}, "QuickTime does not hold vp9"},
           {"a.mp4", {.codec = "prores"}, "MP4 does not hold prores"},
           {"a.mp4", {.codec = "h265x"}, "unknown codec \"h265x\""},
           {"a.mp4", {.codec = "aac"}, "unknown codec \"aac\""},
           {"a.mp4", {.preset = "warp"}, "libx264 does not take preset=warp"},
           {"a.webm", {.preset = "fast"}, "does not take cpu-used=fast"},
           {"a.mp4", {.options = {{"tunes", "film"}}}, "no option \"tunes\""},
           {"a.mkv", {.codec = "ffv1", .crf = 20}, "ffv1 has no `crf`"},
           {"a.mp4", {.alpha = true}, "MP4 does not hold alpha"},
           {"a.mkv", {.codec = "h264", .alpha = true}, "has no alpha"},
           {"a.mov", {.codec = "prores", .lossless = true}, "cannot keep RGB exactly"},
           {"a.mov", {.codec = "prores", .chroma = Chroma::yuv420}, "chroma"},
           {"a.mp4", {.crf = 20, .lossless = true}, "lossless"},
           {"a.mp4", {.fps = 0}, "fps is out of range"},
           {"a.mp4", {.size = Size{0, 0}}, "size is out of range"},
           {"a.mp4", {.size = Size{1 << 30, 1 << 30}}, "size is out of range"},
           {"a.xyz", {}, "the extension .xyz"},
           {"clip", {}, "no extension"},
           {"nowhere/a.mp4", {}, "its folder does not exist"},
       }) {
    const Folder folder;
    EXPECT_THAT(outcome(Recorder::start(folder / file, settings)), HasSubstr(cause));
    EXPECT_THAT(folder.names(), IsEmpty());
  }
}

TEST(SettingsTest, ADefaultThatIsGivenCountsAsSet) {
  const auto set_fields = [](const Settings& s) {
    return std::vector{s.fps.is_set(),         s.hardware.is_set(),  s.lossless.is_set(),
                       s.alpha.is_set(),       s.plays.is_set(),     s.dither.is_set(),
                       s.audio_codec.is_set(), s.overwrite.is_set(), s.title.is_set()};
  };
  EXPECT_THAT(set_fields({}), Each(false));
  EXPECT_THAT(set_fields({.fps = 60,
                          .hardware = Hardware::off,
                          .lossless = false,
                          .alpha = false,
                          .plays = 0,
                          .dither = Dither::ordered,
                          .audio_codec = AudioCodec::automatic,
                          .overwrite = false,
                          .title = ""}),
              Each(true));
  EXPECT_THAT(set_fields(settings_of("fps=60 hardware=off lossless=no alpha=no plays=0 "
                                     "dither=ordered audio-codec=auto overwrite=no title=")),
              Each(true));

  Settings assigned;
  assigned.fps = 60;
  assigned.lossless = false;
  *&assigned.plays = 2;
  assigned.title += "a";
  EXPECT_THAT(set_fields(assigned),
              ElementsAre(true, false, true, false, true, false, false, false, true));
}

TEST(SettingsTest, AKeyThatIsSetWinsOverTheProfile) {
  for (const auto& [settings, codecs] : {std::pair{"profile=archive", "ffv1 flac"},
                                         {"profile=archive lossless=false", "h264 aac"},
                                         {"lossless=false profile=archive", "h264 aac"},
                                         {"profile=archive crf=20", "h264 aac"},
                                         {"profile=editing", "prores pcm_s16le"},
                                         {"profile=editing audio-codec=auto", "prores aac"},
                                         {"profile=editing codec=ffv1", "ffv1 pcm_s16le"},
                                         {"profile=web lossless=true", "ffv1 flac"}}) {
    const Folder folder;
    Recorder recorder =
        Recorder::start(folder / "a.mkv", settings_of(std::string("mode=offline ") + settings))
            .value();
    const std::vector<float> silence(1600);
    recorder.add_audio({}).value().push(silence.data(), silence.size() / 2);
    ASSERT_OK(recorder.submit(chart(0, small).view()));
    ASSERT_OK(recorder.stop());
    EXPECT_EQ(codecs_of(folder / "a.mkv"), codecs) << settings;
  }
}

TEST(SettingsTest, ALaterOutputInheritsWhatItDoesNotSet) {
  const Folder folder;
  write_file(folder / "size.mkv", "old");
  write_file(folder / "kept.mkv", "old");
  Recorder recorder =
      Recorder::start(folder / "a.mkv",
                      settings_of("mode=offline fps=120 lossless=true overwrite=true title=First"))
          .value();
  ASSERT_OK(recorder.add_output(folder / "size.mkv", {.size = Size{48, 32}}));
  ASSERT_OK(recorder.add_output(folder / "own.mkv", {.fps = 60, .lossless = false, .title = ""}));
  ASSERT_OK(recorder.add_output(folder / "crf.mkv", {.crf = 20}));
  ASSERT_OK(
      recorder.add_output(folder / "prores.mov", {.profile = Profile::editing, .title = "x"}));
  ASSERT_OK(recorder.add_output(folder / "web.mkv", {.profile = Profile::web}));
  const std::atomic<bool> overwrite = false;
  ASSERT_OK(recorder.add_output(folder / "kept.mkv", {.overwrite = overwrite}));
  for (int n = 0; n < 12; ++n) ASSERT_OK(recorder.submit(chart(n, small).view()));
  EXPECT_THAT(outcome(recorder.stop()), HasSubstr("kept.mkv"));

  EXPECT_EQ(read_file(folder / "kept.mkv"), "old");
  EXPECT_EQ(decode(folder / "size.mkv").frames.size(), 12U);
  EXPECT_EQ(codecs_of(folder / "size.mkv"), "ffv1");
  EXPECT_THAT(read_file(folder / "size.mkv"), HasSubstr("First"));
  EXPECT_EQ(decode(folder / "own.mkv").frames.size(), 6U);
  EXPECT_EQ(codecs_of(folder / "own.mkv"), "h264");
  EXPECT_THAT(read_file(folder / "own.mkv"), Not(HasSubstr("First")));
  EXPECT_EQ(codecs_of(folder / "crf.mkv"), "h264");
  EXPECT_EQ(codecs_of(folder / "web.mkv"), "h264");
  EXPECT_EQ(codecs_of(folder / "prores.mov"), "prores");
}

TEST(SettingsTest, ALaterOutputsBitRateIsNotTurnedIntoACapByTheFirstOnesQuality) {
  const Folder folder;
  Recorder recorder =
      Recorder::start(folder / "a.mkv", settings_of("mode=offline quality=80")).value();
  ASSERT_OK(recorder.add_output(folder / "b.mkv", {.bitrate = 500'000}));
  ASSERT_OK(recorder.submit(chart(0, small).view()));
  ASSERT_OK(recorder.stop());
  EXPECT_THAT(read_file(folder / "a.mkv"), HasSubstr("rc=crf"));  // x264 writes its options.
  EXPECT_THAT(read_file(folder / "b.mkv"), HasSubstr("rc=cbr"));
}

TEST(SettingsTest, EveryListedChoiceIsTaken) {
  int choices = 0;
  for (const SettingKey& key : setting_keys()) {
    EXPECT_TRUE(key.type != SettingType::choice || key.choices.size() > 1) << key.name;
    for (const std::string& choice : key.choices) {
      EXPECT_OK(Settings().set(key.name, choice));
      ++choices;
    }
  }
  EXPECT_GT(choices, 40);
}

TEST(VersionTest, IsThreeNumbersInCAndInCpp) {
  EXPECT_THAT(version(), ContainsPattern("^[0-9]+\\.[0-9]+\\.[0-9]+$"));
  EXPECT_STREQ(reel_version(), version());
}

TEST(SettingsTest, BitrateAndKeyframeIntervalReachTheEncoder) {
  const Folder folder;
  Recorder recorder =
      Recorder::start(folder / "a.mp4",
                      settings_of("mode=offline fps=30 bitrate=200k keyframe-interval=1"))
          .value();
  const Image noise = noise_image({256, 200}, 1);
  for (int n = 0; n < 120; ++n) ASSERT_OK(recorder.submit(noise.cropped(n, n, small).view()));
  ASSERT_OK(recorder.stop());
  EXPECT_LT(recorder.stats().bytes_written, 1.3 * 4 * 200'000 / 8);
  const DecodedVideo video = decode(folder / "a.mp4");
  for (const int n : {0, 30, 60, 90}) EXPECT_TRUE(video.frames.at(n).keyframe) << n;
}

}  // namespace
}  // namespace reel::test
