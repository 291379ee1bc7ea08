#pragma once

#include <memory>

#include "capture/core/intake.hpp"
#include "capture/gl/context.hpp"
#include "tools/reel/preload/frame_sender.hpp"

namespace reel::preload {

/// Gets one context's frames from its window into shared memory.
class WindowReader {
 public:
  /// All of these outlive the reader.
  struct Parts {
    const ipc::PreloadConfig& config;
    Intake& intake;
    RecordingState& recording_state;
    FrameSender& sender;
  };

  /// Sends what is in flight if the context is current. After it, no mapping is read.
  virtual ~WindowReader() = default;

  /// Reads the frame just drawn, if one is due, and gives whether it went into the video.
  virtual bool capture(Size size) = 0;

  /// Reads a frame that did not as the spare, which any newer frame replaces.
  /// False if there was no room for it.
  virtual bool capture_spare(Size size) = 0;

  /// Sends the frames that have finished, and then the spare if its tick has come by `now`. Gives
  /// whether any still waits. It makes no GL call, so any thread may call it between the others.
  virtual bool collect_without_gl(Time now) = 0;

  /// Waits for the frames in flight. The context must be current.
  virtual void flush() {}
};

/// Through the library's ring, from which a worker copies. The render thread waits for neither.
std::unique_ptr<WindowReader> ring_reader(const std::shared_ptr<GlContext>& context,
                                          const WindowReader::Parts& parts);

/// By glReadPixels straight into shared memory. Any context can do that, and on a software
/// renderer, where the ring's readback is the same wait and the same copy, it saves a second copy.
std::unique_ptr<WindowReader> direct_reader(std::shared_ptr<GlContext> context,
                                            const WindowReader::Parts& parts);

}  // namespace reel::preload
