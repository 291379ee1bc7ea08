#include "encoder/convert/convert_float.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "encoder/convert/convert.hpp"
#include "encoder/convert/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convert_float.cpp"
#include <hwy/foreach_target.h>

#include "encoder/convert/transfer_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace reel::HWY_NAMESPACE {
namespace {

/// A part of one row, short enough to stay in the L1 cache: red, green, blue and alpha.
constexpr std::size_t run_length = 256;
using PixelRun = std::array<std::array<float, run_length>, 4>;

VF load(const PixelRun& run, int channel, std::size_t x) {
  return hn::Load(DF(), &run[channel][x]);
}

/// What is to be done to each pixel's values, in this order.
struct ColourSteps {
  bool divides;
  const float* decoding_table;  // For light that is stored unencoded, since the table is exact.
  const TransferCurve* decoding;
  bool converts_gamut;  // To BT.2020, and to PQ's scale.
  const TransferCurve* encoding;
  bool multiplies;
  bool keeps_additive_colour;
  bool needs_alpha;
  const Polynomial* correction = &logarithm_correction();
  std::array<float, 9> gamut{};
};

ColourSteps steps_for(const PixelLayout& from, const PixelLayout& to, const Colour& colour) {
  const bool curved = colour.transfer != (from.is_float() ? Transfer::linear : Transfer::srgb);
  const bool redoes_alpha = curved || colour.from_premultiplied != colour.premultiplied;
  const bool decodes = curved && !from.is_float();
  const bool encodes = curved && colour.transfer != Transfer::linear;
  ColourSteps steps{.divides = colour.from_premultiplied && redoes_alpha,
                    .decoding_table = decodes && !encodes ? light_of_srgb_bytes().data() : nullptr,
                    .decoding = decodes && encodes ? &decoding_curve() : nullptr,
                    .converts_gamut = colour.transfer == Transfer::pq,
                    .encoding = encodes ? &encoding_curve(colour.transfer) : nullptr,
                    .multiplies = colour.premultiplied && redoes_alpha,
                    .keeps_additive_colour = colour.from_premultiplied,
                    .needs_alpha = to.alpha || colour.from_premultiplied || colour.premultiplied};
  for (int i = 0; i < 9; ++i) {
    steps.gamut[i] = static_cast<float>(bt709_to_bt2020[i] * colour.white_nits / pq_peak_nits);
  }
  return steps;
}

VF without_nan(VF value) { return hn::IfThenElseZero(hn::Eq(value, value), value); }

/// Colours that come as bytes stay from 0 to 255. Alpha is from 0 to 1, and is stored if wanted.
template <bool from_floats>
void load_channels(const std::uint8_t* at, const PixelLayout& layout, VF& r, VF& g, VF& b,
                   float* alpha) {
  if constexpr (from_floats) {
    VF a;
    hn::LoadInterleaved4(DF(), reinterpret_cast<const float*>(at), r, g, b, a);
    r = clamped(without_nan(r), -brightest_light, brightest_light);
    g = clamped(without_nan(g), -brightest_light, brightest_light);
    b = clamped(without_nan(b), -brightest_light, brightest_light);
    if (alpha) hn::Store(clamped(without_nan(a), 0, 1), DF(), alpha);
  } else {
    const V32 pixels = hn::BitCast(D32(), load_pixels(at, layout.pixel_bytes()));
    const auto byte = [&](int index) HWY_ATTR {
      const V32 value = hn::And(hn::ShiftRightSame(pixels, 8 * index), hn::Set(D32(), 255));
      return hn::ConvertTo(DF(), value);
    };
    const VF first = byte(0), third = byte(2);
    r = layout.is_blue_first() ? third : first;
    g = byte(1);
    b = layout.is_blue_first() ? first : third;
    if (alpha) hn::Store(hn::Mul(byte(3), broadcast(1.0F / 255)), DF(), alpha);
  }
}

/// From bytes to light, or else to codes from 0 to 1.
template <class... V>
void decode_bytes(const ColourSteps& steps, V&... value) {
  if (steps.divides) ((value = hn::Min(value, broadcast(255))), ...);
  if (steps.decoding) {
    decode(*steps.decoding, value...);
  } else if (steps.decoding_table) {
    ((value = hn::GatherIndex(DF(), steps.decoding_table, hn::NearestInt(value))), ...);
  } else {
    ((value = hn::Mul(value, broadcast(1.0F / 255))), ...);
  }
}

void convert_gamut(const std::array<float, 9>& gamut, VF& r, VF& g, VF& b) {
  const auto mixed = [&](int first) HWY_ATTR {
    const VF sum = hn::MulAdd(g, broadcast(gamut[first + 1]), hn::Mul(r, broadcast(gamut[first])));
    return hn::MulAdd(b, broadcast(gamut[first + 2]), sum);
  };
  const VF red = mixed(0);
  const VF green = mixed(3);
  b = mixed(6);
  r = red;
  g = green;
}

template <bool divides, class... V>
void apply_alpha(const ColourSteps& steps, VF alpha, V&... value) {
  // A premultiplied colour with zero alpha is additive, and is kept.
  if (steps.keeps_additive_colour)
    alpha = hn::IfThenElse(hn::Gt(alpha, broadcast(0)), alpha, broadcast(1));
  ((value = divides ? hn::Div(value, alpha) : hn::Mul(value, alpha)), ...);
}

/// Takes one block through all the steps in registers, and puts it at `x0` in the run.
template <bool from_floats>
void convert_block(const std::uint8_t* at, const PixelLayout& layout, const ColourSteps& steps,
                   PixelRun& run, std::size_t x0) {
  const std::size_t x1 = x0 + hn::Lanes(DF());
  VF r0, g0, b0, r1, g1, b1;
  load_channels<from_floats>(at, layout, r0, g0, b0, steps.needs_alpha ? &run[3][x0] : nullptr);
  load_channels<from_floats>(at + hn::Lanes(DF()) * layout.pixel_bytes(), layout, r1, g1, b1,
                             steps.needs_alpha ? &run[3][x1] : nullptr);
  if (steps.divides) {
    apply_alpha<true>(steps, load(run, 3, x0), r0, g0, b0);
    apply_alpha<true>(steps, load(run, 3, x1), r1, g1, b1);
  }
  if constexpr (!from_floats) decode_bytes(steps, r0, g0, b0, r1, g1, b1);
  if (steps.converts_gamut) {
    convert_gamut(steps.gamut, r0, g0, b0);
    convert_gamut(steps.gamut, r1, g1, b1);
  }
  if (steps.encoding) encode(*steps.encoding, *steps.correction, r0, g0, b0, r1, g1, b1);
  if (steps.multiplies) {
    apply_alpha<false>(steps, load(run, 3, x0), r0, g0, b0);
    apply_alpha<false>(steps, load(run, 3, x1), r1, g1, b1);
  }
  const auto store = [&run](VF r, VF g, VF b, std::size_t x) HWY_ATTR {
    hn::Store(r, DF(), &run[0][x]);
    hn::Store(g, DF(), &run[1][x]);
    hn::Store(b, DF(), &run[2][x]);
  };
  store(r0, g0, b0, x0);
  store(r1, g1, b1, x1);
}

/// Fills `run` with `count` converted pixels from (x, y) on. The picture's edges are repeated.
template <bool from_floats>
REEL_FLATTEN void convert_run(const Picture& from, int x, int y, std::size_t count,
                              const ColourSteps& steps, RowPrefetcher& coming, PixelRun& run) {
  const PixelLayout layout = from.layout;
  const std::size_t pixel_bytes = layout.pixel_bytes();
  const std::size_t step = hn::Lanes(D16());
  const std::size_t loaded_bytes = step * (from_floats ? 16 : 4);
  const std::size_t last = from.size.width - 1;
  const std::uint8_t* row = from.planes[0].row(std::min(y, from.size.height - 1));
  alignas(float) std::array<std::uint8_t, 16 * longest_block> edge;

  for (std::size_t i = 0; i < count; i += step) {
    coming.fetch(step * pixel_bytes);
    const std::uint8_t* at = edge.data();
    if (HWY_LIKELY((x + i) * pixel_bytes + loaded_bytes <= (last + 1) * pixel_bytes)) {
      at = row + (x + i) * pixel_bytes;
    } else {
      for (std::size_t k = 0; k < step; ++k) {
        std::memcpy(&edge[k * pixel_bytes], row + std::min(x + i + k, last) * pixel_bytes,
                    pixel_bytes);
      }
    }
    convert_block<from_floats>(at, layout, steps, run, i);
  }
}

void store_floats(const PixelRun& run, std::size_t count, const Picture& to, int x, int y) {
  constexpr std::array channel_of_plane{1, 2, 0, 3};
  for (int plane = 0; plane < to.layout.plane_count(); ++plane) {
    std::memcpy(to.planes[plane].row(y) + sizeof(float) * x, run[channel_of_plane[plane]].data(),
                sizeof(float) * count);
  }
}

/// Leaves the nearest code in the low 16 bits of each lane. From 2^23 on a float holds only whole
/// numbers, so the sum rounds, in one instruction where `NearestInt` takes four.
HWY_INLINE V32 rounded(VF code, float peak) {
  return hn::BitCast(D32(), hn::Add(clamped(code, 0, peak), broadcast(0x1p23F)));
}

void store_rgba(const PixelRun& run, std::size_t count, bool has_alpha, std::uint8_t* to) {
  for (std::size_t x = 0; x < count; x += hn::Lanes(DF())) {
    const auto byte = [&](int channel) HWY_ATTR {
      return rounded(hn::Mul(load(run, channel, x), broadcast(255)), 255);
    };
    const V16 red_and_blue = low_halves(byte(0), byte(2));
    const V16 green_and_alpha = low_halves(byte(1), has_alpha ? byte(3) : hn::Set(D32(), 255));
    hn::StoreU(hn::BitCast(D8(), hn::Or(red_and_blue, hn::ShiftLeft<8>(green_and_alpha))), D8(),
               to + 4 * x);
  }
}

/// Stores `count` 16-bit samples, of which `samples(x)` gives a vector.
template <class Samples>
HWY_INLINE void store_samples(std::size_t count, std::uint8_t* to, const Samples samples) {
  std::array<std::uint8_t, 2 * longest_block> last;
  for (std::size_t x = 0; x < count; x += hn::Lanes(D16())) {
    prefetch(reinterpret_cast<std::uintptr_t>(to) + 2 * (x + run_length), hn::Lanes(D8()));
    const bool fits = x + hn::Lanes(D16()) <= count;
    hn::StoreU(hn::BitCast(D8(), samples(x)), D8(), fits ? to + 2 * x : last.data());
  }
  const std::size_t left = count % hn::Lanes(D16());
  if (left > 0) std::memcpy(to + 2 * (count - left), last.data(), 2 * left);
}

/// The weights of red, green and blue in a ten-bit code, and its offset.
using Mix = std::array<float, 4>;

HWY_INLINE V32 mixed(const PixelRun& run, std::size_t x, const Mix& mix) {
  VF sum = broadcast(mix[3]);
  for (int channel = 0; channel < 3; ++channel)
    sum = hn::MulAdd(load(run, channel, x), broadcast(mix[channel]), sum);
  return rounded(sum, 1023);
}

void store_plane(const PixelRun& run, std::size_t count, const Mix& mix, int shift,
                 std::uint8_t* to) {
  store_samples(count, to, [=, &run](std::size_t x) HWY_ATTR {
    const V16 codes = narrow(mixed(run, x, mix), mixed(run, x + hn::Lanes(DF()), mix));
    return hn::ShiftLeftSame(codes, shift);
  });
}

void store_interleaved(const PixelRun& run, std::size_t count, const Mix& u, const Mix& v,
                       int shift, std::uint8_t* to) {
  store_samples(count, to, [=, &run](std::size_t x) HWY_ATTR {
    return hn::ShiftLeftSame(low_halves(mixed(run, x / 2, u), mixed(run, x / 2, v)), shift);
  });
}

void store_alpha(const PixelRun& run, std::size_t count, std::uint8_t* to) {
  const auto codes = [&](std::size_t x) HWY_ATTR {
    return rounded(hn::Mul(load(run, 3, x), broadcast(1023)), 1023);
  };
  store_samples(count, to, [&](std::size_t x) HWY_ATTR {
    return narrow(codes(x), codes(x + hn::Lanes(DF())));
  });
}

/// Leaves in `top` the mean of each two columns of both runs.
void halve(PixelRun& top, const PixelRun& bottom, std::size_t count) {
  const std::size_t lanes = hn::Lanes(DF());
  for (std::size_t x = 0; x < count; x += 2 * lanes) {
    for (int channel = 0; channel < 3; ++channel) {
      const VF left = hn::Add(load(top, channel, x), load(bottom, channel, x));
      const VF right = hn::Add(load(top, channel, x + lanes), load(bottom, channel, x + lanes));
      const VF sum = hn::Add(hn::ConcatEven(DF(), right, left), hn::ConcatOdd(DF(), right, left));
      hn::Store(hn::Mul(sum, broadcast(0.25)), DF(), &top[channel][x / 2]);
    }
  }
}

void store_yuv(std::array<PixelRun, 2>& runs, std::size_t count, const Picture& to,
               const std::array<Mix, 3>& yuv, int x, int y) {
  const PixelLayout& layout = to.layout;
  const bool interleaved = layout.packing == Packing::semi_planar_yuv;
  const int shift = interleaved ? 16 - layout.depth : 0;
  const auto at = [&](int plane, std::ptrdiff_t sample, int row) {
    return to.planes[plane].row(row) + 2 * sample;
  };
  for (int i = 0; i <= layout.chroma_shift_y; ++i) {
    store_plane(runs[i], count, yuv[0], shift, at(0, x, y + i));
    if (layout.alpha) store_alpha(runs[i], count, at(3, x, y + i));
  }
  if (layout.chroma_shift_x == 1) halve(runs[0], runs[layout.chroma_shift_y], count);
  const int row = y >> layout.chroma_shift_y;
  if (interleaved) return store_interleaved(runs[0], count, yuv[1], yuv[2], shift, at(1, x, row));
  for (int i = 1; i <= 2; ++i) {
    store_plane(runs[0], count >> layout.chroma_shift_x, yuv[i], 0,
                at(i, x >> layout.chroma_shift_x, row));
  }
}

std::array<Mix, 3> ten_bit_mixes(const Colour& colour) {
  std::array<Mix, 3> mixes{};
  std::ranges::transform(yuv_weights(colour, 10), mixes.begin(), [](const ChannelWeights& of) {
    return Mix{static_cast<float>(of.red), static_cast<float>(of.green),
               static_cast<float>(of.blue), static_cast<float>(of.offset)};
  });
  return mixes;
}

void convert_float_kernel(const Picture& from, const Picture& to, const Colour& colour,
                          int first_row, int end_row) {
  const ColourSteps steps = steps_for(from.layout, to.layout, colour);
  const auto convert = from.layout.is_float() ? convert_run<true> : convert_run<false>;
  const std::array<Mix, 3> yuv = ten_bit_mixes(colour);
  const int rows = 1 << to.layout.chroma_shift_y;
  // Every layout of bytes has its kernel already, so these go on to it as RGBA.
  const bool by_rgba = to.layout.depth == 8;
  const std::ptrdiff_t stride = 4 * (to.size.width + std::ptrdiff_t{run_length});
  std::vector<std::uint8_t> rgba(by_rgba ? rows * stride : 0);
  alignas(64) std::array<PixelRun, 2> runs{};

  for (int n = 0; n < end_row - first_row; n += rows) {
    // In the order in which the source has them in memory.
    const bool is_flipped = from.planes[0].stride < 0;
    const int y = is_flipped ? end_row - rows - n : first_row + n;
    const int next = is_flipped ? y - rows : y + rows;
    RowPrefetcher coming(from, next, next + rows);
    for (int x = 0; x < to.size.width; x += run_length) {
      const std::size_t count = std::min<std::size_t>(run_length, to.size.width - x);
      for (int i = 0; i < rows; ++i) {
        convert(from, x, y + i, count, steps, coming, runs[i]);
        if (by_rgba)
          store_rgba(runs[i], count, to.layout.alpha, &rgba[i * stride + std::ptrdiff_t{4} * x]);
      }
      if (to.layout.is_float()) store_floats(runs[0], count, to, x, y);
      if (to.layout.depth == 10) store_yuv(runs, count, to, yuv, x, y);
    }
    if (!by_rgba) continue;
    const Rect place{0, y, {to.size.width, rows}};
    convert_rows({layouts::rgba, place.size, {Plane{rgba.data(), stride}}}, part_of(to, place),
                 colour, 0, rows);
  }
}

}  // namespace
}  // namespace reel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reel {

HWY_EXPORT(convert_float_kernel);

bool needs_float_conversion(const PixelLayout& from, const Colour& colour) {
  return from.is_float() || colour.transfer != Transfer::srgb ||
         colour.from_premultiplied != colour.premultiplied;
}

void convert_float_rows(const Picture& from, const Picture& to, const Colour& colour, int first_row,
                        int end_row) {
  HWY_DYNAMIC_DISPATCH(convert_float_kernel)(from, to, colour, first_row, end_row);
}

}  // namespace reel
#endif
