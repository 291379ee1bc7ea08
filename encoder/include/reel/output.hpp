/// @file
/// The files and streams of a recording, and helpers for their names.
#pragma once

#include <reel/pending.hpp>

#include <memory>
#include <string>
#include <string_view>

namespace reel {

class OutputStage;

/// The statistics of one output. See reel_output_stats for the fields.
using OutputStats = ::reel_output_stats;

/// A handle to one file or stream of a recording.
///
/// Copies refer to the same output, and a handle may outlive the recorder. If you destroy the
/// handle, the output keeps running.
/// Thread: any. No call waits.
class REEL_API Output {
 public:
  /// Makes another handle to the same output.
  Output(const Output&) = default;

  /// Makes this handle refer to the other handle's output.
  Output& operator=(const Output&) = default;

  /// Ends this output before the next frame, while the recording continues. The result is ready
  /// when the output is finished, and holds any error.
  Pending<void> stop() const;

  /// Continues this output in a new file from the next frame. A stream ignores the call.
  void split() const;

  /// Returns success, or the error that made the output fail or reconnect.
  Result<void> status() const;

  /// Returns the output's state and statistics.
  OutputStats stats() const;

 private:
  friend class Recorder;
  explicit Output(std::shared_ptr<OutputStage> stage) : stage_(std::move(stage)) {}
  std::shared_ptr<OutputStage> stage_;
};

/// The time around now that a replay covers. The replay starts later if the replay buffer does not
/// reach back far enough.
struct ReplaySpan {
  /// How long before now the replay starts. The default is the whole buffer.
  Time before = (Time::max)();  // The parentheses stop the max macro of windows.h.

  /// How long after now the replay ends, up to an hour. If it is negative, the replay ends in the
  /// past.
  Time after{};
};

/// Returns an unused path in `folder` with the local date and time. An example of the file's name
/// is "clip_2027-03-14_21-07-45.mp4". No file has that path, and the function never returns the
/// same path twice. It does not create the folder.
/// Thread: any.
REEL_API Result<std::string> dated_path(const std::string& folder, const std::string& prefix,
                                        const std::string& extension);

/// Returns only the scheme, host and port of a stream's URL, which are safe to log. A file's path
/// is returned unchanged.
/// Thread: any.
REEL_API std::string without_secrets(std::string_view output);

/// Does nothing. You need not call it, because no stream key reaches FFmpeg's log.
/// Thread: any.
REEL_API void hide_keys_in_ffmpeg_log() noexcept;

}  // namespace reel
