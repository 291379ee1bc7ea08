#include "frame_adapter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace reel::python {
namespace {

using Sample = ArrayFrame::Sample;

struct Half {
  std::uint16_t bits;
};

template <class In>
[[gnu::always_inline]] inline float load_float(const std::uint8_t* at) {
  In value;
  std::memcpy(&value, at, sizeof value);
  if constexpr (std::is_same_v<In, Half>) {
    const std::uint32_t moved = (value.bits & 0x8000U) << 16 | (value.bits & 0x7FFFU) << 13;
    const float scaled = std::bit_cast<float>(moved) * 0x1p112F;  // The biases differ by 112.
    return (value.bits & 0x7FFFU) > 0x7C00U ? NAN : scaled;
  } else {
    return static_cast<float>(value);
  }
}

template <class In, class Out>
[[gnu::always_inline]] inline Out load(const std::uint8_t* at) {
  if constexpr (std::is_same_v<In, std::uint8_t>) {
    return *at;
  } else if constexpr (std::is_same_v<Out, float>) {
    return load_float<In>(at);
  } else {
    const float level = load_float<In>(at) * 255 + 0.5F;
    const float at_least_black = level > 0 ? level : 0;  // NaN is black.
    return static_cast<Out>(static_cast<int>(at_least_black < 255 ? at_least_black : 255));
  }
}

template <class In, class Out, int channels>
[[gnu::always_inline]] inline void copy_rows(const ArrayFrame& frame, std::ptrdiff_t pixel_step,
                                             std::ptrdiff_t channel_step, Out* __restrict out) {
  constexpr std::ptrdiff_t out_channels = std::is_same_v<Out, float> ? 4 : channels;
  const auto [width, height] = frame.size;
  for (std::ptrdiff_t y = 0; y < height; ++y, out += width * out_channels) {
    const std::uint8_t* const row = frame.origin + y * frame.row_step;
    for (std::ptrdiff_t x = 0; x < width; ++x) {
      for (std::ptrdiff_t c = 0; c < out_channels; ++c) {
        out[x * out_channels + c] =
            c < channels ? load<In, Out>(row + x * pixel_step + c * channel_step) : 1;
      }
    }
  }
}

// As pygame's arrays are. A row has each pixel in another cache line, so this goes by small tiles.
// Each pixel is one word, whose fourth byte the next pixel overwrites.
void copy_columns_of_rgb(const ArrayFrame& frame, std::uint8_t* __restrict out) {
  constexpr std::ptrdiff_t tile = 32;
  const std::ptrdiff_t width = frame.size.width;
  const std::ptrdiff_t height = frame.size.height;
  const std::ptrdiff_t step = frame.pixel_step;
  for (std::ptrdiff_t top = 0; top < height; top += tile) {
    for (std::ptrdiff_t left = 0; left < width; left += tile) {
      const std::ptrdiff_t right = std::min(left + tile, width);
      for (std::ptrdiff_t y = top; y < std::min(top + tile, height); ++y) {
        const std::uint8_t* const from = frame.origin + 3 * y;
        std::uint8_t* const to = out + 3 * width * y;
        // The word would pass the end of a column, or of this tile's row.
        const std::ptrdiff_t words_end = y + 1 < height ? right - 1 : left;
        std::ptrdiff_t x = left;
        for (; x < words_end; ++x) std::memcpy(to + 3 * x, from + x * step, 4);
        for (; x < right; ++x) std::memcpy(to + 3 * x, from + x * step, 3);
      }
    }
  }
}

// The compiler makes vector code where the steps are constants: for packed, grey and planar frames.
template <class In, class Out, int channels>
[[gnu::always_inline]] inline void copy_pixels(const ArrayFrame& frame, Out* out) {
  constexpr std::ptrdiff_t bytes = sizeof(In);
  if (frame.pixel_step == channels * bytes && frame.channel_step == bytes)
    return copy_rows<In, Out, channels>(frame, channels * bytes, bytes, out);
  if (frame.pixel_step == bytes)
    return copy_rows<In, Out, channels>(frame, bytes, frame.channel_step, out);
  copy_rows<In, Out, channels>(frame, frame.pixel_step, frame.channel_step, out);
}

template <class In>
[[gnu::always_inline]] inline void copy_samples(const ArrayFrame& frame, float* out) {
  if constexpr (!std::is_same_v<In, std::uint8_t>) {
    if (frame.linear && frame.channels == 3) return copy_pixels<In, float, 3>(frame, out);
    if (frame.linear) return copy_pixels<In, float, 4>(frame, out);
  }
  auto* const bytes = reinterpret_cast<std::uint8_t*>(out);
  if (frame.channels == 3) return copy_pixels<In, std::uint8_t, 3>(frame, bytes);
  copy_pixels<In, std::uint8_t, 4>(frame, bytes);
}

#if defined(__x86_64__) && defined(__GLIBC__)
[[gnu::target_clones("avx2", "default")]]
#endif
void copy_frame(const ArrayFrame& frame, float* out) {
  if (frame.sample == Sample::uint8 && frame.channels == 3 && frame.channel_step == 1 &&
      frame.row_step == 3)
    return copy_columns_of_rgb(frame, reinterpret_cast<std::uint8_t*>(out));
  switch (frame.sample) {
    case Sample::uint8: return copy_samples<std::uint8_t>(frame, out);
    case Sample::float16: return copy_samples<Half>(frame, out);
    case Sample::float32: return copy_samples<float>(frame, out);
    case Sample::float64: return copy_samples<double>(frame, out);
  }
}

/// Whether the middle row looks as if its floats went up to 255.
bool is_far_above_white(const ArrayFrame& frame) {
  const auto load_sample = frame.sample == Sample::float16   ? load_float<Half>
                           : frame.sample == Sample::float32 ? load_float<float>
                                                             : load_float<double>;
  const std::uint8_t* const row = frame.origin + frame.size.height / 2 * frame.row_step;
  for (int x = 0; x < frame.size.width; ++x) {
    if (load_sample(row + x * frame.pixel_step + frame.channel_step) > 2) return true;
  }
  return false;
}

std::optional<FrameView> view_in_place(const ArrayFrame& frame, bool keeps_alpha) {
  const auto [width, height] = frame.size;
  const std::ptrdiff_t stride = std::abs(frame.row_step);
  const bool is_reversed = frame.channel_step < 0;
  const std::uint8_t* const first = frame.origin + (is_reversed ? 2 * frame.channel_step : 0) +
                                    (frame.row_step < 0 ? (height - 1) * frame.row_step : 0);
  // In an aligned word, the byte after a pixel can be read though the array does not list it.
  const bool is_aligned = (reinterpret_cast<std::uintptr_t>(first) | stride) % 4 == 0;
  FrameView view{first, width, height, stride};
  view.rows = frame.row_step < 0 ? RowOrder::bottom_up : RowOrder::top_down;
  if (stride < frame.pixel_step * width || stride > std::ptrdiff_t{64} * max_side) return {};

  if (frame.sample == Sample::float32 && frame.linear && frame.channels == 4 &&
      frame.pixel_step == 16 && frame.channel_step == 4 && is_aligned) {
    view.format = PixelFormat::rgba32f;
  } else if (frame.sample != Sample::uint8 || std::abs(frame.channel_step) != 1) {
    return {};
  } else if (frame.channels == 3 && frame.pixel_step == 3) {
    view.format = is_reversed ? PixelFormat::bgr8 : PixelFormat::rgb8;
  } else if (frame.pixel_step == 4 &&
             (frame.channels == 4 ? !is_reversed : is_aligned && !keeps_alpha)) {
    view.format = is_reversed ? PixelFormat::bgra8 : PixelFormat::rgba8;
  } else {
    return {};
  }
  return view;
}

Sample sample_of(const Array& array) {
  const std::string type = type_of(array);
  if (type == "uint8") return Sample::uint8;
  if (type == "float16") return Sample::float16;
  if (type == "float32") return Sample::float32;
  if (type == "float64") return Sample::float64;
  throw nb::type_error(
      ("the frame holds " + type + "; give uint8 from 0 to 255, or floats from 0 to 1").c_str());
}

void check_shape(const Array& array) {
  const auto is_channels = [&](std::size_t axis) {
    return array.shape(axis) == 1 || array.shape(axis) == 3 || array.shape(axis) == 4;
  };
  const auto is_side = [&](std::size_t axis) {
    return array.shape(axis) >= 1 && array.shape(axis) <= max_side;
  };
  std::string advice;
  if (array.ndim() == 2 || (array.ndim() == 3 && is_channels(2))) {
    if (is_side(0) && is_side(1)) return;
    advice = "each side must be from 1 to " + std::to_string(max_side);
  } else if (array.ndim() == 3 && is_channels(0)) {
    advice = "put its channels last, with .transpose(1, 2, 0), or in PyTorch .permute(1, 2, 0)";
  } else if (array.ndim() == 4) {
    advice = "submit one frame at a time, or give them all to reel.write";
  } else {
    advice = "it must be (height, width), or (height, width, channels) with 1, 3 or 4 channels";
  }
  refuse("the frame has the shape " + shape_of(array) + "; " + advice);
}

}  // namespace

