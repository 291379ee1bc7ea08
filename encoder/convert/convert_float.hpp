#pragma once

#include "capture/core/colour.hpp"
#include "capture/core/picture.hpp"

namespace reel {

/// Whether the conversion takes more than a matrix: floats, another curve, or another kind of
/// alpha.
bool needs_float_conversion(const PixelLayout& from, const Colour& colour);

/// As `convert_rows`, by way of floats. `from` holds sRGB bytes or linear light.
void convert_float_rows(const Picture& from, const Picture& to, const Colour& colour, int first_row,
                        int end_row);

}  // namespace reel
