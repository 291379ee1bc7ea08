#pragma once

#include "capture/core/picture.hpp"

namespace reel {

// A host may destroy its context, and so unmap a pixel buffer, while a background thread reads that
// buffer. These let the kernel do the reading, so that such a fault is a result of false and not a
// signal.

/// Of under 2 GiB.
bool guarded_copy(const void* from, void* to, std::size_t bytes);

/// Between pictures of one layout and size. It is fastest if their rows are in the same order.
bool guarded_copy(const Picture& from, const Picture& to);

}  // namespace reel
