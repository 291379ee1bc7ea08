#pragma once

#include "tools/reel/cli/render/render_writer.hpp"

namespace reel::cli {

/// The JSON of --report.
std::string report_of(const RenderRequest& request, const RenderWriter& writer, Time spent,
                      const Ending& ending);

}  // namespace reel::cli
