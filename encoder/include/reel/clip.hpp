/// @file
/// Clips: parts of a video that are cut to the exact frame, in any format that Reel writes.
#pragma once

#include <reel/pending.hpp>
#include <reel/settings.hpp>

#include <memory>
#include <string>
#include <utility>

namespace reel {

class ClipProgress;

/// A handle to a clip that is being written in the background, at a low priority.
///
/// Copies refer to the same clip. If you destroy the last copy, the work continues. Use the
/// functions of Pending to wait for the result.
/// Thread: any. progress() and cancel() never wait.
class REEL_API Clip : public Pending<void> {
 public:
  /// Only Reel uses this constructor.
  Clip(const Pending<void>& work, std::shared_ptr<ClipProgress> progress)
      : Pending<void>(work), progress_(std::move(progress)) {}

  /// Returns the progress, from 0 to 1. It never decreases, and it is 1 once the file is saved.
  double progress() const noexcept;

  /// Cancels the clip. The work soon ends with an error, unless the file is saved first. An
  /// existing file at the clip's path is left unchanged. An HLS playlist or a sequence of numbered
  /// images keeps what has been written. A signal handler may call this function.
  void cancel() const noexcept;

 private:
  std::shared_ptr<ClipProgress> progress_;
};

/// A range of a video, measured from its first frame. Each time is rounded to the nearest frame.
struct ClipRange {
  /// The time of the clip's first frame.
  Time from{};

  /// The end of the clip. The frame at this time is left out. The default is the end of the video.
  Time to = (Time::max)();  // The parentheses stop the max macro of windows.h.
};

/// Starts writing a range of the video file `input`, with its audio, to `output`. The clip has the
/// input's size and frame rate, unless `settings` sets them. docs/clips.md has the details. The
/// call never waits, so wait for the result before your process exits.
/// Thread: any.
/// Fails if the input, the range or a setting is bad. No file has then changed.
REEL_API Clip save_clip(const std::string& input, const std::string& output, ClipRange range = {},
                        const Settings& settings = {});

}  // namespace reel
