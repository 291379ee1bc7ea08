#pragma once

#include <reel/pixels.hpp>

#include "capture/core/picture.hpp"

namespace reel {

/// An RGBA picture as the image libraries take it.
Pixels still_image_of(const Picture& picture, bool alpha);

}  // namespace reel
