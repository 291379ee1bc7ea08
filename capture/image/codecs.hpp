// One call into each image library. The pixels are top-down, with the format's own kind of alpha.
#pragma once

#include <reel/pixels.hpp>

#include <functional>
#include <optional>
#include <span>

namespace reel {

using EncodedImage = std::vector<std::uint8_t>;

/// From rgb8, rgba8 or rgba16.
EncodedImage encode_png(const Pixels& pixels);

/// The same for many images in turn. It keeps its memory, which would else be paged in for each.
std::function<EncodedImage(const Pixels&)> png_encoder();

/// From r32ui, as Reader::screenshot_ids says; or from either kind of depth, times `scale`.
EncodedImage encode_data_png(const Pixels& pixels, float scale);

/// From rgb8.
EncodedImage encode_jpeg(const Pixels& pixels, int quality);

/// From rgb8 or rgba8. A quality of 0 is lossless, and then takes an `effort` from 0 to 9.
EncodedImage encode_webp(const Pixels& pixels, int quality, int effort = 1);

/// From rgba32f, to 16 or 32 bits; or from r32ui, depth or world positions, to 32.
EncodedImage encode_exr(const Pixels& pixels, int bits);

/// Any kind of PNG, as 8-bit sRGB with alpha. Throws, before it decodes, if it has another size
/// than is expected, or is larger than any frame.
Pixels decode_png(std::span<const std::uint8_t> file, std::optional<Size> expected);

/// An ICC profile, for the formats that have no shorter way to say "sRGB".
std::span<const std::uint8_t> srgb_profile();

}  // namespace reel
