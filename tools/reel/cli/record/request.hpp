#pragma once

#include "tools/reel/cli/run_request.hpp"
#include "tools/reel/ipc/protocol.hpp"

namespace reel::cli {

/// What `reel record` was asked to do.
struct RecordRequest : RunRequest {
  std::string clips_folder;
  std::string input_script;
  std::optional<std::string> microphone;  // Empty for the default one.
  ipc::Readback readback = ipc::Readback::automatic;
};

}  // namespace reel::cli
