/// @file
/// Pixels that Reel has read back, and their formats.
#pragma once

#include <reel/frame.hpp>

#include <cstring>
#include <vector>

namespace reel {

/// What each pixel holds. Samples are in the machine's byte order.
enum class DataFormat {
  rgba8,           ///< Four `uint8_t`: the colour that the screen shows.
  rgb8,            ///< Three `uint8_t`: the colour that the screen shows, without alpha.
  rgba16,          ///< Four `uint16_t`: the screen's colour, with all the source's bits.
  rgba32f,         ///< Four `float`: the stored values, neither clamped nor encoded.
  r32ui,           ///< One `uint32_t`, from an unsigned integer attachment of any width.
  rgba32ui,        ///< Four `uint32_t`, from an unsigned integer attachment of any width.
  r32i,            ///< One `int32_t`, from a signed integer attachment of any width.
  rgba32i,         ///< Four `int32_t`, from a signed integer attachment of any width.
  depth,           ///< One `float`: the depth buffer's own value, from 0 to 1.
  linear_depth,    ///< One `float`: the distance along the camera's axis, in world units.
  world_position,  ///< Three `float`: x, y and z in world coordinates.
  stencil,         ///< One `uint8_t`: the stencil buffer's value.
};

/// How colour values are encoded. `srgb` and `linear` have the same primaries. `none` is for data
/// that is not colour.
enum class ColourSpace { none, srgb, linear };

/// What the alpha channel means. With `opaque`, alpha is ignored. With `premultiplied`, the colours
/// are already multiplied by alpha, and with `straight` they are not.
enum class AlphaMode { opaque, straight, premultiplied };

/// Returns the number of samples in one pixel of `format`.
constexpr int channel_count(DataFormat format) {
  using enum DataFormat;
  if (format == rgb8 || format == world_position) return 3;
  return format <= rgba32f || format == rgba32ui || format == rgba32i ? 4 : 1;
}

/// Returns the size of one pixel of `format`.
constexpr int bytes_per_pixel(DataFormat format) {
  using enum DataFormat;
  const int sample = format <= rgb8 || format == stencil ? 1 : format == rgba16 ? 2 : 4;
  return sample * channel_count(format);
}

/// A rectangle of pixels that has been read back. It owns its memory.
struct Pixels {
  std::uint64_t frame = 0;             ///< The value of Reader::frame() at the time of the request.
  Size size{};                         ///< The rectangle's size in pixels.
  std::ptrdiff_t stride = 0;           ///< Bytes from one row to the next.
  RowOrder rows = RowOrder::top_down;  ///< Which row comes first.
  DataFormat format = DataFormat::rgba8;         ///< What each pixel holds.
  ColourSpace colour_space = ColourSpace::none;  ///< How the colours are encoded.
  AlphaMode alpha = AlphaMode::opaque;           ///< What the alpha channel means.
  std::vector<std::uint8_t> bytes{};             ///< The pixels, row by row.

  /// Returns the index in `bytes` at which row `y` starts. Row 0 is the top row.
  std::ptrdiff_t row_offset(int y) const {
    return stride * (rows == RowOrder::top_down ? y : size.height - 1 - y);
  }

  /// Returns one sample of the pixel at `x` and `y`, counted from the top left. `Sample` must be
  /// the format's sample type, and the position must be inside the rectangle. Neither is checked.
  template <class Sample>
  Sample at(int x, int y, int channel = 0) const {
    Sample sample;
    const std::size_t index = static_cast<std::size_t>(x) * channel_count(format) + channel;
    std::memcpy(&sample, bytes.data() + row_offset(y) + index * sizeof sample, sizeof sample);
    return sample;
  }
};

}  // namespace reel
