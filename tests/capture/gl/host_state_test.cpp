#include "tests/support/gl_spy.hpp"
#include "tests/support/unusual_gl_state.hpp"

namespace reel::test {
namespace {

struct SourceKind {
  const char* name;
  GLenum format;  // GL_NONE for the window.
  bool linear = false;
  int tolerance = 3;
};

const std::vector<SourceKind> source_kinds{
    {"Window", GL_NONE},
    {"Rgba8", GL_RGBA8},
    {"Rgb8", GL_RGB8},
    {"Srgb", GL_SRGB8_ALPHA8},
    {"SrgbDeclaredLinear", GL_SRGB8_ALPHA8, true},
    {"Rgb565", GL_RGB565, false, 6},
    {"Rgb10A2", GL_RGB10_A2},
    {"Rgb10A2Linear", GL_RGB10_A2, true},
    {"R11G11B10", GL_R11F_G11F_B10F, false, 5},
    {"Half", GL_RGBA16F},
    {"HalfLinear", GL_RGBA16F, true},
    {"Float", GL_RGBA32F},
    {"FloatLinear", GL_RGBA32F, true},
};

using HostStateCase = std::tuple<Api, SourceKind, int, Convert>;
class HostStateTest : public testing::TestWithParam<HostStateCase> {};

std::string case_name(const testing::TestParamInfo<HostStateCase>& info) {
  const auto& [api, kind, samples, convert] = info.param;
  return name_of(api) + kind.name + (samples > 0 ? "Multisampled" : "") +
         (convert == Convert::gpu ? "Gpu" : "Cpu");
}

INSTANTIATE_TEST_SUITE_P(Everywhere, HostStateTest,
                         testing::Combine(testing::Values(Api::core, Api::compatibility, Api::gles),
                                          testing::ValuesIn(source_kinds), testing::Values(0, 4),
                                          testing::Values(Convert::cpu, Convert::gpu)),
                         case_name);

TEST_P(HostStateTest, RecordsWhatTheScreenShowsAndLeavesNoTrace) {
  const auto& [api, kind, samples, convert] = GetParam();
  const bool window = kind.format == GL_NONE;
  const Size whole{small.width + 10, small.height + 6};
  const headless::Context context({api, whole.width, whole.height, window ? samples : 0, true});
  std::optional<Target> target;
  // With two unused draw buffers before it, zink on lavapipe 22.3 corrupts its own memory.
  if (!window) target.emplace(whole, kind.format, samples, 1);
  if (api == Api::gles && kind.format == GL_RGBA32F &&
      !has_extension("GL_EXT_color_buffer_float")) {
    GTEST_SKIP() << "this context cannot draw to full floats";
  }
  Source source = target ? target->source() : Source{};
  source.x = 7;
  source.y = 2;
  source.width = small.width;
  source.height = small.height;
  source.linear = kind.linear;

  const Folder folder;
  GlSpy spy;
  UnusualGlState host(api);
  std::optional<Recorder> recorder;
  const auto with_odd_state = [&](const std::function<void()>& call,
                                  bool with_pending_error = false) {
    host.apply(source.framebuffer, with_pending_error);
    call();
    host.expect_untouched();
  };
  with_odd_state([&] {
    recorder =
        Recorder::start(spy.load().value(), folder / "a.mkv",
                        {.mode = Mode::offline, .codec = "ffv1", .convert = convert, .threads = 1})
            .value();
  });
  for (int n = 0; n < 3; ++n) {
    std::vector<Patch> patches = chart_patches(n, small);
    for (Patch& patch : patches) {
      patch.x += source.x;
      patch.y += whole.height - small.height - source.y;
    }
    // An sRGB target is drawn to in linear light, as a program would.
    const bool srgb = kind.format == GL_SRGB8_ALPHA8;
    if (srgb && api != Api::gles) glEnable(GL_FRAMEBUFFER_SRGB);
    paint(source.framebuffer, whole, patches, kind.linear || srgb);
    with_odd_state([&] { EXPECT_OK(recorder->capture(source)); }, n == 2);
  }
  with_odd_state([&] { EXPECT_OK(recorder->stop()); });
  const double bytes = convert == Convert::gpu ? 1.5 : 4;
  EXPECT_EQ(recorder->stats().bytes_read_back, 3 * bytes * small.width * small.height);
  with_odd_state([&] { recorder.reset(); });

  EXPECT_EQ(spy.draws + spy.dispatches > 0, convert == Convert::gpu);
  EXPECT_EQ(spy.debug_output_calls, 0);
  const bool needs_no_texture = convert == Convert::cpu && samples == 0 && kind.format == GL_RGBA8;
  EXPECT_TRUE(spy.unpack_changes == 0 || !needs_no_texture);
  EXPECT_EQ(spy.live_objects(), 0);
  const DecodedVideo video = decode(folder / "a.mkv");
  EXPECT_EQ(video.chart_numbers(), counting(3));
  EXPECT_LE(difference(video.frames.at(2).image, chart(2, small)), kind.tolerance);
}

}  // namespace
}  // namespace reel::test
