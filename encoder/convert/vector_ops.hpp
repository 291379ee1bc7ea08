// Shared by the kernels. Highway includes it once for each target, hence the toggling guard.
#if defined(REEL_VECTOR_OPS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef REEL_VECTOR_OPS_HPP
#undef REEL_VECTOR_OPS_HPP
#else
#define REEL_VECTOR_OPS_HPP
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

// Inlines all that a kernel's loop calls. With the sanitizers that takes several times as long to
// compile, so debug builds keep the calls.
#ifdef NDEBUG
#define REEL_FLATTEN HWY_FLATTEN
#else
#define REEL_FLATTEN
#endif

HWY_BEFORE_NAMESPACE();
namespace reel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A pixel is one 32-bit lane. The other tags view the same vector as 16-bit or 8-bit lanes.
using D32 = hn::CappedTag<std::int32_t, 16>;
using D16 = hn::Repartition<std::int16_t, D32>;
using D8 = hn::Repartition<std::uint8_t, D32>;
using V32 = hn::Vec<D32>;
using V16 = hn::Vec<D16>;

// A block is two vectors of pixels, and gives one vector of 16-bit samples.
inline constexpr std::size_t longest_block = 32;

/// Loads pixels of three or four bytes, one to each lane. Those of three become opaque. It always
/// reads a whole vector; with `from_end`, the pixels are that vector's last bytes and not its
/// first.
template <bool from_end = false>
HWY_INLINE V16 load_pixels(const std::uint8_t* at, std::size_t pixel_bytes) {
  const V32 bytes = hn::BitCast(D32(), hn::LoadU(D8(), at));
  if (pixel_bytes == 4) return hn::BitCast(D16(), bytes);
  // Bytes move only within a block of 16, so each block first gets the 12 of its four pixels.
  alignas(64) static constexpr std::array<std::int32_t, 16> twelve_to_each_block{
      0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11};
  alignas(16) static constexpr std::array<std::uint8_t, 16> three_to_each_lane{
      0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11};
  const auto skipped = static_cast<std::int32_t>(from_end ? hn::Lanes(D32()) / 4 : 0);
  const V32 lanes = hn::Add(hn::Load(D32(), twelve_to_each_block.data()), hn::Set(D32(), skipped));
  const auto blocks =
      hn::BitCast(D8(), hn::TableLookupLanes(bytes, hn::IndicesFromVec(D32(), lanes)));
  const auto pixels = hn::TableLookupBytes(blocks, hn::LoadDup128(D8(), three_to_each_lane.data()));
  return hn::BitCast(D16(), hn::Or(hn::BitCast(D32(), pixels), hn::Set(D32(), -(1 << 24))));
}

HWY_INLINE V16 even_bytes(V16 pixels) { return hn::And(pixels, hn::Set(D16(), 0xFF)); }
HWY_INLINE V16 odd_bytes(V16 pixels) {
  return hn::BitCast(D16(), hn::ShiftRight<8>(hn::BitCast(hn::RebindToUnsigned<D16>(), pixels)));
}

/// The low 16 bits of each lane of `first`, and then of `second`.
HWY_INLINE V16 narrow(V32 first, V32 second) {
  return hn::ConcatEven(D16(), hn::BitCast(D16(), second), hn::BitCast(D16(), first));
}

/// The low 16 bits of each lane of `even` and of `odd`, in turn.
HWY_INLINE V16 low_halves(V32 even, V32 odd) {
  return hn::OddEven(hn::BitCast(D16(), hn::ShiftLeft<16>(odd)), hn::BitCast(D16(), even));
}

/// Each 32-bit lane gets `sum + a0 * b0 + a1 * b1`, from the two 16-bit lanes that it covers.
template <class Sums, class Pairs>
HWY_INLINE Sums add_pair_products(Sums sum, Pairs a, Pairs b) {
  const hn::DFromV<Sums> d32;
  auto other_half = hn::Zero(d32);
  const auto half = hn::ReorderWidenMulAccumulate(d32, a, b, hn::Zero(d32), other_half);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(half, other_half));
}

/// Two 16-bit numbers in the bits of one 32-bit lane, `low` first.
HWY_INLINE std::int32_t pair_of(long low, long high) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(high) << 16 | (low & 0xFFFF));
}

}  // namespace reel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
