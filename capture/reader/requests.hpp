// One function for each of Reader's requests. Each starts a readback, or throws on bad input.
#pragma once

#include "capture/reader/read_queue.hpp"

namespace reel {

inline PixelBox whole_of(const Source& source) { return {0, 0, {source.width, source.height}}; }

Pending<Pixels> request_pixels(ReadQueue& queue, const Source& source, const ReadOptions& options);
Pending<DepthSample> request_depth(ReadQueue& queue, const Source& source, const Cursor& cursor,
                                   const Camera& camera);

Pending<Pick> request_pick(ReadQueue& queue, const Source& ids, const Cursor& cursor,
                           const PickOptions& options);
Pending<PickSet> request_pick_box(ReadQueue& queue, const Source& ids, const Cursor& corner,
                                  const Cursor& opposite, std::uint32_t background);

Pending<Screenshot> request_screenshot(ReadQueue& queue, const Source& source,
                                       const ImageDestination& destination,
                                       const ScreenshotOptions& options);
Pending<Screenshot> request_tiles(ReadQueue& queue, const Source& source, const Tiling& tiling,
                                  const ImageDestination& destination,
                                  const ScreenshotOptions& options);
Pending<Comparison> request_comparison(ReadQueue& queue, const Source& source,
                                       const std::string& reference, const CompareOptions& options);

}  // namespace reel
