#include "encoder/convert/convert.hpp"

#include <hwy/targets.h>

#include <cmath>
#include <cstring>

#include "encoder/convert/convert_float.hpp"
#include "encoder/convert/frame_converter.hpp"
#include "tests/support/basics.hpp"
#include "tests/support/property.hpp"
#include "tests/support/transfer_formulas.hpp"

namespace reel::test {
namespace {

/// A picture with a guard byte in all its padding. Each plane ends where its memory ends, so that
/// the address sanitizer sees any overrun.
struct GuardedPicture {
  static constexpr std::uint8_t guard = 0xA5;

  GuardedPicture(PixelLayout layout, Size size, int padding, bool flipped = false)
      : picture{layout, size} {
    for (int plane = 0; plane < layout.plane_count(); ++plane) {
      const Size extent = layout.plane_extent(plane, size);
      const std::ptrdiff_t stride = extent.width + padding;
      memory[plane].assign(stride * extent.height - padding, guard);
      const Plane rows{memory[plane].data(), stride};
      picture.planes[plane] = flipped ? Plane{rows.row(extent.height - 1), -stride} : rows;
    }
  }

  bool padding_is_intact() const {
    for (int plane = 0; plane < picture.layout.plane_count(); ++plane) {
      const std::size_t width = picture.layout.plane_extent(plane, picture.size).width;
      const std::size_t stride = std::abs(picture.planes[plane].stride);
      for (std::size_t i = 0; i < memory[plane].size(); ++i) {
        if (i % stride >= width && memory[plane][i] != guard) return false;
      }
    }
    return true;
  }

  /// If the picture has no alpha, the image becomes opaque.
  void fill(Image& image) const {
    const Packing packing = picture.layout.packing;
    const std::ptrdiff_t step = packing == Packing::rgb || packing == Packing::bgr ? 3 : 4;
    for (int y = 0; y < image.size.height; ++y) {
      for (int x = 0; x < image.size.width; ++x) {
        Rgba& pixel = image.at(x, y);
        if (step == 3) pixel[3] = 255;
        Rgba stored = pixel;
        if (packing == Packing::bgra || packing == Packing::bgr) std::swap(stored[0], stored[2]);
        std::memcpy(picture.planes[0].row(y) + step * x, stored.data(), step);
      }
    }
  }

  /// Components are Y, U, V, A or R, G, B, A.
  int sample(int component, int x, int y) const {
    const PixelLayout& layout = picture.layout;
    int plane = component;
    int index = x;
    if (layout.plane_count() == 1) {
      const bool blue_first = layout.packing == Packing::bgra || layout.packing == Packing::bgr;
      plane = 0;
      index = layout.plane_extent(0, {x, 1}).width +
              (blue_first && component < 3 ? 2 - component : component);
    } else if (layout.packing == Packing::planar_gbr) {
      plane = std::array{2, 0, 1, 3}[component];
    } else if (layout.packing == Packing::semi_planar_yuv && component > 0) {
      plane = 1;
      index = 2 * x + component - 1;
    }
    const std::uint8_t* at =
        picture.planes[plane].row(y) + std::ptrdiff_t{index} * layout.sample_bytes();
    if (layout.depth == 8) return *at;
    return (at[0] | at[1] << 8) >> (layout.packing == Packing::semi_planar_yuv ? 6 : 0);
  }

