// Readbacks of a picture as it is, with no shader.
#pragma once

#include "capture/gl/gpu_converter.hpp"

namespace reel {

/// As RGBA or BGRA, whichever the driver holds.
SubmittedPicture read_bytes(StateGuard& guard, ReadbackRing& ring, const Surface& surface,
                            RowOrder rows);

SubmittedPicture read_floats(StateGuard& guard, ReadbackRing& ring, const Surface& surface,
                             RowOrder rows);

}  // namespace reel
