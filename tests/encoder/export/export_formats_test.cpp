extern "C" {
#include <libavutil/mastering_display_metadata.h>
#include <libavutil/pixdesc.h>
}
#include <glm/gtc/packing.hpp>

#include <fmt/core.h>

#include "encoder/ffmpeg/mastering_display.hpp"
#include "tests/support/animation.hpp"
#include "tests/support/audio.hpp"
#include "tests/support/gl_host.hpp"
#include "tests/support/media_file.hpp"
#include "tests/support/transfer_formulas.hpp"

namespace reel::test {
namespace {

struct ExportCase {
  std::string file, settings, codec, pixel_format, colour;
  int tolerance = 3;
};

constexpr const char* hd_tags = "bt709 tv bt709 bt709";
constexpr const char* srgb_tags = "gbr pc bt709 iec61966-2-1";

class ExportFormatTest : public testing::TestWithParam<ExportCase> {};

INSTANTIATE_TEST_SUITE_P(
    Formats, ExportFormatTest,
    testing::ValuesIn(encodable(
        {
            {"a.gif", "", "gif", "bgra", "", 0},
            {"a.GIF", "alpha=true", "gif", "bgra", "", 0},
            {"a.gif", "profile=readme", "gif", "bgra", "", 0},
            {"a.webp", "", "webp", "", "", 6},
            {"a.webp", "alpha=true", "webp", "", "", 6},
            {"a.webp", "lossless=true alpha=true", "webp", "", "", 0},
            {"a.apng", "", "apng", "rgb24", "", 0},
            {"a.apng", "alpha=true", "apng", "rgba", "", 0},
            {"a.mov", "profile=editing", "prores", "yuv422p10le", hd_tags},
            {"a.mov", "codec=prores preset=4444", "prores", "yuv444p12le", hd_tags},
            {"a.mov", "alpha=true", "prores", "yuva444p12le", hd_tags},
            {"a.mov", "alpha=true lossless=true", "png", "rgba", "", 0},
            {"a.webm", "alpha=true", "vp9", "yuva420p", hd_tags},
            {"a.mkv", "profile=archive", "ffv1", "bgr0", srgb_tags, 0},
            {"a.mkv", "profile=archive alpha=true", "ffv1", "bgra", srgb_tags, 0},
            {"a.mp4", "lossless=true", "h264", "gbrp", srgb_tags, 0},
            {"a.mp4", "profile=web", "h264", "yuv420p", hd_tags},
            {"a.webm", "codec=av1 threads=2", "av1", "yuv420p", hd_tags},
            {"a.mp4", "depth=10", "h264", "yuv420p10le", hd_tags},
        },
        &ExportCase::codec)));

/// Where a chart's colour patch has its middle.
Rgba patch_of(const Image& image, int patch) {
  return image.at((2 * patch + 1) * image.size.width / 8, 3 * image.size.height / 4);
}

void expect_chart(const Image& seen, bool alpha, bool one_bit, int tolerance) {
  for (int patch = 0; patch < 4; ++patch) {
    const Rgba wanted = chart_colours[patch];
    const int opacity = !alpha ? 255 : !one_bit ? wanted[3] : wanted[3] >= 128 ? 255 : 0;
    EXPECT_NEAR(patch_of(seen, patch)[3], opacity, std::min(tolerance, 1)) << patch;
    if (opacity == 0) continue;
    EXPECT_LE(difference(patch_of(seen, patch), wanted), tolerance) << patch;
  }
}

TEST_P(ExportFormatTest, HasEveryFrameAtItsTimeWithItsColoursTagsAndAlpha) {
  const ExportCase& format = GetParam();
  const Folder folder;
  const Settings settings = settings_of("mode=offline fps=25 " + format.settings);
  const Stats stats = record_charts(folder / format.file, settings, 12);
  const DecodedVideo video = decode_any(folder / format.file);
  EXPECT_EQ(video.codec, format.codec);
  EXPECT_EQ(video.pixel_format, format.pixel_format);
  EXPECT_THAT(video.colour, HasSubstr(format.colour));
  EXPECT_EQ(video.errors, 0);
  EXPECT_EQ(video.chart_numbers(), counting(12));
  EXPECT_EQ(video.ticks(25), counting(12));
  EXPECT_NEAR(video.duration, 12 / 25.0, 0.002);
  for (const DecodedFrame& frame : video.frames) {
    expect_chart(frame.image, settings.alpha, format.codec == "gif", format.tolerance);
  }
  EXPECT_EQ(stats.bytes_written, std::filesystem::file_size(folder / format.file));
  EXPECT_THAT(folder.names(), ElementsAre(format.file));
}

TEST(SequenceTest, WritesOneNumberedImageForEachFrame) {
  for (const ExportCase& format :
       std::vector<ExportCase>{{"png", "", "png", "rgb24", "", 0},
                               {"png", "alpha=true", "png", "rgba", "", 0},
                               {"jpg", "", "mjpeg", "yuvj420p", "bt470bg pc", 4},
                               {"JPEG", "chroma=444", "mjpeg", "yuvj444p", "bt470bg pc", 4}}) {
    const Folder folder;
    const Settings settings = settings_of("mode=offline frame-range=8: " + format.settings);
    record_charts(folder / ("a {} 100%." + format.file), settings, 19);
    const std::vector<std::string> names = folder.names();
    ASSERT_EQ(names.size(), 11U);
    for (int n = 8; n < 19; ++n) {
      EXPECT_EQ(names[n - 8], fmt::format("a {{}} 100%-{:06}.{}", n, format.file));
      write_file(folder / ("copy." + format.file), read_file(folder / names[n - 8]));
      const DecodedVideo image = decode(folder / ("copy." + format.file));
      EXPECT_EQ(image.pixel_format, format.pixel_format);
      EXPECT_THAT(image.colour, HasSubstr(format.colour));
      EXPECT_THAT(image.chart_numbers(), ElementsAre(n));
      expect_chart(image.frames.at(0).image, settings.alpha, false, format.tolerance);
    }
  }
}

TEST(SequenceTest, NumbersWhereTheNameSaysAndReplacesNothingUnasked) {
  const Folder folder;
  write_file(folder / "f05.png", "old");
  EXPECT_THAT(outcome(Recorder::start(folder / "f%02d.png")), HasSubstr("\"f05.png\" exists"));
  EXPECT_THAT(outcome(Recorder::start(folder / "no/f.png")), HasSubstr("folder does not exist"));
  record_charts(folder / "f%02d.png", settings_of("mode=offline frame-range=3:5"), 9);
  EXPECT_THAT(folder.names(), ElementsAre("f03.png", "f04.png", "f05.png"));
  EXPECT_EQ(read_file(folder / "f05.png"), "old");
  record_charts(folder / "f%02d.png", settings_of("mode=offline overwrite=true"), 6);
  EXPECT_THAT(decode(folder / "f05.png").chart_numbers(), ElementsAre(5));
}

TEST(SequenceTest, JpegGrowsWithItsQuality) {
  const Folder folder;
  const Image noise = noise_image(small, 1);
  for (const std::string quality : {"20", "75", "100"}) {
    Recorder recorder =
        Recorder::start(folder / (quality + "_%d.jpg"), settings_of("quality=" + quality)).value();
    ASSERT_OK(recorder.submit(noise.view()));
  }
  EXPECT_LT(read_file(folder / "20_0.jpg").size(), read_file(folder / "75_0.jpg").size());
  EXPECT_LT(read_file(folder / "75_0.jpg").size(), read_file(folder / "100_0.jpg").size());
}

TEST(LosslessExportTest, GivesBackEveryBitOfFramesThatChangeInPart) {
  std::vector<Image> frames{noise_image({67, 45}, 1)};
  for (int n = 1; n < 8; ++n) {
    Image next = frames.back();
    for (int k = 0; k < n - 1; ++k)
      next.at((n * 29 + k * 5) % 67, (n * 13 + k) % 45) = {1, 2, 3, 40};
    frames.push_back(n == 5 ? noise_image({67, 45}, 2) : next);
  }
  for (const auto& [file, alpha] : std::vector<std::pair<std::string, bool>>{{"a.webp", false},
                                                                             {"a.webp", true},
                                                                             {"a.apng", false},
                                                                             {"a.apng", true},
                                                                             {"a.mkv", true},
                                                                             {"a.mp4", false}}) {
    const Folder folder;
    Recorder recorder =
        Recorder::start(folder / file, {.mode = Mode::offline, .lossless = true, .alpha = alpha})
            .value();
    for (const Image& frame : frames) ASSERT_OK(recorder.submit(frame.view()));
    ASSERT_OK(recorder.stop());
    DecodedVideo video = decode_any(folder / file);
    ASSERT_EQ(video.frames.size(), frames.size()) << file;
    for (std::size_t n = 0; n < frames.size(); ++n) {
      EXPECT_EQ(difference(video.frames[n].image, frames[n], alpha ? 4 : 3), 0) << file << n;
    }
  }
}

TEST(AlphaTest, IsStraightOrPremultipliedAsAsked) {
  const headless::Context context;
  const Gl gl = Gl::load(headless::Context::load).value();
  constexpr Rgba straight{200, 100, 40, 128}, premultiplied{100, 50, 20, 128};
  for (const std::string file : {"a.mov", "a.webm", "a%d.png"}) {
    for (const int kinds : {0, 1, 2, 3}) {
      const Folder folder;
      const auto mode = [&](int bit) {
        return kinds & bit ? AlphaKind::premultiplied : AlphaKind::straight;
      };
      const Target target(small);
      target.upload(Image(small, kinds & 1 ? premultiplied : straight));
      Recorder recorder = Recorder::start(gl, folder / file,
                                          {.mode = Mode::offline,
                                           .convert = Convert::gpu,
                                           .alpha = true,
                                           .source_alpha = mode(1),
                                           .output_alpha = mode(2)})
                              .value();
      ASSERT_OK(recorder.capture(target.source()));
      ASSERT_OK(recorder.stop());
      const Rgba seen = decode(folder / folder.names().at(0)).frames.at(0).image.at(9, 9);
      EXPECT_LE(difference(seen, kinds & 2 ? premultiplied : straight, 4), 2) << file << kinds;
    }
  }
}

using LinearRgb = std::array<float, 4>;
constexpr std::array<LinearRgb, 6> colours{{{0, 0, 0, 1},
                                            {0.001F, 0.002F, 0.0005F, 1},
                                            {1, 1, 1, 1},
                                            {4, 0, 0, 0.5F},
                                            {0.25F, 2, 8, 1},
                                            {49.25F, 49.25F, 49.25F, 1}}};

/// Records `colours` as upright bars of 16 pixels, in two frames: from GL, or with none from
/// memory.
void record_linear_bars(const std::string& path, const Settings& settings, std::optional<Api> api) {
  std::vector<LinearRgb> pixels(std::size_t{small.width} * small.height);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = colours[i % small.width / 16];
  const int captures = 2 * settings.motion_blur;
  if (!api) {
    Recorder recorder = Recorder::start(path, settings).value();
    for (int n = 0; n < captures; ++n) {
      ASSERT_OK(
          recorder.submit({pixels.data(), small.width, small.height, 0, PixelFormat::rgba32f}));
    }
    ASSERT_OK(recorder.stop());
    return;
  }
  const headless::Context context({.api = *api});
  const Target target(small, GL_RGBA16F);
  glBindTexture(GL_TEXTURE_2D, target.texture());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, small.width, small.height, GL_RGBA, GL_FLOAT,
                  pixels.data());
  Source source = target.source();
  source.linear = true;
  Recorder recorder =
      Recorder::start(Gl::load(headless::Context::load).value(), path, settings).value();
  for (int n = 0; n < captures; ++n) ASSERT_OK(recorder.capture(source));
  ASSERT_OK(recorder.stop());
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

/// How far the middle of any bar is from the formula, in code values of 10 bits.
double hdr_error(const DecodedVideo& video, double white_nits) {
  const std::vector<int>& samples = video.frames.at(1).samples;
  const int luma = small.width * small.height;
  const int chroma = static_cast<int>(samples.size() - luma) / 2;
  double worst = 0;
  for (int bar = 0; bar < 6; ++bar) {
    const std::array codes =
        hdr10_codes(colours[bar][0], colours[bar][1], colours[bar][2], white_nits);
    const int x = 16 * bar + 8;
    const std::array seen{samples[x], samples[luma + x / 2], samples[luma + chroma + x / 2]};
    for (int i = 0; i < 3; ++i) worst = std::max(worst, std::abs(seen[i] - codes[i]));
  }
  return worst;
}

TEST(HdrTest, CodeValuesMatchThePqFormulaOnEveryPath) {
  for (const std::optional<Api> api :
       {std::optional(Api::core), std::optional(Api::gles), std::optional<Api>()}) {
    for (const std::string path :
         {"convert=cpu", "convert=gpu", "convert=cpu motion-blur=3", "convert=gpu motion-blur=2"}) {
      const Folder folder;
      record_linear_bars(folder / "a.mkv",
                         settings_of("mode=offline hdr=true hdr-white=100 codec=ffv1 " + path),
                         api);
      const DecodedVideo video = decode(folder / "a.mkv");
      EXPECT_EQ(video.frames.size(), 2U);
      EXPECT_LT(hdr_error(video, 100), 0.7) << path;
    }
  }
}

TEST(HdrTest, EachContainerGetsItsTagsAndMasteringDisplay) {
  for (const ExportCase& format :
       std::vector<ExportCase>{{"a.mp4", "", "hevc", "yuv420p10le", ""},
                               {"a.mkv", "codec=av1 threads=2", "av1", "yuv420p10le", ""},
                               {"a.webm", "", "vp9", "yuv420p10le", ""},
                               {"a.mp4", "codec=h264", "h264", "yuv420p10le", ""},
                               {"a.mov", "profile=editing", "prores", "yuv422p10le", ""}}) {
    if (!can_encode(format.codec)) continue;
    const Folder folder;
    record_linear_bars(
        folder / format.file,
        settings_of("mode=offline hdr=true hdr-peak=4000 quality=100 " + format.settings), {});
    const DecodedVideo video = decode(folder / format.file);
    EXPECT_EQ(video.codec, format.codec);
    EXPECT_EQ(video.pixel_format, format.pixel_format);
    EXPECT_EQ(video.colour, "bt2020nc tv bt2020 smpte2084");
    EXPECT_LT(hdr_error(video, 203), 4) << format.codec;

    const auto expect_display = [&](const void* data) {
      ASSERT_NE(data, nullptr) << format.codec;
      const auto& display = *static_cast<const AVMasteringDisplayMetadata*>(data);
      EXPECT_NEAR(av_q2d(display.max_luminance), 4000, 0.01);
      EXPECT_NEAR(av_q2d(display.display_primaries[0][0]), 0.708, 1e-4);
      EXPECT_NEAR(av_q2d(display.display_primaries[1][1]), 0.797, 1e-4);
      EXPECT_NEAR(av_q2d(display.white_point[0]), 0.3127, 1e-4);
    };
    MediaFile file(folder / format.file);
    const AVStream& stream = *file.streams(AVMEDIA_TYPE_VIDEO).at(0);
    // QuickTime's muxer has no place for it.
    if (format.file != "a.mov") expect_display(mastering_of(stream));
    if (format.codec != "hevc" && format.codec != "av1") continue;
    file.decode(stream, [&](const AVFrame& frame) {
      const AVFrameSideData* side =
          av_frame_get_side_data(&frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
      if (frame.pict_type == AV_PICTURE_TYPE_I)
        expect_display(side != nullptr ? side->data : nullptr);
    });
  }
}

/// Newer FFmpeg hands half floats on as they are, and older widens them.
float float_in_top_row(const AVFrame& frame, int channel, int x) {
  const AVComponentDescriptor& component =
      av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->comp[channel];
  const std::uint8_t* row = frame.data[component.plane];
  if (component.depth == 32) return reinterpret_cast<const float*>(row)[x];
  return glm::unpackHalf1x16(reinterpret_cast<const std::uint16_t*>(row)[x]);
}

TEST(HdrTest, ExrHoldsTheLinearValuesThatWereDrawnAndPremultipliesThem) {
  for (const std::optional<Api> api : {std::optional(Api::core), std::optional<Api>()}) {
    for (const bool alpha : {false, true}) {
      const Folder folder;
      record_linear_bars(folder / "a%d.exr", {.mode = Mode::offline, .alpha = alpha}, api);
      EXPECT_THAT(folder.names(), ElementsAre("a0.exr", "a1.exr"));
      MediaFile file(folder / "a1.exr");
      int frames = 0;
      file.decode(*file.streams(AVMEDIA_TYPE_VIDEO).at(0), [&](const AVFrame& frame) {
        ++frames;
        ASSERT_THAT(av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format)),
                    testing::StartsWith(alpha ? "gbrapf" : "gbrpf"));
        for (int i = 0; i < 6 * (alpha ? 4 : 3); ++i) {
          const LinearRgb& light = colours[i % 6];
          const int channel = i / 6;
          const float wanted = light[channel] * (alpha && channel < 3 ? light[3] : 1);
          EXPECT_NEAR(float_in_top_row(frame, channel, i % 6 * 16 + 8), wanted, wanted / 500) << i;
        }
      });
      EXPECT_EQ(frames, 1);
    }
  }
}

TEST(HdrTest, TenBitsKeepWhatADeepSourceHasBeyondEight) {
  const headless::Context context;
  const Size size{512, 2};
  const Target target(size, GL_RGB10_A2);
  std::vector<std::uint32_t> ramp(1024);
  for (std::uint32_t i = 0; i < 1024; ++i) ramp[i] = i % 512 * 0x100401;
  glBindTexture(GL_TEXTURE_2D, target.texture());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 512, 2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV,
                  ramp.data());
  for (const std::string convert : {"cpu", "gpu"}) {
    const Folder folder;
    Recorder recorder =
        Recorder::start(
            Gl::load(headless::Context::load).value(), folder / "a.mkv",
            settings_of("mode=offline codec=ffv1 depth=10 range=full convert=" + convert))
            .value();
    ASSERT_OK(recorder.capture(target.source()));
    ASSERT_OK(recorder.stop());
    std::vector<int> luma = decode(folder / "a.mkv").frames.at(0).samples;
    luma.resize(512);
    EXPECT_EQ(luma, counting(512)) << convert;
  }
}

