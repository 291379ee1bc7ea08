#include "capture/image/unpack.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/errors.hpp"

namespace reel {
namespace {

using FloatPixel = std::array<float, 4>;

template <class Sample>
constexpr float full_scale =
    std::is_integral_v<Sample> ? static_cast<float>(std::numeric_limits<Sample>::max()) : 1;

template <class Sample>
FloatPixel load_pixel(const std::uint8_t* from) {
  std::array<Sample, 4> samples;
  std::memcpy(samples.data(), from, sizeof samples);
  FloatPixel pixel;
  for (int c = 0; c < 4; ++c) pixel[c] = static_cast<float>(samples[c]) / full_scale<Sample>;
  return pixel;
}

FloatPixel load_ten_bit_pixel(const std::uint8_t* from) {
  std::uint32_t bits = 0;
  std::memcpy(&bits, from, sizeof bits);
  const auto field = [&](int shift, std::uint32_t limit) {
    return static_cast<float>(bits >> shift & limit) / static_cast<float>(limit);
  };
  return {field(0, 1023), field(10, 1023), field(20, 1023), field(30, 3)};
}

template <class Sample>
void store_pixel(const FloatPixel& pixel, std::uint8_t* to) {
  std::array<Sample, 4> samples;
  for (int c = 0; c < 4; ++c) {
    if constexpr (std::is_integral_v<Sample>) {
      const float inside = pixel[c] > 0 ? std::min(pixel[c], 1.0F) : 0;  // A NaN becomes 0.
      samples[c] = static_cast<Sample>(std::lrint(inside * full_scale<Sample>));
    } else {
      samples[c] = pixel[c];
    }
  }
  std::memcpy(to, samples.data(), sizeof samples);
}

auto loader_for(RawSample sample) {
  switch (sample) {
    case RawSample::u8: return load_pixel<std::uint8_t>;
    case RawSample::u16: return load_pixel<std::uint16_t>;
    case RawSample::packed_10_10_10_2: return load_ten_bit_pixel;
    default: return load_pixel<float>;
  }
}

RawSample sample_of(DataFormat format) {
  if (format == DataFormat::rgba8) return RawSample::u8;
  return format == DataFormat::rgba16 ? RawSample::u16 : RawSample::f32;
}

auto storer_for(DataFormat format) {
  if (format == DataFormat::rgba8) return store_pixel<std::uint8_t>;
  return format == DataFormat::rgba16 ? store_pixel<std::uint16_t> : store_pixel<float>;
}

float srgb_from_linear(float value) {
  return value < 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

bool changes_curve(const RawLayout& from, const Pixels& to) {
  return from.linear != (to.colour_space == ColourSpace::linear);
}

void unpack_colour_row(const RawLayout& from, const std::uint8_t* in, const Pixels& to,
                       std::uint8_t* out) {
  const auto load = loader_for(from.sample);
  const auto store = storer_for(to.format);
  const auto curve = from.linear ? srgb_from_linear : linear_from_srgb;
  const int in_step = from.pixel_bytes();
  const int out_step = bytes_per_pixel(to.format);
  for (int x = 0; x < from.size.width; ++x, in += in_step, out += out_step) {
    FloatPixel pixel = load(in);
    if (from.bgr) std::swap(pixel[0], pixel[2]);
    if (to.alpha == AlphaMode::opaque) pixel[3] = 1;
    if (changes_curve(from, to)) {
      // The curve belongs to the colour, not to its product with alpha.
      const float weight = to.alpha == AlphaMode::premultiplied && pixel[3] > 0 ? pixel[3] : 1;
      for (int c = 0; c < 3; ++c) pixel[c] = curve(pixel[c] / weight) * weight;
    }
    store(pixel, out);
  }
}

template <int channels, bool bgr>
void unpack_byte_row(const RawLayout& from, const std::uint8_t* __restrict in, const Pixels& to,
                     std::uint8_t* __restrict out) {
  const std::uint8_t min_alpha = to.alpha == AlphaMode::opaque ? 255 : 0;
  for (int left = from.size.width; left > 0; --left, in += 4, out += channels) {
    out[0] = in[bgr ? 2 : 0];
    out[1] = in[1];
    out[2] = in[bgr ? 0 : 2];
    if constexpr (channels == 4) out[3] = in[3] | min_alpha;
  }
}

void unpack_data_row(const RawLayout& from, const std::uint8_t* in, const Pixels& to,
                     std::uint8_t* out) {
  const std::size_t in_step = from.pixel_bytes();
  const std::size_t out_step = bytes_per_pixel(to.format);
  if (in_step == out_step) {
    std::memcpy(out, in, out_step * from.size.width);
    return;
  }
  // ES may insist on reading four integers for each pixel. Only the first is kept.
  for (int x = 0; x < from.size.width; ++x) std::memcpy(out + x * out_step, in + x * in_step, 4);
}

auto row_unpacker(const RawLayout& from, const Pixels& to) {
  if (to.colour_space == ColourSpace::none) return unpack_data_row;
  if (to.format == DataFormat::rgb8) {
    return from.bgr ? unpack_byte_row<3, true> : unpack_byte_row<3, false>;
  }
  if (to.format == DataFormat::rgba8 && from.sample == RawSample::u8 && !changes_curve(from, to)) {
    return from.bgr ? unpack_byte_row<4, true> : unpack_byte_row<4, false>;
  }
  return unpack_colour_row;
}

}  // namespace

int RawLayout::pixel_bytes() const {
  if (sample == RawSample::packed_10_10_10_2) return 4;
  return channels * (sample == RawSample::u8 ? 1 : sample == RawSample::u16 ? 2 : 4);
}

const std::uint8_t* RawPixels::row(int y) const {
  const std::ptrdiff_t index = rows == RowOrder::top_down ? y : size.height - 1 - y;
  return data + index * size.width * pixel_bytes();
}

Pixels allocated(Pixels pixels) {
  pixels.stride = std::ptrdiff_t{pixels.size.width} * bytes_per_pixel(pixels.format);
  pixels.bytes.resize(pixels.stride * pixels.size.height);
  return pixels;
}

void unpack(const RawPixels& from, Pixels& to, int left, int top) {
  const auto unpack_row = row_unpacker(from, to);
  std::uint8_t* const column = to.bytes.data() + std::ptrdiff_t{left} * bytes_per_pixel(to.format);
  for (int y = 0; y < from.size.height; ++y) {
    unpack_row(from, from.row(y), to, column + to.row_offset(top + y));
  }
}

void check_alpha_mode(AlphaMode mode) {
  if (mode < AlphaMode::opaque || mode > AlphaMode::premultiplied) {
    refuse("{} is no alpha mode", static_cast<int>(mode));
  }
}

void convert_alpha(Pixels& pixels, AlphaMode wanted) {
  if (pixels.alpha == AlphaMode::opaque || pixels.alpha == wanted) return;
  const auto load = loader_for(sample_of(pixels.format));
  const auto store = storer_for(pixels.format);
  for (std::size_t at = 0; at < pixels.bytes.size(); at += bytes_per_pixel(pixels.format)) {
    FloatPixel pixel = load(&pixels.bytes[at]);
    const float alpha = pixel[3];
    const float factor = wanted == AlphaMode::premultiplied ? alpha : alpha > 0 ? 1 / alpha : 1;
    for (int c = 0; c < 3; ++c) pixel[c] *= factor;
    store(pixel, &pixels.bytes[at]);
  }
  pixels.alpha = wanted;
}

}  // namespace reel
