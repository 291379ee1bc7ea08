/// @file
/// The options and results of screenshots and image comparisons.
#pragma once

#include <reel/pixels.hpp>
#include <reel/result.hpp>

#include <array>
#include <string>
#include <variant>

namespace reel {

/// The file format of a screenshot.
enum class ImageFormat { png, jpeg, webp, exr };

/// Where a screenshot goes. Give a path in UTF-8 to write a file, whose extension selects the
/// format. Give an ImageFormat to get the encoded bytes in Screenshot::bytes.
using ImageDestination = std::variant<std::string, ImageFormat>;

/// How a screenshot is encoded.
struct ScreenshotOptions {
  /// Bits per channel: 8 or 16 for PNG, and 16 or 32 for EXR. 0 selects 32 for EXR, and otherwise
  /// 8.
  int bits = 0;

  /// The quality of a JPEG or WebP, from 1 to 100. 0 selects 92 for JPEG, and lossless for WebP.
  int quality = 0;

  /// What the source's alpha means. Reel converts it to the kind that the file format requires.
  AlphaMode alpha = AlphaMode::opaque;

  /// Whether to replace an existing file. If false, an existing file is an error.
  bool overwrite = false;
};

/// A finished screenshot.
struct Screenshot {
  std::uint64_t frame = 0;            ///< The value of Reader::frame() at the time of the request.
  Size size{};                        ///< The image's size in pixels.
  std::vector<std::uint8_t> bytes{};  ///< The encoded image. Empty if it went to a file.
};

/// Writes a frame from memory as an opaque PNG, JPEG or WebP file. The path's extension selects the
/// format. The function returns when the file is complete.
/// Thread: any.
/// Fails if the view or the path is bad, or if the file exists and `overwrite` is false.
REEL_API Result<void> write_image(const FrameView& frame, const std::string& path,
                                  bool overwrite = false);

/// A 4x4 matrix, stored column by column as in OpenGL and GLM.
using Matrix4 = std::array<float, 16>;

/// One tile of a tiled screenshot. Draw the tile so that it fills the source's rectangle.
struct Tile {
  /// The x of the source's corner within the whole image, in OpenGL's window coordinates.
  int x = 0;

  /// The y of the source's corner within the whole image, in OpenGL's window coordinates.
  int y = 0;

  /// Draw with `crop * projection`, where `projection` is the projection of the whole image.
  Matrix4 crop{};
};

/// How Reader::screenshot_tiled() builds a large image from tiles.
struct Tiling {
  Size size{};  ///< The size of the whole image.

  /// How many pixels are cut off each side of each tile. Use a margin for effects that read
  /// neighbouring pixels, such as bloom.
  int margin = 0;

  std::function<void(const Tile&)> draw{};  ///< Draws one tile into the source.
  bool upper_left = false;  ///< True if you gave `GL_UPPER_LEFT` to `glClipControl`.
};

/// How a frame is compared with a reference image.
struct CompareOptions {
  int tolerance = 0;                ///< By how much a channel may differ, out of 255.
  std::int64_t allowed_pixels = 0;  ///< How many pixels may exceed the tolerance.
  bool alpha = false;               ///< Whether alpha is compared too.
  std::string difference{};         ///< If not empty, the path for an image of the differences.
  bool overwrite = false;           ///< Whether that image may replace an existing file.
};

/// The result of comparing a frame with a reference image.
struct Comparison {
  std::uint64_t frame = 0;  ///< The value of Reader::frame() at the time of the request.
  bool matches = false;     ///< True if at most CompareOptions::allowed_pixels pixels differ.
  std::int64_t differing_pixels = 0;  ///< How many pixels exceed the tolerance.
  int largest_difference = 0;         ///< The largest difference in any channel, out of 255.
};

/// Compares an 8-bit frame from memory with the PNG file `reference`. The function returns when the
/// comparison is done.
/// Thread: any.
/// Fails if the view is bad, or if the reference cannot be read or has a different size.
REEL_API Result<Comparison> compare_image(const FrameView& frame, const std::string& reference,
                                          const CompareOptions& options = {});

}  // namespace reel