TEST(ExportRefusalTest, AnImpossibleFormatIsRefusedWithAdviceAndNothingIsWritten) {
  const Folder folder;
  for (const auto& [file, settings, advice] : std::vector<std::array<std::string, 3>>{
           {"a.mp4", "alpha=true", "MP4 does not hold alpha; name the file .mkv or .mov"},
           {"a.mov", "alpha=true codec=h264", "has no alpha; use vp9"},
           {"a.mov", "alpha=true preset=HQ", "set `preset=4444`"},
           {"a.mov", "codec=prores chroma=444 preset=2", "set `preset=4444`"},
           {"a.mkv", "mode=offline shard=1/4 frame-range=0:8 audio-bitrate=96k", "to the join"},
           {"a.jpg", "alpha=true", "JPEG does not hold alpha"},
           {"a.gif", "hdr=true", "GIF does not hold HDR10; name the file .mp4"},
           {"a.png", "vfr=true", "leave out `vfr`"},
           {"a.exr", "hdr=true", "leave `hdr` out"},
           {"a.mp4", "hdr=true depth=8", "that depth"},
           {"a.mp4", "hdr=true codec=mpeg4", "use hevc"},
           {"a.mkv", "hdr=true lossless=true", ".exr"},
           {"a.gif", "lossless=true", "GIF does not hold lossless"},
           {"a.gif", "codec=h264", "GIF does not hold h264"},
           {"a.gif", "crf=20", "set `quality`"},
           {"a.webp", "depth=10", "that depth"},
           {"a.gif", "split-time=5", "is not split"},
           {"a.mp4", "profile=editing", "end the name in .mov"},
           {"a.mp4", "output-alpha=premultiplied", "set `alpha=true`"},
           {"a.mp4", "motion-blur=4", "mode=offline"},
           {"a.mkv", "mode=offline shard=1/4", "set `frame-range`"},
           {"a.mkv", "mode=offline shard=1/4 frame-range=0:3", "too few"},
           {"a.mp4", "mode=offline shard=1/4 frame-range=0:8", "name it .mkv"},
           {"a.mkv", "mode=offline shard=1/4 frame-range=0:8 audio-codec=aac", "to the join"}}) {
    if (settings == "hdr=true depth=8" && !can_encode("hevc")) continue;
    EXPECT_THAT(outcome(Recorder::start(folder / file, settings_of(settings))), HasSubstr(advice));
  }
  EXPECT_THAT(folder.names(), IsEmpty());
  for (const char* bad : {"shard=0/4", "shard=5/4", "shard=2", "frame-range=5:5",
                          "frame-range=-1:", "frame-range=7"}) {
    EXPECT_THAT(outcome(Settings().set(bad)), HasSubstr("cannot be")) << bad;
  }
}

