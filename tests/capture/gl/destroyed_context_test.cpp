// A host destroys its context, and so the driver's buffers, while background threads have yet to
// read them.
#include <future>

#include "tests/support/gl_spy.hpp"

namespace reel::test {
namespace {

// So large that its memory goes back to the system when it is freed.
constexpr Size vast{3000, 3000};

class DestroyedContextTest : public testing::TestWithParam<std::tuple<Api, bool>> {
 protected:
  DestroyedContextTest() {
    spy.has_buffer_storage &= std::get<bool>(GetParam());
    spy.renderer = "a GPU";  // On llvmpipe by its own name, the buffers outlive the context.
    gl = spy.load().value();
    paint(0, vast, {{0, 0, vast, {9, 9, 9, 9}}});
  }

  std::optional<headless::Context> context{
      headless::ContextOptions{std::get<Api>(GetParam()), vast.width, vast.height}};
  GlSpy spy;
  std::optional<Gl> gl;
  Source source{.width = vast.width, .height = vast.height};
  Folder folder;
};

INSTANTIATE_TEST_SUITE_P(Everywhere, DestroyedContextTest,
                         testing::Combine(testing::Values(Api::core, Api::gles), testing::Bool()));

TEST_P(DestroyedContextTest, ACallbackGoesOnReadingItsFrameAndTheNextIsDroppedOrWhole) {
  std::atomic<bool> is_reading = false;
  std::atomic<bool> is_gone = false;
  std::vector<Rgba> last_pixels;
  const auto read = [&](const FrameView& view) {
    is_reading = true;
    eventually([&] { return is_gone.load(); });
    last_pixels.push_back(static_cast<const Rgba*>(view.pixels)[view.width * view.height - 1]);
  };
  Recorder recorder = Recorder::start(*gl, read, {.mode = Mode::offline}).value();
  for (int n = 0; n < 2; ++n) ASSERT_OK(recorder.capture(source));
  ASSERT_OK(recorder.poll());
  ASSERT_TRUE(eventually([&] { return is_reading.load(); }));
  context.reset();
  is_gone = true;
  ASSERT_TRUE(eventually([&] { return recorder.stats().encoded + recorder.stats().dropped == 2; }));
  EXPECT_OK(recorder.stop());
  EXPECT_THAT(last_pixels, AllOf(Not(IsEmpty()), Each(Each(9))));
}

TEST_P(DestroyedContextTest, ARecordingEndsWithWholeFramesOrNone) {
  Recorder recorder = Recorder::start(*gl, folder / "a.mkv",
                                      settings_of("mode=offline convert=cpu preset=ultrafast"))
                          .value();
  for (int n = 0; n < 2; ++n) ASSERT_OK(recorder.capture(source));
  ASSERT_OK(recorder.poll());
  context.reset();
  EXPECT_OK(recorder.stop());
  EXPECT_GE(recorder.stats().encoded + recorder.stats().dropped_abandoned, 2U);
  ASSERT_EQ(folder.names().size(), recorder.stats().encoded > 0 ? 1U : 0U);
  if (folder.names().empty()) return;
  EXPECT_EQ(decode(folder / "a.mkv").frames.size(), recorder.stats().encoded);
  for (const DecodedFrame& frame : decode(folder / "a.mkv").frames)
    EXPECT_LE(difference(frame.image.at(1500, 1500), {9, 9, 9, 255}), 2);
}

TEST_P(DestroyedContextTest, AReadGivesItsPixelsOrAnError) {
  std::optional<Reader> reader = Reader::create(*gl).value();
  const std::array reads{reader->read(source), reader->read(source)};
  ASSERT_OK(reader->next_frame());
  context.reset();
  std::async([&] { return reads[1].wait(200ms); }).wait();
  reader.reset();
  for (const auto& read : reads) {
    if (read.result()) {
      EXPECT_EQ(read.result()->bytes.back(), 9);
    } else {
      EXPECT_THAT(outcome(read.result()), HasSubstr("went away"));
    }
  }
}

}  // namespace
}  // namespace reel::test
