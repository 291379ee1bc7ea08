#pragma once

#include "tools/reel/cli/render/render_writer.hpp"

namespace reel::cli {

/// The JSON of --report.
std::string report_of(const RenderRequest& request, const Film& film, Time spent,
                      const Ending& ending);

}  // namespace reel::cli
