#pragma once

#include <optional>

#include "capture/core/cpu_frame_accumulator.hpp"
#include "capture/core/frame_sink.hpp"

namespace reel {

/// Copies a frame's pixels to a picture of their layout and size. False if they have vanished.
bool copy_frame(const Frame& frame, const Picture& to);

/// Makes a frame plain to read, on a background thread: it copies pixels that may vanish, and does
/// the supersampling and the overlay that the GPU has left.
class FrameStaging {
 public:
  /// Whether `stage` would give anything but the frame's own picture.
  static bool is_needed(const Frame& frame) {
    return frame.lease.may_vanish() || frame.blending != nullptr;
  }

  /// The picture is valid until the next call, and while the lease lives. None if it has vanished.
  std::optional<Picture> stage(const Frame& frame);

  std::size_t buffer_bytes() const { return copy_.size(); }

 private:
  Picture blend(const Picture& capture, const Blending& blending);

  std::vector<std::uint8_t> copy_;
  Blending blending_;
  CpuFrameAccumulator accumulator_{blending_};
};

}  // namespace reel
