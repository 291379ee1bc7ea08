/// @file
/// An image, such as a logo, that is drawn over the video.
#pragma once

#include <reel/frame.hpp>

namespace reel {

/// The point of the frame at which an overlay is placed.
enum class Anchor { top_left, top_right, bottom_left, bottom_right, centre };

/// An image that is drawn over the video. It never appears in your program's own window.
struct Overlay {
  /// The image, as 8-bit sRGB with straight alpha or no alpha. If it has no pixels, there is no
  /// overlay.
  FrameView picture{};

  Anchor anchor = Anchor::top_left;  ///< Where the image is placed.

  /// The horizontal offset in pixels of the frame: inwards from a corner, or right from the centre.
  int x = 0;

  /// The vertical offset in pixels of the frame: inwards from a corner, or down from the centre.
  int y = 0;

  float opacity = 1;  ///< From 0 (invisible) to 1.
};

}  // namespace reel
