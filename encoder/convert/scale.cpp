#include "encoder/convert/scale.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "base/per_thread.hpp"
#include "encoder/convert/prefetch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scale.cpp"
#include <hwy/foreach_target.h>

#include "encoder/convert/vector_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace reel::HWY_NAMESPACE {
namespace {

constexpr int weight_bits = FixedFilter::fraction_bits;
constexpr int extra_bits = 6;  // Kept between the two passes.

/// Two neighbouring pixels between the passes, as R R G G B B A A. A vector holds those of several
/// rows, all of which take the same weights across.
using Block = std::array<std::int16_t, 8>;
constexpr std::size_t most_blocks = 4;
std::size_t rows_at_once() { return hn::Lanes(D8()) / sizeof(Block); }

/// The blocks from the start of a row to an even column.
std::size_t blocks_in(std::size_t columns) { return columns / 2 * rows_at_once(); }

/// The source's rows that come next, and how many of their bytes to fetch in each step.
struct Lookahead {
  RowPrefetcher rows;
  std::size_t bytes_per_step;
};

V16 weight_pair(const void* weights) {
  std::int32_t both = 0;
  std::memcpy(&both, weights, sizeof both);
  return hn::BitCast(D16(), hn::Set(D32(), both));
}

/// Stores the first `bytes` of each block of a vector where `place_of(block)` says.
template <class Place>
void scatter_blocks(hn::Vec<D8> blocks, std::size_t bytes, const Place place_of) {
  alignas(64) std::array<std::uint8_t, sizeof(Block) * most_blocks> stored;
  hn::Store(blocks, D8(), stored.data());
  for (std::size_t i = 0; i < rows_at_once(); ++i)
    std::memcpy(place_of(i), &stored[sizeof(Block) * i], bytes);
}

/// Two rows of the source, and their weights in one row of the result.
struct TapPair {
  std::array<const std::uint8_t*, 2> rows;
  std::array<std::int16_t, 2> weights;
};
using RowBlend = std::vector<TapPair>;

/// Lists the taps of row `y` of the result. Rows of no weight are left out.
void plan_blend(const Picture& from, const FixedFilter& down, int y, RowBlend& blend) {
  blend.clear();
  const int taps = 2 * down.pairs;
  for (int tap = 0, used = 0; tap < taps; ++tap) {
    const std::int16_t weight = down.weights[static_cast<std::size_t>(y) * taps + tap];
    if (weight == 0) continue;
    const std::uint8_t* row = from.planes[0].row(down.first[y] + tap);
    if (used++ % 2 == 0) {
      blend.push_back({{row, row}, {weight, 0}});
    } else {
      blend.back().rows[1] = row;
      blend.back().weights[1] = weight;
    }
  }
}

/// Each lane of `two_rows` has two samples of the upper row, and then those of the lower.
void weigh_down(V16 two_rows, V16 weights, V32& even, V32& odd) {
  even = add_pair_products(even, even_bytes(two_rows), weights);
  odd = add_pair_products(odd, odd_bytes(two_rows), weights);
}

/// Stores finished sums in every second one of a row's blocks, from `to` on.
void store_blocks(V32 even, V32 odd, Block* to) {
  constexpr int shift = weight_bits - extra_bits;
  alignas(16) static constexpr std::array<std::uint8_t, 16> channels_in_pairs{
      0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15};
  const V16 pixels = hn::OddEven(hn::BitCast(D16(), hn::ShiftLeft<16 - shift>(odd)),
                                 hn::BitCast(D16(), hn::ShiftRight<shift>(even)));
  const V16 limited = hn::Min(hn::Max(pixels, hn::Zero(D16())), hn::Set(D16(), 255 << extra_bits));
  scatter_blocks(hn::TableLookupBytes(limited, hn::LoadDup128(D8(), channels_in_pairs.data())),
                 sizeof(Block), [=](std::size_t i) { return to + 2 * i * rows_at_once(); });
}

/// Blends `steps` times two vectors of pixels, from byte `x` of each row, into one row's blocks.
template <std::size_t pixel_bytes>
HWY_NOINLINE REEL_FLATTEN void blend_down(const RowBlend& blend, std::size_t x, std::size_t steps,
                                          Block* to, Lookahead& lookahead) {
  const std::span pairs(blend);
  const V32 half = hn::Set(D32(), 1 << (weight_bits - extra_bits - 1));
  auto [coming, bytes_per_step] = lookahead;
  for (std::size_t vector = 0; vector < 2 * steps; ++vector) {
    if (vector % 2 == 0) coming.fetch(bytes_per_step);
    V32 first_even = half, first_odd = half, second_even = half, second_odd = half;
    for (const TapPair& pair : pairs) {
      const V16 upper = load_pixels(pair.rows[0] + x, pixel_bytes);
      const V16 lower = load_pixels(pair.rows[1] + x, pixel_bytes);
      const V16 weights = weight_pair(pair.weights.data());
      weigh_down(hn::InterleaveLower(D16(), upper, lower), weights, first_even, first_odd);
      weigh_down(hn::InterleaveUpper(D16(), upper, lower), weights, second_even, second_odd);
    }
    store_blocks(first_even, first_odd, to);
    store_blocks(second_even, second_odd, to + rows_at_once());
    x += pixel_bytes * hn::Lanes(D32());
    to += blocks_in(hn::Lanes(D32()));
  }
  lookahead.rows = coming;
}

/// Gives four pixels of each row, from the sums of one pixel of each row.
hn::Vec<D8> packed(V32 first, V32 second, V32 third, V32 fourth) {
  constexpr int fraction = weight_bits + extra_bits - 16;
  alignas(16) static constexpr std::array<std::uint8_t, 16> in_order{0, 4, 8, 12, 2, 6, 10, 14,
                                                                     1, 5, 9, 13, 3, 7, 11, 15};
  const auto limited_high_halves = [](V32 even, V32 odd) HWY_ATTR {
    const V16 both =
        hn::OddEven(hn::BitCast(D16(), odd), hn::BitCast(D16(), hn::ShiftRight<16>(even)));
    return hn::Min(hn::Max(both, hn::Zero(D16())), hn::Set(D16(), 255 << fraction));
  };
  const V16 low = hn::ShiftRight<fraction>(limited_high_halves(first, second));
  const V16 high = hn::ShiftLeft<8 - fraction>(limited_high_halves(third, fourth));
  const V16 bytes = hn::OrAnd(low, high, hn::Set(D16(), -256));
  return hn::TableLookupBytes(bytes, hn::LoadDup128(D8(), in_order.data()));
}

using OutputRows = std::array<std::uint8_t*, most_blocks>;

/// Makes the pixels from `x` to `end_x`, from blocks that begin at the source's column `start`.
/// With few taps the loop over them costs more than they do, hence `known_pairs`, which may be 0.
template <std::size_t known_pairs>
HWY_NOINLINE REEL_FLATTEN void blend_across(const FixedFilter& across, const Block* blocks,
                                            int start, std::size_t x, std::size_t end_x,
                                            const OutputRows out) {
  const std::size_t pairs = known_pairs > 0 ? known_pairs : across.pairs;
  const int* first = across.first.data();
  const std::int16_t* weights = across.weights.data();
  const auto sum_for = [=](std::size_t column) HWY_ATTR {
    const std::int16_t* pixels =
        blocks->data() + static_cast<unsigned>(first[column] - start) * hn::Lanes(D32());
    V32 sum = hn::Set(D32(), 1 << (weight_bits + extra_bits - 1));
    for (std::size_t pair = 0; pair < pairs; ++pair) {
      sum = add_pair_products(sum, hn::Load(D16(), pixels + pair * hn::Lanes(D16())),
                              weight_pair(weights + 2 * (column * pairs + pair)));
    }
    return sum;
  };
  for (; x + 4 <= end_x; x += 4) {
    scatter_blocks(packed(sum_for(x), sum_for(x + 1), sum_for(x + 2), sum_for(x + 3)), 16,
                   [&](std::size_t row) { return out[row] + 4 * x; });
  }
  if constexpr (known_pairs > 0) {
    if (x < end_x) blend_across<0>(across, blocks, start, x, end_x, out);
  } else {
    for (; x < end_x; ++x) {
      const V32 sum = sum_for(x);
      scatter_blocks(packed(sum, sum, sum, sum), 4,
                     [&](std::size_t row) { return out[row] + 4 * x; });
    }
  }
}

/// What a thread keeps from call to call, since a call may be for only a few rows.
struct ScaleMemory {
  struct alignas(64) CacheLine {
    std::array<Block, most_blocks> blocks;
  };
  std::vector<CacheLine> lines;
  std::array<RowBlend, most_blocks> blends;
  RowBlend blend_of_ends;
  std::vector<std::uint8_t> ends;
};

/// Blends down a row for each block of a vector, and then blends them across together. It goes
/// along them a stretch at a time, so that what lies between the passes stays in the L1 cache.
class RowScaler {
 public:
  RowScaler(const Picture& from, const FixedFilter& across, const FixedFilter& down,
            ScaleMemory& memory)
      : from_(from), across_(across), down_(down), memory_(memory) {
    // With room for a last, whole step, and for taps of no weight.
    const std::size_t lines = (from.size.width + longest_block) / 2 + across.pairs + 1;
    memory.lines.resize(std::max(memory.lines.size(), lines));
  }

