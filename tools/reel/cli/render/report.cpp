#include "tools/reel/cli/render/report.hpp"

#include "tools/reel/cli/report_json.hpp"

namespace reel::cli {

std::string report_of(const RenderRequest& request, const RenderWriter& writer, Time spent,
                      const Ending& ending) {
  const RenderWriter::Results& results = writer.results();
  const Stats stats = writer.recorder().stats();
  Json report = report_on_video(request, writer.recorder().encoder_name(), results.size, stats);
  report["seed"] = request.seed;
  report["render_seconds"] = seconds_in(spent);
  report["frames"] = {
      {"drawn", results.drawn}, {"encoded", stats.encoded}, {"repeated", results.repeated}};
  Json& comparisons = report["comparisons"] = Json::array();
  for (const RenderWriter::Check& check : results.checks) {
    comparisons.push_back({{"line", check.line},
                           {"reference", check.reference},
                           {"matches", check.result.matches},
                           {"differing_pixels", check.result.differing_pixels},
                           {"largest_difference", check.result.largest_difference},
                           {"error", check.error.empty() ? Json() : Json(check.error)}});
  }
  add_ending(report, request, ending);
  report["sound_hash"] = results.audio_hash ? Json(*results.audio_hash) : Json();
  report["frame_hashes"] = results.frame_hashes;
  return text_of_report(report);
}

}  // namespace reel::cli
