/// @file
/// The options and results of picking objects and reading depth.
///
/// An object ID has 32 bits. It is an unsigned integer, the bits of a signed integer, or an 8-bit
/// colour read as `red + 256 * green + 65536 * blue`. A colour's alpha is ignored.
#pragma once

#include <reel/screenshot.hpp>

namespace reel {

/// A position as the window system reports it: from the top left, in the window's own units.
struct Cursor {
  double x = 0;  ///< The distance from the window's left edge.
  double y = 0;  ///< The distance from the window's top edge.

  /// The window's size in the same units. Reel assumes that the source's rectangle fills the
  /// window, and so finds any HiDPI or render scale. If the size is empty, `x` and `y` are in
  /// pixels of the source.
  Size window{};
};

/// How Reader::pick() looks for an object.
struct PickOptions {
  double radius = 0;             ///< How far from the cursor to look, in the window's units.
  std::uint32_t background = 0;  ///< The ID that means "no object".
};

/// The result of Reader::pick().
struct Pick {
  std::uint64_t frame = 0;  ///< The value of Reader::frame() at the time of the request.
  bool hit = false;         ///< True if an object was found.
  std::uint32_t id = 0;     ///< The object's ID, or the background's ID if there is no hit.

  /// The distance from the cursor to the pixel that was hit, in the window's units.
  double distance = 0;
};

/// The result of Reader::pick_box().
struct PickSet {
  std::uint64_t frame = 0;  ///< The value of Reader::frame() at the time of the request.

  /// The IDs in ascending order, without duplicates and without the background's ID.
  std::vector<std::uint32_t> ids{};
};

/// The camera with which the frame was drawn. Reversed Z, an infinite far plane and orthographic
/// views need no option, because Reel inverts the matrices.
struct Camera {
  Matrix4 projection{};                                          ///< The projection matrix.
  Matrix4 view{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};  ///< The view matrix.
  bool zero_to_one = false;  ///< True if you gave `GL_ZERO_TO_ONE` to `glClipControl`.
  bool upper_left = false;   ///< True if you gave `GL_UPPER_LEFT` to `glClipControl`.

  /// The x, y, width and height that you gave to `glViewport`. Set them if the source is only a
  /// part of what was drawn. If all four are zero, the source's rectangle is the viewport.
  std::array<int, 4> viewport{};
};

/// What Reader::screenshot_depth() saves.
struct DepthImageOptions {
  /// The data to save: `depth`, `linear_depth`, or for EXR only, `world_position`.
  DataFormat format = DataFormat::depth;

  Camera camera{};  ///< The camera, which `linear_depth` and `world_position` need.

  /// The factor by which each value is multiplied for a PNG. The product is rounded and clamped to
  /// 16 bits. 0 selects 65535 for `depth`, and 1000 for `linear_depth`, which turns metres into
  /// millimetres.
  float png_scale = 0;

  /// Whether to replace an existing file. If false, an existing file is an error.
  bool overwrite = false;
};

/// The result of Reader::depth_at(). Where nothing was drawn, it describes the far plane, which may
/// be at infinity.
struct DepthSample {
  std::uint64_t frame = 0;  ///< The value of Reader::frame() at the time of the request.

  /// False if the cursor is outside the window or the viewport. The fields below are then zero.
  bool inside = false;

  float raw = 0;                 ///< The depth buffer's own value, from 0 to 1.
  float linear = 0;              ///< The distance along the camera's axis.
  std::array<float, 3> world{};  ///< The world position at the pixel's centre.
};

}  // namespace reel