  /// Makes `count` rows from row `y` on, and puts them at the top of `to`.
  void scale(int y, int count, const Plane& to) {
    OutputRows out{};
    for (int i = 0; i < static_cast<int>(rows_at_once()); ++i) {
      out[i] = to.row(std::min(i, count - 1));
      plan_blend(from_, down_, y + std::min(i, count - 1), memory_.blends[i]);
    }
    constexpr std::array kernels{blend_across<0>, blend_across<0>, blend_across<0>, blend_across<3>,
                                 blend_across<4>, blend_across<5>, blend_across<6>};
    const auto kernel = kernels[across_.pairs < std::ssize(kernels) ? across_.pairs : 0];
    const int width = static_cast<int>(across_.first.size());
    constexpr int stretch_of_source = 256;
    const int stretch = 4 * std::max(1, stretch_of_source / 4 * width / from_.size.width);
    Lookahead lookahead = lookahead_from(y + count);
    start_ = end_ = 0;
    for (int x = 0; x < width; x += stretch) {
      const int end_x = std::min(width, x + stretch);
      drop_columns_before(across_.first[x]);
      add_columns_until(across_.first[end_x - 1] + 2 * across_.pairs, lookahead);
      kernel(across_, block_of(start_), start_, x, end_x, out);
    }
  }