  Picture picture;
  std::array<std::vector<std::uint8_t>, 4> memory;
};

/// Straight from the standards' equations, and not from Reel's table.
double reference(const Image& image, PixelLayout layout, Colour colour, int component, int x,
                 int y) {
  const bool chroma = layout.is_yuv() && (component == 1 || component == 2);
  const int wide = chroma ? 1 << layout.chroma_shift_x : 1;
  const int tall = chroma ? 1 << layout.chroma_shift_y : 1;
  std::array<double, 4> mean{};
  for (int k = 0; k < wide * tall; ++k) {
    const Rgba pixel = image.at(std::min(x * wide + k % wide, image.size.width - 1),
                                std::min(y * tall + k / wide, image.size.height - 1));
    for (int i = 0; i < 4; ++i) mean[i] += pixel[i] / (255.0 * wide * tall);
  }
  const double peak = (1 << layout.depth) - 1;
  if (component == 3 || !layout.is_yuv()) return mean[component] * peak;

  const bool hd = colour.matrix == ColourMatrix::bt709;
  const double luma = hd ? 0.2126 * mean[0] + 0.7152 * mean[1] + 0.0722 * mean[2]
                         : 0.299 * mean[0] + 0.587 * mean[1] + 0.114 * mean[2];
  const double unit = 1 << (layout.depth - 8);
  if (component == 0) return colour.full_range ? luma * peak : (16 + 219 * luma) * unit;
  const double offset = component == 1 ? (mean[2] - luma) / (hd ? 1.8556 : 1.772)
                                       : (mean[0] - luma) / (hd ? 1.5748 : 1.402);
  return std::min(peak, 128 * unit + offset * (colour.full_range ? peak : 224 * unit));
}

double worst_error(const GuardedPicture& result, const Image& image, Colour colour) {
  const auto [layout, size, planes] = result.picture;
  double worst = 0;
  for (int component = 0; component < (layout.alpha ? 4 : 3); ++component) {
    const bool chroma = component == 1 || component == 2;
    for (int y = 0; y < size.height >> (chroma ? layout.chroma_shift_y : 0); ++y) {
      for (int x = 0; x < size.width >> (chroma ? layout.chroma_shift_x : 0); ++x) {
        const double exact = reference(image, layout, colour, component, x, y);
        worst = std::max(worst, std::abs(result.sample(component, x, y) - exact));
      }
    }
  }
  return worst;
}

const std::vector<PixelLayout> every_layout{layouts::nv12,
                                            layouts::i420,
                                            layouts::i444,
                                            layouts::p010,
                                            layouts::rgba,
                                            layouts::bgra,
                                            {Packing::planar_yuv, 1, 0},
                                            {Packing::planar_yuv, 1, 1, 10},
                                            {Packing::planar_yuv, 1, 0, 10},
                                            {Packing::planar_yuv, 0, 0, 10, true},
                                            {Packing::planar_yuv, 1, 1, 8, true},
                                            {Packing::rgb},
                                            {Packing::bgr},
                                            {Packing::rgba, 0, 0, 8, true},
                                            {Packing::planar_gbr, 0, 0, 8, true}};

/// Noise, or only the corners of the colour cube, where a kernel would overflow.
Image any_image(Size size) {
  Image image = noise_image(size, between(0, 1'000'000));
  if (between(0, 2) > 0) return image;
  for (Rgba& pixel : image.pixels) {
    for (std::uint8_t& channel : pixel) channel = channel < 128 ? 0 : 255;
  }
  return image;
}

PixelLayout any_source_layout() {
  return std::array{layouts::rgba, layouts::bgra, layouts::rgb, layouts::bgr}[between(0, 3)];
}

class KernelTest : public testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(EveryTarget, KernelTest,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST_P(KernelTest, IsWithinOneCodeValueOfTheReferenceAtAnySizeAndStride) {
  for (const PixelLayout& layout : every_layout) {
    EXPECT_TRUE(rc::check([&] {
      Image image = any_image({between(1, 100), between(1, 5)});
      const Colour colour{static_cast<ColourMatrix>(between(0, 1)), between(0, 1) == 1};
      const GuardedPicture from(any_source_layout(), image.size, between(0, 9), between(0, 1));
      const GuardedPicture to(layout, layout.padded(image.size), between(0, 9));
      from.fill(image);
      convert_rows(from.picture, to.picture, colour, 0, to.picture.size.height);
      RC_ASSERT(worst_error(to, image, colour) < (layout.is_yuv() ? 0.65 : 1e-9));
      RC_ASSERT(to.padding_is_intact());
    }));
  }
}

TEST_P(KernelTest, GreyHasNoColour) {
  Image ramp({256, 2}, {});
  for (int i = 0; i < 512; ++i) ramp.pixels[i].fill(static_cast<std::uint8_t>(i));
  const GuardedPicture to(layouts::i444, ramp.size, 0);
  convert_rows(picture_of(ramp.view()), to.picture, {}, 0, 2);
  EXPECT_THAT(to.memory[1], Each(128));
  EXPECT_THAT(to.memory[2], Each(128));
}

/// Scales the image from a source of any stride, and checks one channel of each pixel.
double worst_scaling_error(Image image, const Filter& across, const Filter& down) {
  const Size size{static_cast<int>(across.first.size()), static_cast<int>(down.first.size())};
  const GuardedPicture from(between(0, 1) ? layouts::rgba : layouts::rgb, image.size, between(0, 9),
                            between(0, 1));
  const GuardedPicture to(layouts::rgba, size, between(0, 9));
  from.fill(image);
  scale_rows(from.picture, to.picture, FixedFilter(across, true), FixedFilter(down, false), 0,
             size.height);
  RC_ASSERT(to.padding_is_intact());

  const auto filtered = [](const Filter& filter, int at, auto input) {
    double sum = 0;
    for (int t = 0; t < filter.taps; ++t)
      sum += filter.weights[at * filter.taps + t] * input(filter.first[at] + t);
    return std::clamp(sum, 0.0, 255.0);
  };
  double worst = 0;
  for (int i = 0; i < size.width * size.height; ++i) {
    const int x = i % size.width;
    const int y = i / size.width;
    const double exact = filtered(across, x, [&](int column) {
      return filtered(down, y, [&](int row) { return 1.0 * image.at(column, row)[i % 4]; });
    });
    worst = std::max(worst, std::abs(to.sample(i % 4, x, y) - exact));
  }
  return worst;
}

double worst_scaling_error(Size from, Size to) {
  return worst_scaling_error(any_image(from), resampling_filter(from.width, to.width),
                             resampling_filter(from.height, to.height));
}

TEST_P(KernelTest, ScalingIsWithinOneOfTheFilterInFloatingPoint) {
  EXPECT_TRUE(rc::check([&] {
    RC_ASSERT(worst_scaling_error({between(1, 70), between(1, 20)},
                                  {between(1, 40), between(1, 12)}) < 0.65);
  }));
}

TEST_P(KernelTest, ScalingIsAsCloseAlongRowsOfManyStretches) {
  EXPECT_TRUE(rc::check([&] {
    const int width = between(250, 800);
    RC_ASSERT(worst_scaling_error({width, 2}, {width * 4 / between(3, 16), 1}) < 0.65);
  }));
}

TEST_P(KernelTest, ScalingIsAsCloseWhenManyRowsBecomeOne) {
  EXPECT_TRUE(rc::check([&] {
    RC_ASSERT(worst_scaling_error({between(1, 40), between(17, 200)},
                                  {between(1, 4), between(1, 6)}) < 0.65);
  }));
}

TEST_P(KernelTest, ScalingIsAsCloseForAZoomThatReachesPastTheEdges) {
  EXPECT_TRUE(rc::check([&] {
    const ScaleFilter kind = between(0, 1) ? ScaleFilter::smooth : ScaleFilter::nearest;
    const auto zoom = [&](int side) {
      return resampling_filter(side, side, side * between(-20, 90) / 100.0,
                               side * between(10, 100) / 100.0, kind);
    };
    const Size size{between(1, 400), between(1, 3)};
    RC_ASSERT(worst_scaling_error(any_image(size), zoom(size.width), zoom(size.height)) < 0.65);
  }));
}

TEST_P(KernelTest, ScalingKeepsEveryFlatColourHoweverManyRowsItBlends) {
  Image row({64, 1}, {});
  for (int i = 0; i < 256; ++i) row.pixels[i / 4][i % 4] = static_cast<std::uint8_t>(i);
  const FixedFilter across(resampling_filter(64, 64), true);
  for (const int height : {2, 7, 12, 30, 100, 500, 2160}) {
    const Picture from{layouts::rgba, {64, height}, {Plane{row.pixels[0].data(), 0}}};
    const Image to({64, 3}, {});
    scale_rows(from, picture_of(to.view()), across, {resampling_filter(height, 3), false}, 0, 3);
    for (int y = 0; y < 3; ++y) EXPECT_EQ(to.cropped(0, y, row.size).pixels, row.pixels) << height;
  }
}

TEST_P(KernelTest, ScalingInStripsGivesTheSamplesOfAPictureThatWasScaledBeforehand) {
  EXPECT_TRUE(rc::check([&] {
    const Image image = any_image({between(1, 30), between(1, 30)});
    const Size canvas{between(31, 40), between(1, 40)};
    const Rect place = fit(image.size, canvas);
    const GuardedPicture whole(layouts::rgba, canvas, 0);
    std::memset(whole.picture.planes[0].top, 0, whole.memory[0].size());
    scale_rows(picture_of(image.view()), part_of(whole.picture, place),
               {resampling_filter(image.size.width, place.size.width), true},
               {resampling_filter(image.size.height, place.size.height), false}, 0,
               place.size.height);
    const PixelLayout layout = every_layout[between(0, static_cast<int>(every_layout.size()) - 1)];
    const GuardedPicture to(layout, layout.padded(canvas), 3);
    const GuardedPicture expected(layout, layout.padded(canvas), 3);
    FrameConverter({}, 1).convert(picture_of(image.view()), canvas, to.picture);
    FrameConverter({}, 1).convert(whole.picture, canvas, expected.picture);
    RC_ASSERT(to.memory == expected.memory);
  }));
}

TEST_P(KernelTest, NearestGivesTheSamplesOfAPictureThatWasEnlargedBeforehand) {
  EXPECT_TRUE(rc::check([&] {
    Image image = any_image({between(1, 70), between(1, 6)});
    const int factor = between(1, 5);
    const Size bars = between(0, 1) ? Size{between(0, 9), 0} : Size{0, between(0, 9)};
    const Size canvas{factor * image.size.width + bars.width,
                      factor * image.size.height + bars.height};
    const GuardedPicture from(between(0, 1) ? layouts::bgra : layouts::rgb, image.size,
                              between(0, 9), between(0, 1));
    from.fill(image);
    const Image large =
        image.enlarged(factor).framed(canvas, bars.width / 4 * 2, bars.height / 4 * 2);
    const PixelLayout layout = std::array{layouts::nv12, layouts::i420, layouts::i444,
                                          layouts::p010, layouts::rgb}[between(0, 4)];
    const GuardedPicture to(layout, layout.padded(canvas), 3);
    const GuardedPicture expected(layout, layout.padded(canvas), 3);
    FrameConverter({}, 1, {.filter = ScaleFilter::nearest})
        .convert(from.picture, canvas, to.picture);
    FrameConverter({}, 1).convert(picture_of(large.view()), canvas, expected.picture);
    RC_ASSERT(to.memory == expected.memory);
  }));
}

TEST_P(KernelTest, NearestPicksThePixelUnderEachCentreWhenShrinking) {
  EXPECT_TRUE(rc::check([&] {
    const int width = between(1, 100);
    Image image = any_image({between(width, 5 * width), 1});
    const GuardedPicture from(between(0, 1) ? layouts::rgba : layouts::rgb, image.size, 0);
    const GuardedPicture to(layouts::rgba, {width, 1}, 0);
    from.fill(image);
    pick_pixels(from.picture, 0, 0,
                resampling_filter(image.size.width, width, ScaleFilter::nearest).first,
                to.picture.planes[0].top);
    for (int i = 0; i < 4 * width; ++i) {
      const int x = i / 4;
      const auto column = static_cast<int>((x + 0.5) * image.size.width / width);
      RC_ASSERT(to.memory[0][i] == image.at(column, 0)[i % 4]);
    }
  }));
}

/// The image as linear light, times `gain`.
struct LinearPicture {
  explicit LinearPicture(const Image& image, double gain = 1) {
    for (const Rgba& pixel : image.pixels) {
      for (int i = 0; i < 3; ++i)
        values.push_back(static_cast<float>(gain * srgb_light(pixel[i] / 255.0)));
      values.push_back(static_cast<float>(pixel[3] / 255.0));
    }
    picture =
        picture_of({values.data(), image.size.width, image.size.height, 0, PixelFormat::rgba32f});
  }
  std::vector<float> values;
  Picture picture;
};

TEST_P(KernelTest, LinearFloatsGiveTheSameResultAsTheirBytesInEveryLayout) {
  for (const PixelLayout& layout : every_layout) {
    EXPECT_TRUE(rc::check([&] {
      const Image image =
          any_image({between(0, 9) == 0 ? between(250, 270) : between(1, 40), between(1, 3)});
      const GuardedPicture to(layout, layout.padded(image.size), between(0, 9));
      convert_float_rows(LinearPicture(image).picture, to.picture, {}, 0, to.picture.size.height);
      RC_ASSERT(worst_error(to, image, {}) < (layout.is_yuv() ? 0.75 : 1e-9));
      RC_ASSERT(to.padding_is_intact());
    }));
  }
}

TEST_P(KernelTest, FloatsFromTheBottomUpGiveTheSamePicture) {
  EXPECT_TRUE(rc::check([&] {
    const LinearPicture light(any_image({between(1, 40), between(1, 7)}));
    const GuardedPicture flipped(layouts::light, light.picture.size, 4 * between(0, 2), true);
    copy_picture(light.picture, flipped.picture);
    const PixelLayout layout = every_layout[between(0, static_cast<int>(every_layout.size()) - 1)];
    const GuardedPicture to(layout, layout.padded(light.picture.size), 0);
    const GuardedPicture expected(layout, to.picture.size, 0);
    convert_float_rows(flipped.picture, to.picture, {}, 0, to.picture.size.height);
    convert_float_rows(light.picture, expected.picture, {}, 0, to.picture.size.height);
    RC_ASSERT(to.memory == expected.memory);
  }));
}

TEST_P(KernelTest, Hdr10FollowsThePqFormulaOverItsWholeRange) {
  const Colour hdr{.matrix = ColourMatrix::bt2020, .transfer = Transfer::pq};
  EXPECT_TRUE(rc::check([&] {
    Image image = any_image({between(1, 40), 1});
    const GuardedPicture bytes(any_source_layout(), image.size, 0);
    bytes.fill(image);
    const bool from_bytes = between(0, 1) == 0;
    const LinearPicture light(image, from_bytes ? 1 : std::pow(10, between(-70, 25) / 10.0));
    const GuardedPicture to({Packing::planar_yuv, 0, 0, 10}, image.size, 0);
    convert_float_rows(from_bytes ? bytes.picture : light.picture, to.picture, hdr, 0, 1);
    for (int x = 0; x < image.size.width; ++x) {
      const float* rgb = &light.values[std::size_t{4} * x];
      const std::array codes = hdr10_codes(rgb[0], rgb[1], rgb[2], 203);
      for (int i = 0; i < 3; ++i) RC_ASSERT(std::abs(to.sample(i, x, 0) - codes[i]) < 0.65);
    }
  }));
}

TEST_P(KernelTest, NanIsBlackAndInfinityIsWhite) {
  LinearPicture light(Image({3, 1}, {}));
  std::fill_n(light.values.data(), 3, NAN);
  std::fill_n(&light.values[4], 3, INFINITY);
  std::fill_n(&light.values[8], 3, -INFINITY);
  const GuardedPicture to({Packing::planar_yuv, 0, 0, 10}, {3, 1}, 0);
  for (const Transfer transfer : {Transfer::srgb, Transfer::pq}) {
    convert_float_rows(light.picture, to.picture, {.transfer = transfer}, 0, 1);
    EXPECT_THAT((std::array{to.sample(0, 0, 0), to.sample(0, 1, 0), to.sample(0, 2, 0)}),
                ElementsAre(64, 940, 64));
  }
}

TEST_P(KernelTest, MultipliesByAlphaAndDividesByIt) {
  const Image straight = noise_image({50, 2}, 1);
  const PixelLayout layout{Packing::rgba, 0, 0, 8, true};
  const GuardedPicture multiplied(layout, straight.size, 0);
  const GuardedPicture divided(layout, straight.size, 0);
  convert_float_rows(picture_of(straight.view()), multiplied.picture, {.premultiplied = true}, 0,
                     2);
  convert_float_rows(multiplied.picture, divided.picture, {.from_premultiplied = true}, 0, 2);
  for (int i = 0; i < 150; ++i) {
    const Rgba pixel = straight.at(i / 3, 1);
    const int product = multiplied.sample(i % 3, i / 3, 1);
    EXPECT_NEAR(product, pixel[i % 3] * pixel[3] / 255.0, 0.501);
    EXPECT_NEAR(divided.sample(i % 3, i / 3, 1), 255.0 * product / std::max<int>(1, pixel[3]),
                0.501);
    EXPECT_EQ(divided.sample(3, i / 3, 1), pixel[3]);
  }
}

TEST(FrameConverterTest, FitsLinearLightIntoTheCanvas) {
  const LinearPicture light(chart(5, {192, 128}));
  const Image canvas({96, 96}, {});
  FrameConverter({}, 1).convert(light.picture, canvas.size, picture_of(canvas.view()));
  EXPECT_EQ(chart_number(canvas.cropped(0, 16, small)), 5);
  EXPECT_EQ(chart_error(canvas.cropped(0, 16, small)), 0);
  EXPECT_EQ(canvas.at(40, 90), (Rgba{0, 0, 0, 255}));
}

TEST(FrameConverterTest, SlicesOverThreadsGiveTheSamePictureAsOneThread) {
  const Image image = noise_image({3001, 2001}, 1);
  for (const Size canvas : {image.size, Size{2900, 1400}}) {
    const GuardedPicture alone(layouts::nv12, layouts::nv12.padded(canvas), 0);
    const GuardedPicture shared(layouts::nv12, alone.picture.size, 0);
    FrameConverter({}, 1).convert(picture_of(image.view()), canvas, alone.picture);
    const std::ptrdiff_t threads = Usage::now().threads;
    FrameConverter sliced({}, 3);
    sliced.convert(picture_of(image.view()), canvas, shared.picture);
    EXPECT_GT(Usage::now().threads, threads);
    EXPECT_TRUE(alone.memory == shared.memory);
  }
}

}  // namespace
}  // namespace reel::test
