#pragma once

#include "tools/command/run_request.hpp"
#include "tools/link/protocol.hpp"

namespace reel::command {

/// What `reel record` was asked to do.
struct RecordRequest : RunRequest {
  std::string clips_folder;
  std::string input_script;
  std::optional<std::string> microphone;  // Empty for the default one.
  link::Readback readback = link::Readback::automatic;
};

}  // namespace reel::command
