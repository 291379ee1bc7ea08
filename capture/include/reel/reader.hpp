/// @file
/// Reading pixels, screenshots, object IDs and depth from OpenGL without a stall.
#pragma once

#include <reel/gl.hpp>
#include <reel/pending.hpp>
#include <reel/picking.hpp>
#include <reel/screenshot.hpp>

namespace reel {

class ReadQueue;

/// What Reader::read() returns.
struct ReadOptions {
  DataFormat format = DataFormat::rgba8;  ///< What each pixel of the result holds.
  RowOrder rows = RowOrder::top_down;     ///< Which row comes first in the result.

  /// What the source's alpha means. With `opaque`, Reel makes every pixel of the result opaque.
  AlphaMode alpha = AlphaMode::straight;

  Camera camera{};  ///< The camera, which `linear_depth` and `world_position` need.
};

/// Reads pixels, screenshots, object IDs and depth from OpenGL without a stall.
///
/// A request is a call that returns a Pending handle. It reads the source as it is at the time of
/// the call, and returns at once. If Reel rejects a request, the handle already holds the error,
/// and neither OpenGL's state nor other requests are affected. Handles and their results may
/// outlive the reader.
///
/// Thread: the one on which the context is current. Requests make progress only while that thread
/// calls the reader, or polls or waits on one of the reader's handles. If another thread waits on a
/// handle, the context's thread must keep calling next_frame().
class REEL_API Reader {
 public:
  /// A request is rejected while this many requests are still being read back.
  static constexpr int max_readbacks = 64;

  /// A request is rejected if the unfinished requests would then hold more than this many bytes.
  /// Each request counts as at least 1 MiB. A request may be larger if it is the only one.
  static constexpr std::int64_t max_bytes_in_flight = std::int64_t{1} << 30;

  /// The largest width or height of a tiled screenshot, in pixels.
  static constexpr int max_tiled_side = 65500;

  /// The most memory that the pixels of a tiled screenshot may take.
  static constexpr std::int64_t max_tiled_bytes = std::int64_t{1} << 31;

  /// Creates a reader for the context. It makes no OpenGL call.
  /// Fails if Gl::status() fails, or if memory or threads run out.
  static Result<Reader> create(const Gl& gl);

  /// Takes over the requests of `other`.
  Reader(Reader&& other) noexcept;

  /// Finishes this reader's requests, and takes over those of `other`.
  Reader& operator=(Reader&& other) noexcept;

  /// Finishes every request, so destroy the reader before its context. If the context is not
  /// current, Reel makes no OpenGL call, and the requests that still need the context fail.
  ~Reader();

  /// Collects what the GPU has finished, and adds one to the frame number. Call it once per frame.
  /// Never waits.
  /// Fails if the context is not current or was lost.
  Result<void> next_frame();

  /// Returns the frame number, which is the number of calls to next_frame() so far.
  std::uint64_t frame() const;

  /// Waits for every request.
  /// Fails if the context is not current, or if a screenshot to a file has failed since the last
  /// call of finish(). It returns the first such error. Reel also logs each failed screenshot.
  Result<void> finish();

  /// Reads the pixels of the source's rectangle.
  /// Fails if the format does not suit the attachment.
  Pending<Pixels> read(const Source& source, const ReadOptions& options = {});

  /// Saves the source as an image, which is encoded on a background thread. The file appears under
  /// its name only when it is complete.
  /// Fails if the format does not support the options, if the folder is missing, or if the file
  /// exists and `overwrite` is false.
  Pending<Screenshot> screenshot(const Source& source, const ImageDestination& destination,
                                 const ScreenshotOptions& options = {});

  /// Saves a screenshot that can be larger than the framebuffer. Reel calls `tiling.draw` for each
  /// tile, and then reads the tile from `source`. Unlike other requests, this call waits for the
  /// GPU. It does not wait for the image to be encoded.
  /// Fails as screenshot() does, or if the image exceeds #max_tiled_side or #max_tiled_bytes.
  Pending<Screenshot> screenshot_tiled(const Source& source, const Tiling& tiling,
                                       const ImageDestination& destination,
                                       const ScreenshotOptions& options = {});

  /// Saves depth as an EXR of exact floats, or as a 16-bit grey PNG.
  /// Fails as screenshot() and read() do, or if the image format is neither EXR nor PNG.
  Pending<Screenshot> screenshot_depth(const Source& source, const ImageDestination& destination,
                                       const DepthImageOptions& options = {});

  /// Saves object IDs exactly, as an EXR or a PNG. It accepts the same sources as pick(). An EXR
  /// holds unsigned integers. A PNG holds the ID's lowest byte in red, the next two bytes in green
  /// and blue, and 255 minus the highest byte in alpha.
  /// Fails as screenshot() and pick() do, or if the image format is neither EXR nor PNG.
  Pending<Screenshot> screenshot_ids(const Source& ids, const ImageDestination& destination,
                                     bool overwrite = false);

  /// Compares the source with the PNG file `reference`, as 8-bit sRGB.
  /// Fails if the reference cannot be read or has a different size.
  Pending<Comparison> compare(const Source& source, const std::string& reference,
                              const CompareOptions& options = {});

  /// Finds the object ID under the cursor, or else the nearest ID within the radius. Nothing is hit
  /// if the cursor is outside the window or the source is empty.
  /// Fails unless the source holds signed integers, unsigned integers, or 8-bit colours that are
  /// not multisampled.
  Pending<Pick> pick(const Source& ids, const Cursor& cursor, const PickOptions& options = {});

  /// Finds the object IDs in the box between two opposite corners. The box is clipped to the
  /// window, whose size is taken from `corner`. The ID `background` is left out.
  /// Fails as pick() does.
  Pending<PickSet> pick_box(const Source& ids, const Cursor& corner, const Cursor& opposite,
                            std::uint32_t background = 0);

  /// Reads the depth and the world position under the cursor.
  /// Fails if one of the camera's matrices has no inverse.
  Pending<DepthSample> depth_at(const Source& source, const Cursor& cursor, const Camera& camera);

 private:
  explicit Reader(std::unique_ptr<ReadQueue> queue);
  ReadQueue& queue() const;

  std::unique_ptr<ReadQueue> queue_;
};

}  // namespace reel
