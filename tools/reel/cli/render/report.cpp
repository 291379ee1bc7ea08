#include "tools/reel/cli/render/report.hpp"

#include "tools/reel/cli/report_json.hpp"

namespace reel::cli {

std::string report_of(const RenderRequest& request, const Film& film, Time spent,
                      const Ending& ending) {
  const Film::Log& log = film.log();
  const Stats stats = film.recorder().stats();
  Json report = report_on_video(request, film.recorder().encoder_name(), log.size, stats);
  report["seed"] = request.seed;
  report["render_seconds"] = launch::in_seconds(spent);
  report["frames"] = {{"drawn", log.drawn}, {"encoded", stats.encoded}, {"repeated", log.repeated}};
  Json& comparisons = report["comparisons"] = Json::array();
  for (const Film::Check& check : log.checks) {
    comparisons.push_back({{"line", check.line},
                           {"reference", check.reference},
                           {"matches", check.result.matches},
                           {"differing_pixels", check.result.differing_pixels},
                           {"largest_difference", check.result.largest_difference},
                           {"error", check.error.empty() ? Json() : Json(check.error)}});
  }
  add_ending(report, request, ending);
  report["sound_hash"] = log.sound_hash ? Json(*log.sound_hash) : Json();
  report["frame_hashes"] = log.frame_hashes;
  return text_of_report(report);
}

}  // namespace reel::cli
