#pragma once

#include <cstdint>
#include <span>

#include "capture/core/picture.hpp"
#include "encoder/convert/fixed_filter.hpp"

namespace reel {

/// Resamples `from`, and puts rows [first_row, end_row) of the result at the top of `to`. A pixel
/// has three or four bytes in `from`, and four in `to`. `across` must be from even pixels.
void scale_rows(const Picture& from, const Picture& to, const FixedFilter& across,
                const FixedFilter& down, int first_row, int end_row);

/// Gives pixel i of `to` the pixel `columns[i]` of a row. The columns must not fall. A pixel of
/// three bytes gets an opaque fourth. The row `coming_y` is fetched into the cache meanwhile.
void pick_pixels(const Picture& from, int y, int coming_y, std::span<const int> columns,
                 std::uint8_t* to);

}  // namespace reel
