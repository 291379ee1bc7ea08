#include "encoder/recorder/recording.hpp"
#include "tests/support/audio.hpp"
#include "tests/support/playlist.hpp"
#include "tests/support/process.hpp"
#include "tests/support/socket.hpp"

namespace reel::test {
namespace {

TEST(HlsTest, NoTwoNamesShareASegmentAndEachPlaysFromDiskAndOverHttp) {
  const Folder folder;
  std::vector<std::string> names{
      "a.m3u8",   "a_00001.m3u8", "кот.m3u8",   "мир.m3u8",
      "a b.m3u8", "a_b.m3u8",     "a%20b.m3u8", std::string(250, 'n') + ".m3u8"};
  if (!on_windows) names.insert(names.end(), {"a.M3U8", "A.m3u8"});  // There they are a.m3u8.
  for (int n = 0; n < std::ssize(names); ++n)
    record_charts(folder / names[n], settings_of("mode=offline overwrite=true"), n + 1);
  const std::string port = std::to_string(free_port());
  const Process server({"setpriv", "--pdeathsig", "KILL", "python3", "-m", "http.server", "-b",
                        "127.0.0.1", "-d", folder / "", port});
  for (int n = 0; n < std::ssize(names); ++n) {
    EXPECT_EQ(decode(folder / names[n]).chart_numbers(), counting(n + 1)) << names[n];
    EXPECT_THAT(Playlist(folder / names[n]).segments, Each(ContainsPattern("^[-A-Za-z0-9_.]+$")));
  }
  ASSERT_TRUE(eventually([&] {
    return Process({"env", "-u", "http_proxy", "ffmpeg", "-nostdin", "-v", "quiet", "-y", "-i",
                    "http://127.0.0.1:" + port + "/a%2520b.m3u8", "-c", "copy", folder / "got.mkv"})
               .wait() == 0;
  }));
  EXPECT_EQ(decode(folder / "got.mkv").chart_numbers(), counting(7));
}

TEST(HlsTest, OverwriteRemovesTheOldRunsSegmentsAndNoOtherFile) {
  const Folder folder;
  const std::string settings = "mode=offline fps=5 keyframe-interval=1 overwrite=true";
  write_file(folder / "a_00002.ts", "another's");
  record_charts(folder / "a.m3u8", settings_of(settings), 25);
  const std::vector<std::string> before = folder.names();
  record_charts(folder / "a.m3u8", settings_of(settings), 0);
  EXPECT_EQ(folder.names(), before);
  std::filesystem::copy(folder / "a.m3u8", folder / "b.m3u8");
  record_charts(folder / "b.m3u8", settings_of(settings), 1);
  EXPECT_EQ(decode(folder / "a.m3u8").chart_numbers(), counting(25));

  if (can_encode("hevc"))
    record_charts(folder / "a.m3u8", settings_of(settings + " codec=hevc"), 12);
  record_charts(folder / "a.m3u8", settings_of(settings), 7);
  EXPECT_THAT(folder.names(), ElementsAre("a.m3u8", "a_00001.ts", "a_00002.ts", "a_00003.ts",
                                          "b.m3u8", "b_00001.ts"));
  EXPECT_EQ(read_file(folder / "a_00002.ts"), "another's");
  EXPECT_EQ(decode(folder / "a.m3u8").chart_numbers(), counting(7));
}

TEST(HlsTest, OverwriteKeepsAListedFileThatReelCannotHaveNamed) {
  const Folder folder;
  write_file(folder / "a_-0001.ts", "another's");
  write_file(folder / "a.m3u8", "#EXTM3U\na_-0001.ts\n");
  record_charts(folder / "a.m3u8", settings_of("mode=offline overwrite=true"), 1);
  EXPECT_EQ(read_file(folder / "a_-0001.ts"), "another's");
}

TEST(HlsTest, HevcHasFragmentedMp4SegmentsThatKeepEachFramesTime) {
  if (!can_encode("hevc")) GTEST_SKIP() << "this FFmpeg has no HEVC encoder";
  for (const bool vfr : {false, true}) {
    const Folder folder;
    Settings settings = settings_of("mode=offline fps=10 codec=hevc keyframe-interval=1");
    settings.vfr = vfr;
    Recorder recorder = Recorder::start(folder / "a.m3u8", settings).value();
    const std::vector<float> samples(std::size_t{4} * 48000);
    recorder.add_audio({.channels = 1}).value().push(samples.data(), samples.size());
    std::vector<int> ticks;
    for (int n = 0; n < 40; n += vfr && n > 5 ? 3 : 1)
      submit_chart_at(recorder, ticks.emplace_back(n), n / 10.0);
    ASSERT_OK(recorder.stop());
    ASSERT_THAT(read_file(folder / "a.m3u8"), HasSubstr("#EXT-X-MAP:URI=\"a_00000.mp4\""));
    EXPECT_THAT(mp4_boxes(folder / "a_00000.mp4"), ElementsAre("ftyp", "moov"));
    EXPECT_THAT(read_file(folder / "a_00000.mp4"), HasSubstr("hvc1"));
    const DecodedVideo video = decode(folder / "a.m3u8");
    EXPECT_EQ(video.chart_numbers(), ticks);
    for (std::size_t n = 0; n < video.frames.size(); ++n)
      EXPECT_NEAR(video.frames[n].time - video.frames[0].time, ticks.at(n) / 10.0, 0.001);
    const DecodedAudio audio = decode_audio(folder / "a.m3u8");
    EXPECT_NEAR(audio.start, video.frames.at(0).time, 0.025);
    EXPECT_NEAR(static_cast<double>(audio.count()) / audio.rate, 4, 0.1);

    write_file(folder / "alone.mp4",
               read_file(folder / "a_00000.mp4") + read_file(folder / "a_00002.m4s"));
    EXPECT_EQ(decode(folder / "alone.mp4").chart_numbers().at(0), vfr ? 12 : 10);
  }
}

TEST(HlsTest, NoSegmentIsLongerThanTheTarget) {
  for (const std::string& settings :
       encodable({"", "vfr=true", "keyframe-interval=0.3", "keyframe-interval=1.3", "fps=0.4",
                  "codec=hevc"})) {
    for (const bool has_audio : {false, true}) {
      SCOPED_TRACE(settings + (has_audio ? " with audio" : ""));
      const Folder folder;
      ManualClock time;
      Recording recording(folder / "a.m3u8", settings_of("fps=10 threads=1 " + settings),
                          time.clock());
      if (has_audio) recording.encoding().add_audio({.rate = 8000, .channels = 1}, true);
      int number = 0;
      for (const double moment : {0.0, 0.5, 0.9, 1.9, 2.9, 3.9, 4.9, 5.0, 25.0, 25.1, 28.7, 30.0}) {
        time.set(moment);
        recording.submit(chart(number++, small).view());
        ASSERT_TRUE(eventually([&] { return recording.recording_state().in_flight() == 0; }));
      }
      recording.stop();
      const Playlist playlist(folder / "a.m3u8");
      EXPECT_THAT(playlist.durations, Each(AllOf(testing::Gt(0), testing::Le(playlist.target))));
      const DecodedVideo video = decode(folder / "a.m3u8");
      EXPECT_EQ(video.errors, 0);
      ASSERT_EQ(video.frames.size(), recording.recording_state().stats().encoded);
      EXPECT_GT(video.frames.back().time - video.frames[0].time, 27);
      if (has_audio || settings == "codec=hevc") continue;
      for (const std::string& segment : playlist.segments) {
        const std::vector<DecodedFrame> frames = decode(folder / segment).frames;
        EXPECT_TRUE(frames.at(0).keyframe);
        EXPECT_LT(frames.back().time - frames[0].time, playlist.target);
      }
    }
  }
}

TEST(HlsTest, EachSegmentStartsWithItsTablesAndNoneIsTinyWhereKeyframesAreClose) {
  const Folder folder;
  Recorder recorder =
      Recorder::start(folder / "a.m3u8", settings_of("mode=offline fps=30")).value();
  for (int n = 0; n < 150; ++n) {
    // This makes the frame a keyframe.
    if (n == 58 || n == 59) recorder.add_output(folder / (std::to_string(n) + ".mkv")).value();
    ASSERT_OK(recorder.submit(chart(n, small).view()));
  }
  ASSERT_OK(recorder.stop());
  EXPECT_THAT(Playlist(folder / "a.m3u8").durations, Each(testing::Gt(0.9)));

  record_charts(folder / "b.m3u8", settings_of("mode=offline fps=30 keyframe-interval=0"), 60);
  for (const std::string& segment : Playlist(folder / "b.m3u8").segments) {
    const std::string bytes = read_file(folder / segment);
    // The program association table is the first packet, or follows the service description.
    EXPECT_LE(bytes.find(std::string("\x47\x40\x00", 3)), 188U) << segment;
  }
}

}  // namespace
}  // namespace reel::test
