/// @file
/// Sizes, times, frame rates and frames in memory.
#pragma once

#if defined(__GNUC__) && __cplusplus <= 201703L
#error "Reel's C++ headers need -std=c++20. From older C++, use <reel/reel.h>."
#endif

#include <reel/c/base.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

namespace reel {

/// A duration or a timestamp, in nanoseconds.
using Time = std::chrono::nanoseconds;

/// The statistics of a recording. See reel_stats for the fields.
using Stats = ::reel_stats;

/// The largest width or height of a frame or a video, in pixels.
inline constexpr int max_side = 16384;

/// A width and a height.
struct Size {
  int width = 0;   ///< The width.
  int height = 0;  ///< The height.

  /// Compares both fields.
  bool operator==(const Size&) const = default;
};

/// How a frame is fitted into a video that has a different aspect ratio.
enum class FitMode {
  contain,  ///< The whole frame is shown, between black bars.
  cover,    ///< The middle of the frame fills the video, and the rest is cut off.
};

/// How a frame is scaled.
enum class ScaleFilter {
  smooth,   ///< Neighbouring pixels are blended.
  nearest,  ///< Pixels are repeated or left out, and never blended.
};

/// Frames per second, as an exact fraction.
struct REEL_API FrameRate {
  /// Makes the rate `frames_in_period / period_in_seconds`.
  constexpr FrameRate(int frames_in_period = 60, int period_in_seconds = 1)
      : frames(frames_in_period), seconds(period_in_seconds) {}

  /// Makes a rate from a decimal number. Numbers such as 23.976, 29.97 and 59.94 become the exact
  /// broadcast rates, such as 60000/1001.
  FrameRate(double per_second);

  /// Returns the rate as a decimal number.
  constexpr double per_second() const { return static_cast<double>(frames) / seconds; }

  /// Compares both fields, so 60/1 does not equal 120/2.
  bool operator==(const FrameRate&) const = default;

  int frames;   ///< The numerator.
  int seconds;  ///< The denominator.
};

/// Which row of an image comes first. OpenGL's own order is bottom-up.
enum class RowOrder { bottom_up, top_down };

/// The layout of one pixel in memory.
enum class PixelFormat {
  rgba8,    ///< Four bytes of sRGB: red, green, blue and alpha.
  bgra8,    ///< Four bytes of sRGB: blue, green, red and alpha.
  rgba32f,  ///< Four floats of linear light, in which 1 is white.
  rgb8,     ///< Three bytes of sRGB: red, green and blue. The pixel is opaque.
  bgr8,     ///< Three bytes of sRGB: blue, green and red. The pixel is opaque.
};

/// A frame in ordinary memory. The view does not own the pixels.
struct FrameView {
  const void* pixels = nullptr;             ///< The start of the first row.
  int width = 0;                            ///< The width in pixels.
  int height = 0;                           ///< The height in pixels.
  std::ptrdiff_t stride = 0;                ///< Bytes from one row to the next. 0 means no padding.
  PixelFormat format = PixelFormat::rgba8;  ///< The layout of each pixel.
  RowOrder rows = RowOrder::top_down;       ///< Which row comes first.

  /// The frame's timestamp on your program's clock, as described for Source::time. In a
  /// FrameCallback, this is the frame's time in the video.
  std::optional<Time> time{};
};

/// Receives each frame, in order, on a background thread. The pixels are valid until the callback
/// returns.
using FrameCallback = std::function<void(const FrameView&)>;

}  // namespace reel