 private:
  static int step() { return static_cast<int>(hn::Lanes(D16())); }

  Block* block_of(int column) const {
    return memory_.lines[0].blocks.data() + blocks_in(column - start_);
  }

  /// Shares out the source's rows that are first needed by the rows from `y` on.
  Lookahead lookahead_from(std::size_t y) const {
    const auto needed_before = [&](std::size_t row) {
      const int first = down_.first[std::min(row, down_.first.size()) - 1];
      return std::min(from_.size.height, first + 2 * down_.pairs);
    };
    const int first = needed_before(y);
    const int end = needed_before(y + rows_at_once());
    const std::size_t step_bytes = hn::Lanes(D16()) * from_.layout.pixel_bytes();
    return {{from_, first, end}, (end - first) * step_bytes / rows_at_once()};
  }

  void drop_columns_before(int column) {
    if (column >= end_) {
      start_ = end_ = column / step() * step();
      return;
    }
    std::memmove(block_of(start_), block_of(column), sizeof(Block) * blocks_in(end_ - column));
    start_ = column;
  }

  void add_columns_until(int column, Lookahead& lookahead) {
    const std::size_t steps =
        std::max(0, std::min(column, from_.size.width) - end_ + step() - 1) / step();
    const std::size_t pixel_bytes = from_.layout.pixel_bytes();
    const auto kernel = pixel_bytes == 3 ? blend_down<3> : blend_down<4>;
    // A step reads past its pixels if they have three bytes.
    const std::size_t overrun = hn::Lanes(D32()) * (4 - pixel_bytes);
    const std::size_t step_bytes = pixel_bytes * step();
    const std::size_t x = pixel_bytes * end_;
    const std::size_t row_bytes = pixel_bytes * from_.size.width;
    const std::size_t inside =
        row_bytes < x + overrun ? 0 : std::min(steps, (row_bytes - x - overrun) / step_bytes);
    for (std::size_t row = 0; row < rows_at_once(); ++row) {
      Block* to = block_of(end_) + row;
      kernel(memory_.blends[row], x, inside, to, lookahead);
      if (inside == steps) continue;
      kernel(with_copied_ends(memory_.blends[row], x + inside * step_bytes, row_bytes), 0,
             steps - inside, to + blocks_in(inside * step()), lookahead);
    }
    end_ += static_cast<int>(steps) * step();
  }

  /// The same blend of copies of the rows' last bytes, which have room to read past them.
  const RowBlend& with_copied_ends(const RowBlend& blend, std::size_t x, std::size_t row_bytes) {
    const std::size_t room = 4 * hn::Lanes(D8());
    memory_.blend_of_ends = blend;
    memory_.ends.resize(std::max(memory_.ends.size(), 2 * blend.size() * room));
    std::uint8_t* copy = memory_.ends.data();
    for (TapPair& pair : memory_.blend_of_ends) {
      for (const std::uint8_t*& row : pair.rows) {
        std::memcpy(copy, row + x, row_bytes - x);
        row = std::exchange(copy, copy + room);
      }
    }
    return memory_.blend_of_ends;
  }

