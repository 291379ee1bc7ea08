#include <reel/reader.hpp>

#include "capture/reader/requests.hpp"

namespace reel {
namespace {

// A caller who names a file may drop the handle, and would then never see a refusal.
template <class Request>
Pending<Screenshot> screenshot_or_refusal(ReadQueue* queue, const ImageDestination& destination,
                                          Request&& request) {
  return pending_or_refusal<Screenshot>([&] {
    try {
      return request();
    } catch (...) {
      const bool to_file = std::holds_alternative<std::string>(destination);
      if (queue != nullptr && to_file) queue->record_file_error(current_error());
      throw;
    }
  });
}

}  // namespace

Result<Reader> Reader::create(const Gl& gl) {
  return attempt([&] {
    if (!gl.context()) refuse("the Gl has been moved from");
    return Reader(std::make_unique<ReadQueue>(gl.context()));
  });
}

Reader::Reader(std::unique_ptr<ReadQueue> queue) : queue_(std::move(queue)) {}
Reader::Reader(Reader&& other) noexcept = default;
Reader& Reader::operator=(Reader&& other) noexcept = default;
Reader::~Reader() { forget_if_forked(queue_); }

ReadQueue& Reader::queue() const {
  if (!queue_) fail(ErrorCode::wrong_state, "the reader has been moved from");
  return *queue_;
}

Status Reader::next_frame() {
  return attempt([&] { queue().next_frame(); });
}

std::uint64_t Reader::frame() const { return queue_ ? queue_->frame() : 0; }

Status Reader::finish() {
  return attempt([&] { queue().finish().value(); });
}

Pending<Pixels> Reader::read(const Source& source, const ReadOptions& options) {
  return pending_or_refusal<Pixels>([&] { return request_pixels(queue(), source, options); });
}

Pending<Screenshot> Reader::screenshot(const Source& source, const ImageDestination& destination,
                                       const ScreenshotOptions& options) {
  return screenshot_or_refusal(queue_.get(), destination, [&] {
    return request_screenshot(queue(), source, destination, options);
  });
}

Pending<Screenshot> Reader::screenshot_tiled(const Source& source, const Tiling& tiling,
                                             const ImageDestination& destination,
                                             const ScreenshotOptions& options) {
  return screenshot_or_refusal(queue_.get(), destination, [&] {
    return request_tiles(queue(), source, tiling, destination, options);
  });
}

Pending<Comparison> Reader::compare(const Source& source, const std::string& reference,
                                    const CompareOptions& options) {
  return pending_or_refusal<Comparison>(
      [&] { return request_comparison(queue(), source, reference, options); });
}

Pending<Pick> Reader::pick(const Source& ids, const Cursor& cursor, const PickOptions& options) {
  return pending_or_refusal<Pick>([&] { return request_pick(queue(), ids, cursor, options); });
}

Pending<PickSet> Reader::pick_box(const Source& ids, const Cursor& corner, const Cursor& opposite,
                                  std::uint32_t background) {
  return pending_or_refusal<PickSet>(
      [&] { return request_pick_box(queue(), ids, corner, opposite, background); });
}

Pending<DepthSample> Reader::depth_at(const Source& source, const Cursor& cursor,
                                      const Camera& camera) {
  return pending_or_refusal<DepthSample>(
      [&] { return request_depth(queue(), source, cursor, camera); });
}

}  // namespace reel
