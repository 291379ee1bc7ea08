#pragma once

#include "capture/core/picture.hpp"
#include "capture/core/scaling.hpp"

namespace reel {

/// Resamples `from`, and puts rows [first_row, end_row) of the result at the top of `to`. Both hold
/// linear light.
void scale_floats_rows(const Picture& from, const Picture& to, const Filter& across,
                       const Filter& down, int first_row, int end_row);

}  // namespace reel
