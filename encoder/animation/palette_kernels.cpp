#include "encoder/animation/palette_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "palette_kernels.cpp"
#include <hwy/foreach_target.h>

#include "encoder/convert/vector_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace reel::HWY_NAMESPACE {
namespace {

HWY_INLINE V32 masked(V32 value, std::int32_t mask) { return hn::And(value, hn::Set(D32(), mask)); }
HWY_INLINE V32 red_and_blue(V32 colours) { return masked(colours, 0xFF00FF); }
HWY_INLINE V32 green(V32 colours) { return masked(hn::ShiftRight<8>(colours), 0xFF); }
HWY_INLINE V16 minus(V32 a, V32 b) { return hn::Sub(hn::BitCast(D16(), a), hn::BitCast(D16(), b)); }
HWY_INLINE V32 dot(V16 a_red_and_blue, V16 a_green, V16 b_red_and_blue, V16 b_green) {
  const V32 sum = add_pair_products(hn::Zero(D32()), a_red_and_blue, b_red_and_blue);
  return add_pair_products(sum, a_green, b_green);
}

std::int32_t two_nearest_kernel(const SearchablePalette& palette, Rgb colour) {
  const D32 d;
  const V32 wanted = hn::Set(d, colour);
  const V32 none = hn::Set(d, INT32_MAX);
  V32 first = none;  // The squared distance, and then the index.
  V32 second = none;
  for (std::size_t i = 0; i < palette.size; i += hn::Lanes(d)) {
    const V16 red_blue_difference =
        minus(hn::LoadU(d, &palette.red_and_blue[i]), red_and_blue(wanted));
    const V16 green_difference = minus(hn::LoadU(d, &palette.green[i]), green(wanted));
    const V32 key = hn::Or(hn::ShiftLeft<8>(dot(red_blue_difference, green_difference,
                                                red_blue_difference, green_difference)),
                           hn::Iota(d, static_cast<std::int32_t>(i)));
    second = hn::Min(second, hn::Max(first, key));
    first = hn::Min(first, key);
  }
  const V32 best = hn::MinOfLanes(d, first);
  const V32 next = hn::MinOfLanes(d, hn::IfThenElse(hn::Eq(first, best), second, first));
  return (hn::GetLane(best) & 255) | (hn::GetLane(next) & 255) << 8;
}

void choose_kernel(const SearchablePalette& palette, std::int32_t* cells,
                   const std::array<std::int32_t, 8>& thresholds, std::span<const Rgb> pixels,
                   std::uint8_t* indices) {
  const D32 d;
  const hn::Rebind<std::uint8_t, D32> bytes;
  const std::size_t lanes = hn::Lanes(d);
  std::array<std::int32_t, 24> repeated{};
  for (std::size_t i = 0; i < repeated.size(); ++i) repeated[i] = thresholds[i % 8];

  const auto choose = [&](const Rgb* from, std::size_t x, std::uint8_t* to) HWY_ATTR {
    const V32 colours = hn::LoadU(d, from);
    const V32 cell =
        hn::Or3(masked(hn::ShiftRight<2>(colours), 0x3F), masked(hn::ShiftRight<4>(colours), 0xFC0),
                masked(hn::ShiftRight<6>(colours), 0x3F000));
    V32 pair = hn::GatherIndex(d, cells, cell);
    if (!hn::AllFalse(d, hn::Eq(pair, hn::Zero(d)))) {
      for (std::size_t i = 0; i < lanes; ++i) two_nearest(palette, cells, from[i]);
      pair = hn::GatherIndex(d, cells, cell);
    }
    const V32 first = masked(pair, 255);
    const V32 second = hn::ShiftRight<8>(pair);
    const V32 near = hn::GatherIndex(d, palette.colours.data(), first);
    const V32 far = hn::GatherIndex(d, palette.colours.data(), second);
    const V16 step_red_blue = minus(red_and_blue(far), red_and_blue(near));
    const V16 step_green = minus(green(far), green(near));
    const V32 projection = dot(minus(red_and_blue(colours), red_and_blue(near)),
                               minus(green(colours), green(near)), step_red_blue, step_green);
    const V32 limit = hn::Mul(dot(step_red_blue, step_green, step_red_blue, step_green),
                              hn::LoadU(d, &repeated[x % 8]));
    const V32 chosen = hn::IfThenElse(hn::Gt(hn::ShiftLeft<7>(projection), limit), second, first);
    hn::StoreU(hn::DemoteTo(bytes, chosen), bytes, to);
  };

  std::size_t x = 0;
  for (; x + lanes <= pixels.size(); x += lanes) choose(&pixels[x], x, indices + x);
  if (x == pixels.size()) return;
  std::array<Rgb, 16> last_pixels{};
  std::array<std::uint8_t, 16> last_indices{};
  std::ranges::copy(pixels.subspan(x), last_pixels.begin());
  choose(last_pixels.data(), x, last_indices.data());
  std::copy_n(last_indices.begin(), pixels.size() - x, indices + x);
}

}  // namespace
}  // namespace reel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reel {

HWY_EXPORT(two_nearest_kernel);
HWY_EXPORT(choose_kernel);

SearchablePalette::SearchablePalette(std::span<const Rgb> palette) : size(palette.size()) {
  green.fill(1000);  // Further from any colour than any other colour is.
  for (std::size_t i = 0; i < size; ++i) {
    colours[i] = palette[i];
    red_and_blue[i] = palette[i] & 0xFF00FF;
    green[i] = channel_of(palette[i], 1);
  }
}

std::int32_t two_nearest(const SearchablePalette& palette, Rgb colour) {
  return HWY_DYNAMIC_DISPATCH(two_nearest_kernel)(palette, colour);
}

void choose_indices(const SearchablePalette& palette, std::int32_t* cells,
                    const std::array<std::int32_t, 8>& thresholds, std::span<const Rgb> pixels,
                    std::uint8_t* indices) {
  HWY_DYNAMIC_DISPATCH(choose_kernel)(palette, cells, thresholds, pixels, indices);
}

}  // namespace reel
#endif
