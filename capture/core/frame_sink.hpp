#pragma once

#include "base/clock.hpp"
#include "capture/core/frame_lease.hpp"
#include "capture/core/framing.hpp"
#include "capture/core/picture.hpp"

namespace reel {

class Blending;

/// One captured frame on its way to a sink.
struct Frame {
  Tick tick = 0;      // Below zero, it is shown only if no later frame has come by tick 0.
  Size canvas{};      // The size that the video shows, into which the picture is to be fitted.
  Picture picture{};  // Of one plane, or already in the video's layout.
  FrameLease lease{};
  bool provisional = false;  // The driver may yet report the pixels lost; see FrameSink::confirm.

  /// If set, the picture has yet to be supersampled and given its overlay. It lives with the lease.
  const Blending* blending = nullptr;
  Cutout captured{};        // What the picture held before any fitting.
  std::int64_t tag = 0;     // Whatever the feed's caller gave with the capture.
  bool is_awaited = false;  // The caller does nothing until the lease is back.
};

/// Where frames go, be they from GL, plain memory or another process. One thread calls it.
/// Each frame is in flight in the RecordingState, and the sink ends or drops it there.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  /// Takes frames in the order of their ticks. Never waits in real-time mode.
  virtual void deliver(Frame frame) = 0;

  /// Says whether the oldest provisional frame was intact. If not, the caller has dropped it.
  virtual void confirm(bool intact) = 0;

  /// No more frames come, and the video ends before `end`. Does not wait.
  virtual void close(Tick end) = 0;

  /// Waits until all that was delivered is dealt with. Call `close` first.
  virtual void join() = 0;

  /// Whether the caller is the sink's own thread, which cannot wait for itself.
  virtual bool is_calling() const { return false; }
};

}  // namespace reel
