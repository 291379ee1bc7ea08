#include "capture/core/frame_staging.hpp"

#include "capture/core/guarded_copy.hpp"

namespace reel {

bool copy_frame(const Frame& frame, const Picture& to) {
  if (!frame.lease.readable()) return false;
  if (frame.lease.may_vanish()) return guarded_copy(frame.picture, to) && frame.lease.is_intact();
  copy_picture(frame.picture, to);
  return true;
}

std::optional<Picture> FrameStaging::stage(const Frame& frame) {
  if (!is_needed(frame))
    return frame.lease.readable() ? std::optional(frame.picture) : std::nullopt;
  const Picture copy = picture_like(frame.picture, copy_);
  if (!copy_frame(frame, copy)) return std::nullopt;
  return frame.blending != nullptr ? blend(copy, *frame.blending) : copy;
}

// Bytes are written back over the capture, and with no supersampling only under the overlay.
Picture FrameStaging::blend(const Picture& capture, const Blending& blending) {
  blending_ = blending;
  const Size size = blending.frame_size(capture.size);
  Picture changed = capture;
  if (size == capture.size && !capture.layout.is_float()) {
    const Rect place = blending.overlay().place_in(size);
    const Rect seen = within(place, size);
    if (seen.size.width == 0 || seen.size.height == 0) return capture;
    changed = part_of(capture, seen);
    blending_.overlay().move_to(place.x - seen.x, place.y - seen.y);
  }
  accumulator_.accumulate(changed, {});
  const Picture light = accumulator_.finish();
  if (capture.layout.is_float()) return light;
  encode_srgb(light, changed, blending.options().premultiplied);
  return part_of(capture, {0, 0, size});
}

}  // namespace reel