  const Picture& from_;
  const FixedFilter& across_;
  const FixedFilter& down_;
  ScaleMemory& memory_;
  int start_ = 0;  // The blocks hold the source's columns from here
  int end_ = 0;    // to here.
};

void scale_kernel(const Picture& from, const Picture& to, const FixedFilter& across,
                  const FixedFilter& down, int first_row, int end_row) {
  RowScaler scaler(from, across, down, per_thread([] { return ScaleMemory(); }));
  const Plane& rows = to.planes[0];
  const auto count = static_cast<int>(rows_at_once());
  for (int y = first_row; y < end_row; y += count)
    scaler.scale(y, std::min(count, end_row - y), {rows.row(y - first_row), rows.stride});
}

/// Picks vectors of pixels from `loads` vectors each, and gives the first column that is left.
template <std::size_t pixel_bytes, int loads>
std::size_t pick_vectors(const std::uint8_t* row, const std::uint8_t* coming, int width,
                         std::span<const int> columns, std::uint8_t* to) {
  const int lanes = static_cast<int>(hn::Lanes(D32()));
  // A load of three-byte pixels reaches past them, by less than half a vector of them.
  const int last_start = width - loads * lanes - (pixel_bytes == 3 ? lanes / 2 : 0);
  std::size_t x = 0;
  for (; x + lanes <= columns.size() && width >= 2 * loads * lanes; x += lanes) {
    const int start = std::min(columns[x], last_start);
    if (columns[x + lanes - 1] - start >= loads * lanes) break;
    const V32 places = hn::Sub(hn::LoadU(D32(), &columns[x]), hn::Set(D32(), start));
    const auto in_vector = hn::IndicesFromVec(D32(), hn::And(places, hn::Set(D32(), lanes - 1)));
    V32 pixels = hn::Zero(D32());
    for (int load = 0; load < loads; ++load) {
      const std::size_t at = pixel_bytes * (start + load * lanes);
      hwy::Prefetch(coming + at);
      const V32 picked =
          hn::TableLookupLanes(hn::BitCast(D32(), load_pixels(row + at, pixel_bytes)), in_vector);
      const auto is_earlier = hn::Lt(places, hn::Set(D32(), load * lanes));
      pixels = load == 0 ? picked : hn::IfThenElse(is_earlier, pixels, picked);
    }
    hn::StoreU(hn::BitCast(D8(), pixels), D8(), to + 4 * x);
  }
  return x;
}

template <std::size_t pixel_bytes>
void pick_row(const std::uint8_t* row, const std::uint8_t* coming, int width,
              std::span<const int> columns, std::uint8_t* to) {
  std::size_t x = 0;
  if constexpr (pixel_bytes <= 4) {
    const auto pick = width <= std::ssize(columns)       ? pick_vectors<pixel_bytes, 1>
                      : width <= 2 * std::ssize(columns) ? pick_vectors<pixel_bytes, 2>
                                                         : pick_vectors<pixel_bytes, 4>;
    x = pick(row, coming, width, columns, to);
  }
  constexpr std::size_t out_bytes = std::max<std::size_t>(4, pixel_bytes);
  for (; x < columns.size(); ++x) {
    std::memcpy(to + out_bytes * x, row + pixel_bytes * columns[x], pixel_bytes);
    if (pixel_bytes == 3) to[4 * x + 3] = 255;
  }
}

void pick_kernel(const Picture& from, int y, int coming_y, std::span<const int> columns,
                 std::uint8_t* to) {
  const int bytes = from.layout.pixel_bytes();
  const auto pick = bytes == 3 ? pick_row<3> : bytes == 4 ? pick_row<4> : pick_row<16>;
  pick(from.planes[0].row(y), from.planes[0].row(coming_y), from.size.width, columns, to);
}

}  // namespace
}  // namespace reel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace reel {

HWY_EXPORT(scale_kernel);
HWY_EXPORT(pick_kernel);

void pick_pixels(const Picture& from, int y, int coming_y, std::span<const int> columns,
                 std::uint8_t* to) {
  HWY_DYNAMIC_DISPATCH(pick_kernel)(from, y, coming_y, columns, to);
}

void scale_rows(const Picture& from, const Picture& to, const FixedFilter& across,
                const FixedFilter& down, int first_row, int end_row) {
  HWY_DYNAMIC_DISPATCH(scale_kernel)(from, to, across, down, first_row, end_row);
}

}  // namespace reel
#endif
