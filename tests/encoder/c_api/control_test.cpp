#include <reel/reel.h>

#include "tests/support/audio.hpp"
#include "tests/support/basics.hpp"

namespace reel::test {
namespace {

TEST(CControlTest, SoundPausesOutputsAndReplaysWorkFromC) {
  const Folder folder;
  const std::array<const char*, 4> settings{"mode=offline", "fps=10", "replay=30", nullptr};
  const std::array<const char*, 2> second{"codec=vp9", nullptr};
  reel_recorder* recorder = nullptr;
  ASSERT_EQ(reel_start_without_gl((folder / "a.mp4").c_str(), settings.data(), &recorder), REEL_OK);
  int next = 0;
  const auto frames = [&](int count) {
    for (const int end = next + count; next < end; ++next) {
      const Image image = chart(next, small);
      const reel_frame frame{
          image.pixels.data(), small.width, small.height, 0, REEL_RGBA8, 0, 0, 0};
      ASSERT_EQ(reel_submit(recorder, &frame), REEL_OK);
    }
  };

  reel_audio* audio = nullptr;
  const reel_audio_format format{48000, 1, REEL_S16, 0, nullptr, 200'000'000};
  ASSERT_EQ(reel_add_audio(recorder, &format, &audio), REEL_OK);
  const std::vector<std::int16_t> click(480, 8000);
  reel_audio_set_gain(audio, 2);
  reel_audio_push(audio, click.data(), click.size());
  reel_output* output = nullptr;
  ASSERT_EQ(reel_add_output(recorder, (folder / "b.mkv").c_str(), second.data(), &output), REEL_OK);
  frames(5);
  EXPECT_EQ(reel_pause(recorder), REEL_OK);
  EXPECT_EQ(reel_is_paused(recorder), 1);
  frames(5);
  EXPECT_EQ(reel_resume(recorder), REEL_OK);
  EXPECT_EQ(reel_mark(recorder, "back"), REEL_OK);
  EXPECT_EQ(reel_output_stop(output, nullptr), REEL_OK);
  EXPECT_EQ(reel_split(recorder), REEL_OK);
  frames(2);

  std::array<char, 512> clip{};
  EXPECT_LT(reel_dated_path((folder / "").c_str(), "clip", "mp4", clip.data(), 10), 0);
  ASSERT_EQ(reel_dated_path((folder / "").c_str(), "clip", "mp4", clip.data(), clip.size()),
            REEL_OK);
  EXPECT_EQ(reel_save_replay(recorder, "clip.xyz", 1, 0, nullptr), REEL_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(reel_save_replay(recorder, clip.data(), INT64_MAX, 0, nullptr), REEL_OK);
  reel_pending* stopped = nullptr;
  ASSERT_EQ(reel_stop_async(recorder, &stopped), REEL_OK);
  EXPECT_EQ(reel_pending_wait(stopped, -1), REEL_OK);
  EXPECT_STREQ(reel_encoder_name(recorder), "libx264");
  reel_destroy(recorder);

  reel_audio_push(audio, click.data(), click.size());
  reel_output_stats stats{};
  EXPECT_EQ(reel_output_get_stats(output, &stats, sizeof stats), REEL_OK);
  EXPECT_EQ(stats.state, REEL_OUTPUT_FINISHED);
  EXPECT_EQ(reel_output_status(output), REEL_OK);
  reel_audio_destroy(audio);
  reel_output_destroy(output);
  reel_pending_destroy(stopped);

  EXPECT_EQ(decode(folder / "a.mp4").chart_numbers(), counting(5));
  EXPECT_THAT(decode(folder / "a_002.mp4").chart_numbers(), ElementsAre(10, 11));
  EXPECT_EQ(decode(folder / "b.mkv").chart_numbers(), counting(5));
  EXPECT_THAT(decode(clip.data()).chart_numbers(), ElementsAre(0, 1, 2, 3, 4, 10, 11));
  EXPECT_THAT(beep_times(clip.data()), ElementsAre(testing::DoubleNear(0.2, 0.002)));
}

}  // namespace
}  // namespace reel::test