ArrayFrame::ArrayFrame(const Array& array, bool is_linear)
    : origin(static_cast<const std::uint8_t*>(array.data())), linear(is_linear) {
  check_shape(array);
  sample = sample_of(array);
  if (linear && sample == Sample::uint8)
    throw nb::type_error("the frame holds uint8, but linear light must be floats");
  const auto step = [&](std::size_t axis) {
    return array.stride(axis) * static_cast<std::ptrdiff_t>(array.itemsize());
  };
  size = {static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0))};
  row_step = step(0);
  pixel_step = step(1);
  if (array.ndim() == 3 && array.shape(2) > 1) {
    channels = static_cast<int>(array.shape(2));
    channel_step = step(2);
  }
}

FrameView FrameAdapter::view_of(const ArrayFrame& frame) {
  const std::optional<FrameView> in_place = view_in_place(frame, keeps_alpha_);
  return in_place ? *in_place : copy_of(frame);
}

FrameView FrameAdapter::copy_of(const ArrayFrame& frame) {
  if (frame.sample != Sample::uint8 && !frame.linear && !has_warned_of_range_ &&
      is_far_above_white(frame)) {
    has_warned_of_range_ = true;
    warn("a frame has floats far above 1, which show as white; divide levels of 0 to 255 by 255");
  }
  const auto [width, height] = frame.size;
  copy_.resize(std::size_t{1} * width * height * (frame.linear ? 4 : 1));
  copy_frame(frame, copy_.data());
  const PixelFormat bytes = frame.channels == 3 ? PixelFormat::rgb8 : PixelFormat::rgba8;
  return {copy_.data(), width, height, 0, frame.linear ? PixelFormat::rgba32f : bytes};
}

}  // namespace reel::python
