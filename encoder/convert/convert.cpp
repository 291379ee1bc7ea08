#include "encoder/convert/convert.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "encoder/convert/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convert.cpp"
#include <hwy/foreach_target.h>

#include "encoder/convert/vector_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace reel::HWY_NAMESPACE {
namespace {

/// Weights stay within 16 bits at this scale: up to 1 for 8-bit samples, and 4.01 for 10-bit ones.
template <class Sample>
constexpr int fraction_bits = sizeof(Sample) == 1 ? 14 : 12;

/// One output channel in fixed point, for the source's byte order.
struct FixedWeights {
  std::int32_t bytes_0_2;
  std::int32_t bytes_1_3;
  std::int32_t offset;  // With the half that makes the shift round.
};

template <class Sample>
FixedWeights to_fixed(ChannelWeights weights, double alpha_weight, const PixelLayout& source) {
  constexpr double one = 1 << fraction_bits<Sample>;
  // Scaling calls this for every few rows, and `std::lround` is a call into the C library.
  const auto rounded = [](double value)
                           HWY_ATTR { return static_cast<std::int32_t>(std::floor(value + 0.5)); };
  const auto fixed = [&](double weight) HWY_ATTR { return rounded(weight * (one / 255)); };
  if (source.is_blue_first()) std::swap(weights.red, weights.blue);
  // Green takes up the rounding, so that grey has exactly no colour.
  const long green =
      fixed(weights.red + weights.green + weights.blue) - fixed(weights.red) - fixed(weights.blue);
  return {pair_of(fixed(weights.red), fixed(weights.blue)), pair_of(green, fixed(alpha_weight)),
          rounded((weights.offset + 0.5) * one)};
}

template <int shift>
HWY_INLINE V32 weigh(V16 even, V16 odd, V32 even_weights, V32 odd_weights, V32 offset) {
  const V32 sum = add_pair_products(offset, even, hn::BitCast(D16(), even_weights));
  return hn::ShiftRight<shift>(add_pair_products(sum, odd, hn::BitCast(D16(), odd_weights)));
}

template <int shift>
HWY_INLINE V32 weigh(V16 pixels, const FixedWeights& channel) {
  return weigh<shift>(even_bytes(pixels), odd_bytes(pixels), hn::Set(D32(), channel.bytes_0_2),
                      hn::Set(D32(), channel.bytes_1_3), hn::Set(D32(), channel.offset));
}

/// Gives U in the even lanes and V in the odd ones, from the four pixels that each pair covers.
template <int shift>
HWY_INLINE V32 weigh_chroma(V16 top, V16 bottom, const FixedWeights& u, const FixedWeights& v) {
  const auto sum_of_four = [](V16 above, V16 below) HWY_ATTR {
    const V16 column = hn::Add(above, below);
    return hn::Add(column, hn::BitCast(D16(), hn::Reverse2(D32(), hn::BitCast(D32(), column))));
  };
  const auto by_lane = [](std::int32_t even, std::int32_t odd) HWY_ATTR {
    return hn::OddEven(hn::Set(D32(), odd), hn::Set(D32(), even));
  };
  return weigh<shift + 2>(sum_of_four(even_bytes(top), even_bytes(bottom)),
                          sum_of_four(odd_bytes(top), odd_bytes(bottom)),
                          by_lane(u.bytes_0_2, v.bytes_0_2), by_lane(u.bytes_1_3, v.bytes_1_3),
                          hn::Set(D32(), 4 * u.offset));
}

template <class Sample, bool high_bits, class D>
HWY_INLINE void store(D d, hn::Vec<D> samples, std::uint8_t* to) {
  if constexpr (sizeof(Sample) == 1) {
    const hn::Rebind<std::uint8_t, D> bytes;
    hn::StoreU(hn::DemoteTo(bytes, samples), bytes, to);
  } else {
    const hn::Repartition<std::uint8_t, D> bytes;
    const auto limited = hn::Min(samples, hn::Set(d, 1023));
    hn::StoreU(hn::BitCast(bytes, hn::ShiftLeft < high_bits ? 6 : 0 > (limited)), bytes, to);
  }
}

/// The two halves of a block. Neither reads past its end.
HWY_INLINE V16 load_left(const std::uint8_t* block, std::size_t pixel_bytes) {
  return load_pixels(block, pixel_bytes);
}
HWY_INLINE V16 load_right(const std::uint8_t* block, std::size_t pixel_bytes) {
  return load_pixels<true>(block + pixel_bytes * hn::Lanes(D16()) - hn::Lanes(D8()), pixel_bytes);
}

/// One output row of a kernel, and the bytes that it gets for every two pixels.
struct OutputRow {
  std::uint8_t* row;
  std::size_t bytes_per_pair;
};

/// Runs `block(inputs, outputs)` along rows. The last, partial block goes through the stack, so
/// that nothing is touched past a row's end and the edge pixel is repeated.
template <std::size_t input_count, std::size_t output_count, class Block>
HWY_INLINE void for_each_block(const Picture& from, const std::array<int, input_count> rows,
                               const std::array<OutputRow, output_count> outputs,
                               std::size_t wanted, const Block block) {
  const std::size_t step = hn::Lanes(D16());
  const std::size_t available = from.size.width;
  const std::size_t pixel_bytes = from.layout.pixel_bytes();
  std::array<const std::uint8_t*, input_count> inputs{};
  for (std::size_t i = 0; i < input_count; ++i)
    inputs[i] = from.planes[0].row(std::min(rows[i], from.size.height - 1));
  // The next rows are fetched as one rising stream, which memory serves twice as fast as two.
  const std::uintptr_t next_rows = reinterpret_cast<std::uintptr_t>(std::ranges::min(inputs)) +
                                   input_count * std::abs(from.planes[0].stride);

  std::array<const std::uint8_t*, input_count> in{};
  std::array<std::uint8_t*, output_count> out{};
  std::size_t x = 0;
  for (; x + step <= available; x += step) {
    prefetch(next_rows + input_count * pixel_bytes * x, input_count * 4 * step);
    for (std::size_t i = 0; i < input_count; ++i) in[i] = inputs[i] + pixel_bytes * x;
    for (std::size_t i = 0; i < output_count; ++i) {
      out[i] = outputs[i].row + x / 2 * outputs[i].bytes_per_pair;
    }
    block(in, out);
  }
  if (x == wanted) return;

  std::array<std::array<std::uint8_t, 4 * longest_block>, input_count> padded{};
  std::array<std::array<std::uint8_t, 4 * longest_block>, output_count> results;
  for (std::size_t i = 0; i < input_count; ++i) {
    in[i] = padded[i].data();
    const std::size_t left = available - x;
    std::memcpy(padded[i].data(), inputs[i] + pixel_bytes * x, pixel_bytes * left);
    std::memcpy(&padded[i][pixel_bytes * left], inputs[i] + pixel_bytes * (available - 1),
                pixel_bytes);
  }
  for (std::size_t i = 0; i < output_count; ++i) out[i] = results[i].data();
  block(in, out);
  for (std::size_t i = 0; i < output_count; ++i) {
    const auto [row, bytes_per_pair] = outputs[i];
    std::memcpy(row + x / 2 * bytes_per_pair, out[i], (wanted - x) * bytes_per_pair / 2);
  }
}

/// The nth of the rows from `first` to `end`, in the order in which the source has them in memory.
int nth_row(const Picture& from, int n, int first, int end) {
  return from.planes[0].stride < 0 ? end - 1 - n : first + n;
}

/// One row of `count` planes that have a sample for every pixel, from `first_plane` on.
template <class Sample, std::size_t count>
void full_rows(const Picture& from, const Picture& to, std::size_t first_plane, int y,
               const std::array<FixedWeights, 4>& all_channels) {
  constexpr int shift = fraction_bits<Sample>;
  const std::size_t pixel_bytes = from.layout.pixel_bytes();
  std::array<OutputRow, count> outputs{};
  std::array<FixedWeights, count> channels{};
  for (std::size_t i = 0; i < count; ++i) {
    outputs[i] = {to.planes[first_plane + i].row(y), 2 * sizeof(Sample)};
    channels[i] = all_channels[first_plane + i];
  }
  for_each_block<1, count>(from, {y}, outputs, to.size.width, [=](auto in, auto out) HWY_ATTR {
    const V16 left = load_left(in[0], pixel_bytes);
    const V16 right = load_right(in[0], pixel_bytes);
    for (std::size_t i = 0; i < count; ++i) {
      store<Sample, false>(
          D16(), narrow(weigh<shift>(left, channels[i]), weigh<shift>(right, channels[i])), out[i]);
    }
  });
}

/// Luma and chroma in one pass: of two rows for 4:2:0, and of one for 4:2:2.
template <class Sample, bool interleaved, std::size_t rows>
void subsampled_rows(const Picture& from, const Picture& to, int y,
                     const std::array<FixedWeights, 4> yuv) {
  constexpr int shift = fraction_bits<Sample>;
  constexpr std::size_t size = sizeof(Sample);
  const std::size_t pixel_bytes = from.layout.pixel_bytes();
  std::array<int, rows> ys{y};
  const int below = ys.back() = y + rows - 1;
  const int chroma_y = y >> to.layout.chroma_shift_y;
  const std::array<OutputRow, 4> outputs{
      {{to.planes[0].row(y), 2 * size},
       {to.planes[0].row(below), rows == 2 ? 2 * size : 0},
       {to.planes[1].row(chroma_y), interleaved ? 2 * size : size},
       {to.planes[interleaved ? 1 : 2].row(chroma_y), interleaved ? 0 : size}}};

  const auto block = [=](auto in, auto out) HWY_ATTR {
    const V16 top_left = load_left(in[0], pixel_bytes);
    const V16 top_right = load_right(in[0], pixel_bytes);
    const V16 bottom_left = load_left(in.back(), pixel_bytes);
    const V16 bottom_right = load_right(in.back(), pixel_bytes);
    V16 luma = narrow(weigh<shift>(top_left, yuv[0]), weigh<shift>(top_right, yuv[0]));
    store<Sample, interleaved>(D16(), luma, out[0]);
    if constexpr (rows == 2) {
      // An enlarged picture often has one row twice.
      if (in[0] != in[1])
        luma = narrow(weigh<shift>(bottom_left, yuv[0]), weigh<shift>(bottom_right, yuv[0]));
      store<Sample, interleaved>(D16(), luma, out[1]);
    }
    const V16 uv = narrow(weigh_chroma<shift>(top_left, bottom_left, yuv[1], yuv[2]),
                          weigh_chroma<shift>(top_right, bottom_right, yuv[1], yuv[2]));
    if constexpr (interleaved) {
      store<Sample, true>(D16(), uv, out[2]);
    } else {
      const hn::Half<D16> d_half;
      store<Sample, false>(d_half, hn::LowerHalf(d_half, hn::ConcatEven(D16(), uv, uv)), out[2]);
      store<Sample, false>(d_half, hn::LowerHalf(d_half, hn::ConcatOdd(D16(), uv, uv)), out[3]);
    }
  };
  for_each_block<rows, 4>(from, ys, outputs, to.size.width, block);
}

template <class Sample>
void to_planes(const Picture& from, const Picture& to, Colour colour, int first_row, int end_row) {
  const PixelLayout& layout = to.layout;
  const double peak = (1 << layout.depth) - 1;
  const std::array<ChannelWeights, 3> gbr{{{0, peak, 0, 0}, {0, 0, peak, 0}, {peak, 0, 0, 0}}};
  const auto weights = layout.is_yuv() ? yuv_weights(colour, layout.depth) : gbr;
  std::array<FixedWeights, 4> channels{};
  for (int i = 0; i < 3; ++i) channels[i] = to_fixed<Sample>(weights[i], 0, from.layout);
  channels[3] = to_fixed<Sample>({}, peak, from.layout);

  const auto subsampled = layout.packing == Packing::semi_planar_yuv
                              ? subsampled_rows<Sample, true, 2>
                          : layout.chroma_shift_y == 1 ? subsampled_rows<Sample, false, 2>
                                                       : subsampled_rows<Sample, false, 1>;
  for (int n = 0; n < end_row - first_row; ++n) {
    const int y = nth_row(from, n, first_row, end_row);
    if (layout.chroma_shift_x == 0) {
      (layout.alpha ? full_rows<Sample, 4> : full_rows<Sample, 3>)(from, to, 0, y, channels);
      continue;
    }
    if ((y & layout.chroma_shift_y) == 0) subsampled(from, to, y, channels);
    if (layout.plane_count() == 4) full_rows<Sample, 1>(from, to, 3, y, channels);
  }
}

template <bool swap_red_and_blue>
void to_packed(const Picture& from, const Picture& to, int first_row, int end_row) {
  const std::size_t pixel_bytes = from.layout.pixel_bytes();
  const std::size_t bytes = to.layout.pixel_bytes();
  const std::int32_t opaque = pair_of(0, to.layout.alpha ? 0 : 0xFF00);
  // The CPU does not foresee rows that are written from the bottom up.
  const std::ptrdiff_t to_next_row = (from.planes[0].stride < 0 ? -1 : 1) * to.planes[0].stride;
  const auto block = [=](auto in, auto out) HWY_ATTR {
    prefetch(reinterpret_cast<std::uintptr_t>(out[0]) + to_next_row, 2 * hn::Lanes(D8()));
    if (bytes == 3) {
      const hn::Rebind<std::uint8_t, D16> d;
      hn::Vec<decltype(d)> v0, v1, v2, v3;
      if (pixel_bytes == 3) {
        hn::LoadInterleaved3(d, in[0], v0, v1, v2);
      } else {
        hn::LoadInterleaved4(d, in[0], v0, v1, v2, v3);
      }
      return hn::StoreInterleaved3(swap_red_and_blue ? v2 : v0, v1, swap_red_and_blue ? v0 : v2, d,
                                   out[0]);
    }
    alignas(16) static constexpr std::array<std::uint8_t, 16> swapped{2,  1, 0, 3,  6,  5,  4,  7,
                                                                      10, 9, 8, 11, 14, 13, 12, 15};
    for (const std::size_t at : {std::size_t{0}, hn::Lanes(D8())}) {
      auto pixels = hn::BitCast(
          D8(), at == 0 ? load_left(in[0], pixel_bytes) : load_right(in[0], pixel_bytes));
      if (swap_red_and_blue)
        pixels = hn::TableLookupBytes(pixels, hn::LoadDup128(D8(), swapped.data()));
      hn::StoreU(hn::Or(pixels, hn::BitCast(D8(), hn::Set(D32(), opaque))), D8(), out[0] + at);
    }
  };
  for (int n = 0; n < end_row - first_row; ++n) {
    const int y = nth_row(from, n, first_row, end_row);
    for_each_block<1, 1>(from, {y}, {{{to.planes[0].row(y), 2 * bytes}}}, to.size.width, block);
  }
}

void convert_kernel(const Picture& from, const Picture& to, Colour colour, int first_row,
                    int end_row) {
  if (to.layout.plane_count() > 1) {
    const auto kernel = to.layout.depth > 8 ? to_planes<std::uint16_t> : to_planes<std::uint8_t>;
    return kernel(from, to, colour, first_row, end_row);
  }
  const bool swap = to.layout.is_blue_first() != from.layout.is_blue_first();
  (swap ? to_packed<true> : to_packed<false>)(from, to, first_row, end_row);
}

}  // namespace
}  // namespace reel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reel {

HWY_EXPORT(convert_kernel);

void convert_rows(const Picture& from, const Picture& to, Colour colour, int first_row,
                  int end_row) {
  HWY_DYNAMIC_DISPATCH(convert_kernel)(from, to, colour, first_row, end_row);
}

}  // namespace reel
#endif
