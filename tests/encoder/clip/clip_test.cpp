#include <reel/reel.h>

#include <numbers>
#include <random>

#include "encoder/clip/size_search.hpp"
#include "tests/encoder/outputs/outputs_fixture.hpp"
#include "tests/support/animation.hpp"
#include "tests/support/audio.hpp"
#include "tests/support/property.hpp"

namespace reel::test {
namespace {

Time at_frame(int frame) { return Time(frame * 1'000'000'000LL / 30); }
ClipRange frames_from(int first, int end) { return {at_frame(first), at_frame(end)}; }

class ClipTest : public OutputsTest {
 protected:
  /// Charts at 30 fps, with a beep that starts with each tenth frame.
  void play(
      int count, const std::function<Image(int)>& picture = [](int n) { return chart(n, small); }) {
    if (!audio && next == 0) audio = recorder->add_audio({.channels = 1}).value();
    std::vector<float> samples(1600);
    for (const int end = next + count; next < end; ++next) {
      for (int i = 0; i < 1600; ++i)
        samples[i] = next % 10 == 0 && i < 800
                         ? static_cast<float>(0.8 * std::cos(i * std::numbers::pi / 24))
                         : 0;
      audio->push(samples.data(), samples.size());
      ASSERT_OK(recorder->submit(picture(next).view()));
    }
  }

  std::string record(const std::string& name, int count, const std::string& settings = "") {
    audio.reset();
    next = 0;
    start(name, "threads=1 keyframe-interval=1 " + settings);
    play(count);
    recorder->stop().value();
    return folder / name;
  }

  Status clip(const std::string& input, const std::string& name, ClipRange range = {},
              const std::string& settings = "") {
    return save_clip(input, folder / name, range,
                     settings_of("threads=1 priority=normal " + settings))
        .result();
  }

  void expect_frames_and_beeps(const std::string& name, int first, int end) {
    SCOPED_TRACE(name);
    const DecodedVideo video = decode(folder / name);
    EXPECT_EQ(video.chart_numbers(), counting(end, first));
    EXPECT_EQ(video.ticks(30), counting(end - first));
    EXPECT_EQ(video.errors, 0);
    EXPECT_LE(chart_error(video.frames.back().image), 6);
    expect_beeps(name, first, end);
  }

  void expect_beeps(const std::string& name, int first, int end) {
    std::vector<double> expected;
    for (int n = first; n < end; ++n) {
      if (n % 10 == 0) expected.push_back((n - first) / 30.0);
    }
    // FFmpeg 5 decodes all of a last packet that was copied, though the container hides its end.
    std::vector<double> heard = beep_times(folder / name);
    if (!heard.empty() && heard.back() > (end - first) / 30.0 - 0.002) heard.pop_back();
    // Matroska keeps times to the millisecond, in the source and in the clip.
    EXPECT_THAT(heard, testing::Pointwise(testing::DoubleNear(0.002), expected)) << name;
  }

  /// Whether each of the clip's frames decodes to exactly the source's.
  bool is_copy(const std::string& name, const std::string& input, int first) {
    const DecodedVideo source = decode(input);
    return std::ranges::all_of(decode(folder / name).frames, [&](const DecodedFrame& frame) {
      return frame.samples == source.frames.at(first++).samples;
    });
  }

  std::int64_t bytes_in(const std::string& name) const {
    return std::ssize(read_file(folder / name));
  }

  std::optional<AudioSource> audio;
};

TEST_F(ClipTest, HasExactlyItsFramesWithTheirAudioInStep) {
  const std::vector<std::string> names{"mp4", "mkv", "webm", "mov"};
  std::mt19937 random(20);
  for (const std::string& from : names) {
    const std::string input = record("in." + from, 100);
    for (const std::string& to : names) {
      const int first =
          std::array{0, 30, 1 + 10 * static_cast<int>(random() % 7), 65}[random() % 4];
      const int end = std::min(100, std::array{first + 30, first + 13, first + 17}[random() % 3]);
      const std::string name = from + "." + to;
      ASSERT_OK(clip(input, name, frames_from(first, end)));
      expect_frames_and_beeps(name, first, end);
    }
  }
}

TEST_F(ClipTest, CopiesPacketsOnlyWhenThatIsWhatWasAskedFor) {
  for (const std::string extension : {".mp4", ".mkv", ".webm"}) {
    const std::string input = record("in" + extension, 100);
    for (const int first : {0, 60}) {
      const std::string name = std::to_string(first) + extension;
      ASSERT_OK(clip(input, name, frames_from(first, first + 30)));
      EXPECT_TRUE(is_copy(name, input, first)) << name;
      expect_frames_and_beeps(name, first, first + 30);
    }
  }
  const std::string input = folder / "in.mp4";
  ASSERT_OK(clip(input, "fits.mp4", {}, "max-bytes=1M"));
  EXPECT_TRUE(is_copy("fits.mp4", input, 0));
  EXPECT_THAT(mp4_boxes(folder / "fits.mp4"), ElementsAre("ftyp", "moov", "free", "mdat"));
  EXPECT_NEAR(decode_audio(folder / "60.mp4").duration, 1, 0.001);
  ASSERT_OK(clip(input, "worse.mp4", {}, "quality=10"));
  EXPECT_FALSE(is_copy("worse.mp4", input, 0));
  ASSERT_OK(clip(folder / "in.webm", "usual.mp4"));
  EXPECT_EQ(decode(folder / "usual.mp4").codec, "h264");
}

TEST_F(ClipTest, KeepsItsFirstAndLastFramesAtAnotherRateAndSize) {
  const std::string input = record("in.mp4", 60);
  ASSERT_OK(clip(input, "half.mp4", frames_from(11, 21), "fps=15 size=192x128"));
  EXPECT_THAT(numbers("half.mp4"), ElementsAre(11, 13, 15, 17, 20));
  EXPECT_EQ(decode(folder / "half.mp4").size, (Size{192, 128}));
  expect_beeps("half.mp4", 11, 21);
  ASSERT_OK(clip(input, "double.mp4", frames_from(57, 999), "fps=60"));
  EXPECT_THAT(numbers("double.mp4"), ElementsAre(57, 57, 58, 58, 59, 59));
}

TEST_F(ClipTest, IsCroppedAndFittedAsARecordingIs) {
  const std::string input = record("in.mp4", 10);
  ASSERT_OK(clip(input, "crop.png", {at_frame(5)}, "crop=40x20+13+37"));
  const Image cropped = decode(folder / "crop.png").frames[0].image;
  ASSERT_EQ(cropped.size, (Size{40, 20}));
  EXPECT_LE(difference(cropped.at(3, 9), chart_colours[0]), 8);
  EXPECT_LE(difference(cropped.at(22, 9), chart_colours[1]), 8);
  ASSERT_OK(clip(input, "tall.mp4", {}, "size=64x128 fit=cover"));
  const Image tall = decode(folder / "tall.mp4").frames[0].image;
  ASSERT_EQ(tall.size, (Size{64, 128}));
  EXPECT_LE(difference(tall.at(8, 120), chart_colours[1]), 8);
  EXPECT_LE(difference(tall.at(56, 120), chart_colours[2]), 8);
}

TEST_F(ClipTest, GoesIntoEveryFormat) {
  const std::string input = record("in.mp4", 70);
  for (const std::string name : {"a.gif", "a.webp", "a.apng"}) {
    ASSERT_OK(clip(input, name, frames_from(35, 41)));
    EXPECT_EQ(decode_any(folder / name).chart_numbers(), counting(41, 35)) << name;
  }
  ASSERT_OK(clip(input, "a.m3u8", frames_from(5, 70)));
  EXPECT_EQ(numbers("a.m3u8"), counting(70, 5));
  ASSERT_OK(clip(input, "n%02d.png", frames_from(35, 37)));
  EXPECT_THAT(numbers("n01.png"), ElementsAre(36));

  ASSERT_OK(clip(input, "a.wav", frames_from(15, 45)));
  EXPECT_EQ(decode_audio(folder / "a.wav").count(), 48000U);
  expect_beeps("a.wav", 15, 45);
}

TEST_F(ClipTest, APosterIsOneFrameUnderTheNameGiven) {
  const std::string input = record("in.mp4", 50);
  for (const std::string name : {"poster.jpg", "poster.png"}) {
    ASSERT_OK(clip(input, name, {at_frame(47)}));
    EXPECT_THAT(numbers(name), ElementsAre(47));
    EXPECT_LE(chart_error(decode(folder / name).frames[0].image), 6);
  }
  EXPECT_THAT(folder.names(), ElementsAre("in.mp4", "poster.jpg", "poster.png"));
  ASSERT_OK(clip(input, "faster.jpg", {at_frame(47)}, "fps=120"));
  EXPECT_EQ(bytes_in("faster.jpg"), bytes_in("poster.jpg"));
}

TEST_F(ClipTest, KeepsTheTitleTheChaptersAndEveryTrack) {
  start("in.mkv", "title=Run lossless=true");
  const AudioSource voice = recorder->add_audio({.rate = 44100, .track = "voice"}).value();
  for (const char* title : {"one", "two", "three"}) {
    play(20);
    ASSERT_OK(recorder->mark(title));
  }
  ASSERT_OK(recorder->stop());
  ASSERT_OK(clip(folder / "in.mkv", "a.mkv", frames_from(25, 55)));
  EXPECT_THAT(chapters("a.mkv"), ElementsAre("0 Start", "500 two"));
  EXPECT_STREQ(
      av_dict_get(MediaFile(folder / "a.mkv").context().metadata, "title", nullptr, 0)->value,
      "Run");
  EXPECT_EQ(decode_audio(folder / "a.mkv", 0).title, "voice");
  EXPECT_EQ(decode_audio(folder / "a.mkv", 0).count(), 44100U);
  const std::vector<float> whole = decode_audio(folder / "in.mkv", 1).samples;
  EXPECT_EQ(decode_audio(folder / "a.mkv", 1).samples,
            std::vector(&whole[25UL * 1600], &whole[55UL * 1600]));
  ASSERT_OK(clip(folder / "a.mkv", "b.mp4"));
  ASSERT_OK(clip(folder / "b.mp4", "c.mp4"));
  EXPECT_EQ(decode_audio(folder / "c.mp4", 0).title, "voice");
}

TEST_F(ClipTest, RefusesWhatCannotWorkAndLeavesEveryFileAsItWas) {
  const std::string input = record("in.mp4", 30);
  write_file(folder / "text.mp4", "This is no video.");
  const std::string before = read_file(input);
  const auto expect_refusal = [&](const Status& result, const char* cause) {
    EXPECT_THAT(outcome(result), HasSubstr(cause));
  };
  expect_refusal(clip(folder / "none.mp4", "a.mp4"), "cannot read");
  expect_refusal(clip(folder / "text.mp4", "a.mp4"), "it is not an MP4");
  expect_refusal(clip(input, "text.mp4"), "exists");
  expect_refusal(clip(input, "in.mp4", {}, "overwrite=true"), "choose another name");
  expect_refusal(clip(input, "a.mp4", {2s}), "the video ends at 1 s");
  expect_refusal(clip(input, "a.mp4", {1s, 1s}), "cannot run from 1 s to 1 s");
  expect_refusal(clip(input, "a.mp4", {-1s}), "cannot run from -1 s");
  expect_refusal(clip(input, "a.avi"), "does not know the extension");
  if (can_encode("codec=hevc")) expect_refusal(clip(input, "a.mp4", {}, "hdr=true"), "HDR");
  expect_refusal(clip(input, "a.mp4", {}, "max-bytes=1M crf=20"), "chooses the bit rate");
  expect_refusal(clip(input, "a.mov", {}, "max-bytes=1M codec=prores"), "whose quality");
  expect_refusal(clip(input, "a.wav", {}, "max-bytes=1M"), "not for WAV");
  expect_refusal(clip(input, "a.wav", {}, "audio-codec=aac"), "WAV does not hold aac");
  expect_refusal(clip(input, "a.webm", {}, "audio-codec=aac"), "WebM does not hold aac");
  expect_refusal(clip(input, "no/%d.png"), "%d.png\": its folder");
  EXPECT_THAT(outcome(clip(input, "no/%d.png")), Not(HasSubstr(": cannot write")));
  expect_refusal(save_clip(input, "rtmp://127.0.0.1/live/key").result(), "not to a stream");
  expect_refusal(Recorder::start(folder / "a.png", settings_of("max-bytes=1M")).error(),
                 "numbered images");
  expect_refusal(Recorder::start(folder / "text.mp4", settings_of("max-bytes=1M")).error(),
                 "exists");
  EXPECT_THAT(folder.names(), ElementsAre("in.mp4", "text.mp4"));
  EXPECT_EQ(read_file(input), before);
}

TEST_F(ClipTest, ACodecThatFfmpegDoesNotKnowIsRefusedWhereItIsNeeded) {
  const std::string whole = read_file(record("in.mkv", 6, "lossless=true"));
  const auto with_unknown = [&](const std::string& codec) {
    std::string bytes = whole;
    bytes.at(bytes.find(codec) + 2) = 'X';
    write_file(folder / "odd.mkv", bytes);
    return folder / "odd.mkv";
  };
  std::string input = with_unknown("A_FLAC");
  EXPECT_THAT(outcome(clip(input, "a.mkv")), HasSubstr("cannot decode its sound"));
  EXPECT_THAT(outcome(join(folder / "a.mkv", {input})), HasSubstr("cannot decode its sound"));
  ASSERT_OK(clip(input, "a.apng"));
  EXPECT_EQ(decode_any(folder / "a.apng").chart_numbers(), counting(6));

  input = with_unknown("V_");
  EXPECT_THAT(outcome(clip(input, "a.mkv")), HasSubstr("unknown codec"));
  EXPECT_THAT(outcome(join(folder / "a.mkv", {input})), HasSubstr("unknown codec"));
}

TEST_F(ClipTest, ComesFromTheBufferToTheFrameAndMayEndInThePast) {
  start("", "replay=4 keyframe-interval=1 threads=1");
  play(200);
  const Clip now = recorder->save_clip(folder / "now.mp4", {.before = 1500ms});
  const Clip past = recorder->save_clip(folder / "past.webm", {at_frame(55), -at_frame(21)});
  const Clip around = recorder->save_clip(folder / "around.mkv", {at_frame(5), at_frame(12)});
  const Pending<void> replay =
      recorder->save_replay(folder / "replay.mp4", {at_frame(70), -at_frame(20)});
  const Pending<Pixels> thumbnail = recorder->thumbnail({48, 48}, 1s);
  play(20);
  ASSERT_OK(recorder->stop());
  for (const Clip& each : {now, past, around}) {
    ASSERT_TRUE(each.ready());
    ASSERT_OK(each.result());
    EXPECT_EQ(each.progress(), 1);
  }
  expect_frames_and_beeps("now.mp4", 155, 200);
  expect_frames_and_beeps("past.webm", 145, 179);
  expect_frames_and_beeps("around.mkv", 195, 212);
  ASSERT_OK(replay.result());
  expect_frames_and_beeps("replay.mp4", 120, 180);

  ASSERT_OK(thumbnail.result());
  const Pixels& pixels = thumbnail.result().value();
  ASSERT_EQ(pixels.size, (Size{48, 32}));
  Image image(pixels.size, {});
  std::memcpy(image.pixels.data(), pixels.bytes.data(), pixels.bytes.size());
  EXPECT_EQ(chart_number(image), 169);
  EXPECT_LE(chart_error(image), 6);

  ASSERT_OK(recorder->save_clip(folder / "all.mp4").result());
  expect_frames_and_beeps("all.mp4", 90, 220);
  EXPECT_THAT(outcome(recorder->save_clip(folder / "a.mp4", {7s, -6s}).result()),
              HasSubstr("no longer has"));
  EXPECT_THAT(outcome(recorder->save_clip(folder / "a.mp4", {1s, -1s}).result()),
              HasSubstr("needs some time"));
  EXPECT_THAT(outcome(recorder->thumbnail({0, 9}).result()), HasSubstr("cannot fit in 0x9"));
}

TEST_F(ClipTest, FromABufferThatChangedSizeHasItsLargestFrames) {
  start("", "replay=10 threads=1");
  play(20);
  play(20, [](int n) { return chart(n, {192, 128}); });
  ASSERT_OK(recorder->stop());
  ASSERT_OK(recorder->save_clip(folder / "a.mp4", {.before = at_frame(35)}).result());
  expect_frames_and_beeps("a.mp4", 5, 40);
  EXPECT_EQ(decode(folder / "a.mp4").size, (Size{192, 128}));
}

TEST_F(ClipTest, HalfAMinuteIsSavedWhileTheRecordingLosesNoFrame) {
  const auto second = [&] {
    const Image image = chart(next, small);
    FrameView view = image.view();
    view.time = Time(next++ * 1s);
    ASSERT_OK(recorder->submit(view));
    ASSERT_TRUE(
        eventually([&] { return recorder->stats().encoded >= recorder->stats().captured; }));
  };
  start("run.mp4", "mode=realtime fps=1 replay=40 hardware=off threads=1");
  while (next < 35) second();
  const Clip half = recorder->save_clip(folder / "a.webm", {.before = 30s});
  while (next < 60) second();
  ASSERT_OK(recorder->stop());
  ASSERT_OK(half.result());
  EXPECT_EQ(numbers("a.webm"), counting(35, 5));
  EXPECT_EQ(numbers("run.mp4"), counting(60));
  EXPECT_EQ(recorder->stats().dropped + recorder->stats().lost_by_outputs, 0U);
}

TEST_F(ClipTest, ACancelledClipLeavesTheOldFileAndTheRecording) {
  write_file(folder / "a.mp4", "old");
  start("run.mp4", "replay=4 overwrite=true threads=1");
  play(20);
  const Clip waiting = recorder->save_clip(folder / "a.mp4", {.after = 1h});
  waiting.cancel();
  play(20);
  ASSERT_OK(recorder->stop());
  EXPECT_THAT(outcome(waiting.result()), HasSubstr("it was cancelled"));
  EXPECT_LT(waiting.progress(), 1);
  EXPECT_EQ(read_file(folder / "a.mp4"), "old");
  EXPECT_EQ(numbers("run.mp4"), counting(40));
}

TEST_F(ClipTest, WorksFromC) {
  const std::string input = record("in.mp4", 40);
  const std::array<const char*, 4> settings{"mode=offline", "fps=30", "replay=5", nullptr};
  reel_pending* work = nullptr;
  ASSERT_EQ(reel_save_clip(input.c_str(), (folder / "a.mp4").c_str(), at_frame(33).count(),
                           INT64_MAX, nullptr, &work),
            REEL_OK);
  ASSERT_EQ(reel_pending_wait(work, -1), REEL_OK);
  double progress = 0;
  EXPECT_EQ(reel_clip_cancel(work), REEL_OK);
  EXPECT_EQ(reel_clip_progress(work, &progress), REEL_OK);
  EXPECT_EQ(progress, 1);
  EXPECT_EQ(numbers("a.mp4"), counting(40, 33));
  reel_pending_destroy(work);
  EXPECT_EQ(reel_save_clip(input.c_str(), "a.avi", 0, 1, nullptr, &work),
            REEL_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(work, nullptr);

  reel_recorder* host = nullptr;
  ASSERT_EQ(reel_start_without_gl("", settings.data(), &host), REEL_OK);
  for (int n = 0; n < 9; ++n) {
    const Image image = chart(n, small);
    reel_frame frame{};
    frame.pixels = image.pixels.data();
    frame.width = small.width;
    frame.height = small.height;
    ASSERT_EQ(reel_submit(host, &frame), REEL_OK);
  }
  ASSERT_EQ(reel_stop(host), REEL_OK);
  EXPECT_EQ(reel_save_replay_clip(host, (folder / "b.gif").c_str(), at_frame(5).count(),
                                  -at_frame(2).count(), nullptr, nullptr),
            REEL_OK);
  ASSERT_EQ(reel_replay_thumbnail(host, 500, 500, 0, &work), REEL_OK);
  reel_pixels pixels{};
  ASSERT_EQ(reel_get_pixels(work, -1, &pixels), REEL_OK);
  EXPECT_EQ(pixels.width, small.width);
  EXPECT_EQ(reel_clip_cancel(work), REEL_ERROR_INVALID_ARGUMENT);
  reel_pending_destroy(work);
  reel_destroy(host);
  EXPECT_EQ(numbers("b.gif"), counting(7, 4));
}

/// A chart whose lower half is partly noise, which costs bytes in any format.
Image noisy_chart(int number) {
  constexpr Size size{128, 96};
  Image image = chart(number, size);
  const Image noise = noise_image({size.width / 2, size.height / 4}, number / 2);
  for (int y = size.height / 2; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Rgba grain = noise.at((x + number) / 2 % noise.size.width, y / 2 % noise.size.height);
      for (int i = 0; i < 3; ++i)
        image.at(x, y)[i] = static_cast<std::uint8_t>(image.at(x, y)[i] / 2 + grain[i] / 4);
    }
  }
  return image;
}

class MaxBytesTest : public ClipTest {
 protected:
  void expect_fit(const std::string& name, std::int64_t budget, int first, int last) {
    EXPECT_THAT(bytes_in(name), AllOf(testing::Le(budget), testing::Ge(budget * 8 / 10))) << name;
    const std::vector<int> shown = decode_any(folder / name).chart_numbers();
    EXPECT_THAT(std::pair(shown.front(), shown.back()), testing::Pair(first, last)) << name;
  }
};

TEST_F(MaxBytesTest, AClipUsesMostOfItsBudgetAndNeverMore) {
  start("in.mkv", "lossless=true threads=1");
  play(130, noisy_chart);
  ASSERT_OK(recorder->stop());
  struct Case {
    std::string name;
    int first, end, budget;
  };
  for (const auto& [name, first, end, budget] : std::vector<Case>{{"long.mp4", 3, 130, 90'000},
                                                                  {"tight.mp4", 3, 130, 22'000},
                                                                  {"short.mp4", 51, 67, 14'000},
                                                                  {"a.webm", 11, 38, 20'000},
                                                                  {"a.gif", 11, 38, 60'000},
                                                                  {"tight.gif", 11, 38, 14'000},
                                                                  {"a.webp", 11, 38, 25'000}}) {
    ASSERT_OK(clip(folder / "in.mkv", name, frames_from(first, end),
                   "max-bytes=" + std::to_string(budget)));
    expect_fit(name, budget, first, end - 1);
  }
  expect_beeps("long.mp4", 3, 130);

  ASSERT_OK(
      clip(folder / "in.mkv", "kept.mp4", frames_from(0, 60), "max-bytes=13k size=128x96 fps=30"));
  expect_fit("kept.mp4", 13'000, 0, 59);
  EXPECT_EQ(decode(folder / "kept.mp4").size, (Size{128, 96}));
  EXPECT_EQ(numbers("kept.mp4"), counting(60));
}

TEST_F(MaxBytesTest, ASmallerAnimationKeepsTheAspectRatio) {
  start("in.mkv", "lossless=true threads=1");
  play(4, [](int number) { return noise_image({480, 120}, number); });
  ASSERT_OK(recorder->stop());
  for (const std::string budget : {"100k", "120k", "140k"}) {
    const std::string name = budget + ".gif";
    ASSERT_OK(clip(folder / "in.mkv", name, {}, "max-bytes=" + budget));
    const Size size = decode_any(folder / name).size;
    EXPECT_LT(size.height, 120);
    EXPECT_EQ(size.width, 4 * size.height);
  }
}

TEST_F(MaxBytesTest, EachOutputOfARecordingFitsAndNothingElseStays) {
  write_file(folder / "a.full.mkv", "not Reel's");
  start("a.gif", "max-bytes=30k threads=1 overwrite=true");
  ASSERT_OK(recorder->add_output(folder / "a.mp4"));
  for (const char* name : {"b.mkv", "b.gif"})  // Both want the name b.full.mkv.
    ASSERT_OK(recorder->add_output(folder / name, settings_of("max-bytes=5M size=32x24")));
  ASSERT_OK(recorder->add_output(folder / "roomy.mp4", settings_of("max-bytes=5M")));
  play(40, noisy_chart);
  ASSERT_OK(recorder->stop());
  expect_fit("a.gif", 30'000, 0, 39);
  expect_fit("a.mp4", 30'000, 0, 39);
  EXPECT_EQ(decode(folder / "a.mp4").pixel_format, "yuv420p");
  EXPECT_EQ(numbers("roomy.mp4"), counting(40));
  expect_beeps("roomy.mp4", 0, 40);
  EXPECT_EQ(recorder->first_output()->stats().bytes_written,
            static_cast<std::uint64_t>(bytes_in("a.gif")));
  EXPECT_THAT(folder.names(),
              ElementsAre("a.full.mkv", "a.gif", "a.mp4", "b.gif", "b.mkv", "roomy.mp4"));
  EXPECT_EQ(read_file(folder / "a.full.mkv"), "not Reel's");
}

TEST_F(MaxBytesTest, AReplayFitsToo) {
  start("", "replay=5 max-bytes=25k threads=1");
  play(70, noisy_chart);
  ASSERT_OK(recorder->stop());
  ASSERT_OK(recorder->save_replay(folder / "a.mp4", {.before = 1500ms}).result());
  expect_fit("a.mp4", 25'000, 25, 69);
}

TEST_F(MaxBytesTest, ARecordingThatCannotFitIsKeptUnderAnotherName) {
  start("a.mkv", "max-bytes=10k audio-codec=pcm threads=1");
  play(30);
  EXPECT_THAT(outcome(recorder->stop()),
              AllOf(HasSubstr("raise `max-bytes`"), HasSubstr("a.full.mkv")));
  EXPECT_THAT(folder.names(), ElementsAre("a.full.mkv"));
  expect_frames_and_beeps("a.full.mkv", 0, 30);
}

TEST(SizeSearchTest, FindsTheWindowInAFewRoundsAtAnySlope) {
  EXPECT_TRUE(rc::check([] {
    const double root = between(0, 150) / 10.0;
    const double slope = between(2, 20) / 10.0;
    const double bend = between(0, 10) / 10.0;
    SizeSearch search(16);
    double level = between(0, 160) / 10.0;
    for (int round = 0;; ++round) {
      const double excess = slope * (root - level) + bend * std::tanh(root - level);
      if (excess > -0.2 && excess < 0.12) return;
      RC_ASSERT(round < 10);
      level = search.next(level, excess).value();
    }
  }));
}

}  // namespace
}  // namespace reel::test
