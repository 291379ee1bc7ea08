#include <fmt/core.h>
#include <libyuv/scale_argb.h>

#include <cstring>

#include "encoder/convert/frame_converter.hpp"
#include "encoder/ffmpeg/pixel_formats.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/suites/suite.hpp"
#include "tools/bench/uncached_frames.hpp"

namespace reel::bench {
namespace {

struct Kernel {
  const char* name;
  AVPixelFormat format;
  double scale = 1;
  Colour colour{};
  ScaleFilter filter = ScaleFilter::smooth;
  bool from_floats = false;
};

// Reads each line of the source and fills the destination, a band at a time, with no arithmetic.
void move_bytes(const Picture& from, AVFrame& to) {
  constexpr std::size_t bands = 256;
  const Picture picture = picture_in(to);
  const FrameView view = view_of(from);
  const volatile auto* source = static_cast<const std::uint8_t*>(view.pixels);
  const std::size_t source_bytes = view.stride * view.height;
  for (std::size_t band = 0, at = 0; band < bands; ++band) {
    for (; at < source_bytes * (band + 1) / bands; at += 64) {
      [[maybe_unused]] const std::uint8_t byte = source[at];
    }
    for (int plane = 0; plane < picture.layout.plane_count(); ++plane) {
      const std::size_t bytes =
          picture.planes[plane].stride * picture.layout.plane_extent(plane, picture.size).height;
      const std::size_t first = bytes * band / bands;
      std::memset(picture.planes[plane].top + first, 1, bytes * (band + 1) / bands - first);
    }
  }
}

Conversion with_swscale(Size from_size, Size to_size, const Kernel& kernel) {
  const int flags = kernel.filter == ScaleFilter::nearest ? SWS_POINT
                    : from_size == to_size                ? SWS_AREA
                                                          : SWS_BICUBIC;
  const Scaler context(
      sws_getContext(from_size.width, from_size.height, AV_PIX_FMT_RGBA, to_size.width,
                     to_size.height, kernel.format, flags, nullptr, nullptr, nullptr),
      sws_freeContext);
  return [=](const RgbaImage& from, AVFrame& to) {
    const std::array<const std::uint8_t*, 4> source{from.data()};
    const std::array<int, 4> strides{4 * from_size.width};
    sws_scale(context.get(), source.data(), strides.data(), 0, from_size.height, to.data,
              to.linesize);
  };
}

// It has no call that both scales and converts, and no cubic filter: its best is a box or bilinear.
Conversion scaled_with_libyuv(Size from_size, Size to_size, ScaleFilter filter) {
  const auto scaled =
      std::make_shared<std::vector<std::uint8_t>>(std::size_t{4} * to_size.width * to_size.height);
  return [=](const RgbaImage& from, AVFrame& to) {
    libyuv::ARGBScale(from.data(), 4 * from_size.width, from_size.width, from_size.height,
                      scaled->data(), 4 * to_size.width, to_size.width, to_size.height,
                      filter == ScaleFilter::nearest ? libyuv::kFilterNone : libyuv::kFilterBox);
    convert_with_libyuv(scaled->data(), to);
  };
}

// A picture that is to be enlarged is made of the first bytes of a frame.
Picture first_pixels(Picture frame, Size size) {
  const Plane& plane = frame.planes[0];
  return packed_picture(frame.layout, size, std::min(plane.top, plane.row(frame.size.height - 1)),
                        frame.layout.plane_extent(0, size).width,
                        plane.stride < 0 ? RowOrder::bottom_up : RowOrder::top_down);
}

}  // namespace

Report kernels_suite(const SuiteOptions& options) {
  const int rounds = options.rounds.value_or(5);
  const int frames = options.frames_for_size(8);
  UncachedFrames pool(options.size, options.content);
  UncachedLight light(options.size, options.content);
  Report report{
      .method = fmt::format("from RGBA or floats, one thread, source not in cache; ms, medians of "
                            "{} rounds of {} frames; libswscale has no HDR",
                            rounds, frames)};
  constexpr Colour hdr10{ColourMatrix::bt2020, false, Transfer::pq};
  for (const Kernel& kernel :
       {Kernel{"4:2:0", AV_PIX_FMT_NV12},
        {"4:4:4", AV_PIX_FMT_YUV444P},
        {"4:2:0, 10 bits", AV_PIX_FMT_YUV420P10LE},
        {"4:2:2, 10 bits", AV_PIX_FMT_YUV422P10LE},
        {"4:4:4:4, 10 bits", AV_PIX_FMT_YUVA444P10LE},
        {"RGB", AV_PIX_FMT_BGR0},
        {"scaled to a half", AV_PIX_FMT_NV12, 0.5},
        {"scaled to two thirds", AV_PIX_FMT_NV12, 2.0 / 3},
        {"scaled to three quarters", AV_PIX_FMT_NV12, 0.75},
        {"scaled to a third", AV_PIX_FMT_NV12, 1.0 / 3},
        {"scaled to a sixth", AV_PIX_FMT_NV12, 1.0 / 6},
        {"enlarged by 1.4", AV_PIX_FMT_NV12, 1.4},
        {"nearest, to a half", AV_PIX_FMT_NV12, 0.5, {}, ScaleFilter::nearest},
        {"nearest, from a third", AV_PIX_FMT_NV12, 3, {}, ScaleFilter::nearest},
        {"nearest, from a sixth", AV_PIX_FMT_NV12, 6, {}, ScaleFilter::nearest},
        {"HDR10", AV_PIX_FMT_YUV420P10LE, 1, hdr10},
        {"floats to HDR10", AV_PIX_FMT_YUV420P10LE, 1, hdr10, ScaleFilter::smooth, true},
        {.name = "floats to 4:2:0", .format = AV_PIX_FMT_NV12, .from_floats = true},
        {.name = "floats to 10 bits", .format = AV_PIX_FMT_YUV420P10LE, .from_floats = true},
        {.name = "floats to a half",
        .format = AV_PIX_FMT_NV12,
        .scale = 0.5,
        .from_floats = true}}) {
    const PixelLayout layout = format_of(kernel.format).layout;
    const auto scaled = [&](double factor) {
      return Size{std::max(1, static_cast<int>(options.size.width * factor + 1e-6)),
                  std::max(1, static_cast<int>(options.size.height * factor + 1e-6))};
    };
    const Size source = scaled(std::min(1.0, 1 / kernel.scale));
    const Size canvas = scaled(std::min(1.0, kernel.scale));
    FrameConverter converter(kernel.colour, 1, {.filter = kernel.filter});
    const auto contender = [&](const char* name, const Conversion& convert) {
      return Contender{name, [&, convert] {
                         return Figures{{"ms", pool.median_ms(convert, kernel.format,
                                                              layout.padded(canvas), frames)}};
                       }};
    };
    const auto source_of = [&](const RgbaImage& from) {
      return first_pixels(kernel.from_floats ? light.next() : from.picture(), source);
    };
    std::vector contenders{contender("Reel", [&](const RgbaImage& from, AVFrame& to) {
      converter.convert(source_of(from), canvas, picture_of(to, layout));
    })};
    if (!kernel.from_floats) {
      contenders.push_back(contender("Reel from RGB", [&](const RgbaImage& from, AVFrame& to) {
        converter.convert(first_pixels(from.as_rgb(), source), canvas, picture_of(to, layout));
      }));
    }
    contenders.push_back(contender("memory alone", [&](const RgbaImage& from, AVFrame& to) {
      move_bytes(source_of(from), to);
    }));
    if (!kernel.from_floats && kernel.scale != 1)
      contenders.push_back(
          contender("libyuv", scaled_with_libyuv(source, layout.padded(canvas), kernel.filter)));
    if (!kernel.from_floats && kernel.colour.transfer == Transfer::srgb) {
      contenders.push_back(contender("libswscale", with_swscale(source, canvas, kernel)));
      contenders.back().every = rounds;
    }
    Row& row = report.rows.emplace_back(Row{kernel.name});
    for (const Row& own : interleave(contenders, rounds))
      row.figures.push_back({own.name, own["ms"]});
    report.goals.push_back(near_limit(kernel.name, row["Reel"] / row["memory alone"]));
  }
  return report;
}

}  // namespace reel::bench
