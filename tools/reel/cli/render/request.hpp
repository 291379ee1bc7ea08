#pragma once

#include "tools/reel/cli/run_request.hpp"

namespace reel::cli {

/// What `reel render` was asked to do.
struct RenderRequest : RunRequest {
  std::optional<std::int64_t> frames;
  std::uint64_t seed = 0;
  std::string contact_sheet;
  std::optional<Settings> second;  // For the outputs after the first.
};

std::vector<Flag> render_flags();

/// Reads the flags and their TOML files. Throws on a bad value, and on two that do not go together.
RenderRequest render_request_from(const Arguments& arguments);

}  // namespace reel::cli