TEST(SecondFormatTest, AVideoWithAudioAndAGifComeFromTheSameFrames) {
  const Folder folder;
  Recorder recorder = Recorder::start(folder / "a.mp4", {.mode = Mode::offline}).value();
  const AudioSource source = recorder.add_audio({}).value();
  ASSERT_OK(recorder.add_output(folder / "a.gif", {.fps = 20, .size = Size{48, 32}}));
  ASSERT_OK(recorder.add_output(folder / "b%d.png"));
  EXPECT_THAT(outcome(recorder.add_output(folder / (can_encode("hevc") ? "b.mp4" : "b.webm"),
                                          {.hdr = true})),
              HasSubstr("by itself"));
  for (const char* own : {"frame-range=3:", "frame-range=0:6", "motion-blur=2", "supersample=2"}) {
    EXPECT_THAT(outcome(recorder.add_output(folder / "b.gif", settings_of(own))),
                HasSubstr("by itself"));
  }
  for (int n = 0; n < 9; ++n) {
    source.push(std::vector<float>(1600).data(), 800);
    ASSERT_OK(recorder.submit(chart(n, small).view()));
  }
  ASSERT_OK(recorder.stop());
  EXPECT_EQ(count_audio_tracks(folder / "a.mp4"), 1);
  const DecodedVideo gif = decode(folder / "a.gif");
  EXPECT_EQ(gif.size, (Size{48, 32}));
  EXPECT_THAT(gif.chart_numbers(), ElementsAre(0, 3, 6));
  EXPECT_THAT(decode(folder / "b8.png").chart_numbers(), ElementsAre(8));
}

}  // namespace
}  // namespace reel::test
