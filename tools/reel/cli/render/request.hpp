#pragma once

#include "tools/reel/cli/run_request.hpp"
#include "tools/reel/script/schedule.hpp"

namespace reel::cli {

/// What `reel render` was asked to do.
struct RenderRequest : RunRequest {
  std::optional<std::int64_t> frames;
  Time skip{};
  std::string script_file;
  std::uint64_t seed = 0;
  bool cursor = false;
  std::string contact_sheet;
  std::optional<Settings> second;  // For the outputs after the first.
};

}  // namespace reel::cli
