// What `reel record` and `reel render` have in common.
#pragma once

#include <optional>

#include "encoder/ffmpeg/stream_address.hpp"
#include "tools/reel/cli/options.hpp"
#include "tools/reel/launch/supervisor.hpp"

namespace reel::cli {

using launch::Ending;

/// The exit status when recording fails, as for env and timeout.
inline constexpr int recording_failed = 125;

inline constexpr Time default_frame_wait = std::chrono::seconds(20);

struct RunRequest {
  std::vector<std::string> command;
  std::vector<std::string> outputs;
  Settings settings;
  std::optional<Time> length;
  std::optional<Time> frame_wait;
  std::optional<Size> headless;
  std::string report;
  bool audio = true;
};

/// Those for the fields above, but for `frame_wait` and the settings.
Options run_options(RunRequest& request);

/// Throws unless every file can be written and has a name of its own.
/// `further` are files of the subcommand's own; an empty name is passed over.
void check_run(const RunRequest& request, const std::vector<std::string>& further);

void check_writable(const std::string& file, bool may_exist);
void write_report(const RunRequest& request, const std::string& json);

/// Of a video whose first frame has this size.
Size video_size(const Settings& settings, const FrameView& first);

}  // namespace reel::cli
