#pragma once

#include "tools/command/render/film.hpp"

namespace reel::command {

/// The JSON of --report.
std::string report_of(const RenderRequest& request, const Film& film, Time spent,
                      const Ending& ending);

}  // namespace reel::command
