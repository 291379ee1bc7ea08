#include <algorithm>

#include "tools/reel/cli/render/render_run.hpp"

namespace reel::cli {
namespace {

constexpr const char* render_details =
    R"(Usage in full: reel render [-o OUT] [-t TIME | --frames N] [OPTIONS] -- PROGRAM [ARGUMENTS...]
           or: reel render DEMO.toml [OPTIONS]

The program runs on a virtual clock, so the video is smooth on any machine and alike in every run.
With no length, the video ends with the script, or else with the program.

Examples:
  reel render -o gears.mp4 -t 10 -- glxgears
  reel render -o demo.mp4 -o demo.gif --second size=480x270 --input demo.txt -- ./game
  reel render -o part-1.mkv -t 60 --shard 1/4 --motion-blur 8 -- ./game

A TOML file can hold the whole demo. Its keys are the flags, `program` and `steps`:
  program = ["./game", "--level", "2"]
  output = ["demo.mp4", "demo.gif"]
  show-keys = true
  steps = ["caption Space jumps", "press space", "wait 2s"]

Steps of a script, one on a line:
  wait 1.5s      at 10s            press ctrl+s       hold left for 2s    release left
  type "Hi"      move 80 60 in 1s  move-by 5 0        click right 80 60   double-click
  scroll down 3  drag 8 6 to 80 60 hide    show       cursor on           marker Title
  screenshot menu.png              compare menu.png tolerance 2 pixels 10   type "Hi" in 1s
  caption Hello  caption "Hi" at top for 2s           caption off         keys on
  zoom 320x180+40+20 in 1s         zoom out           speed 4             wait-for still
  wait-for menu.png region 320x180+40+20 timeout 30s

Exit status: 0 if the video is whole; 1 if a compare step found a difference; 125 if rendering
failed, a wait-for timed out, or the program hung or ended early; 126 if it cannot be run; 127 if
it is not found.)";

bool is_comparison(const script::TimedEvent& event) {
  return std::holds_alternative<script::Compare>(event.action);
}

int render(const Arguments& arguments) {
  RenderRequest request = render_request_from(arguments);
  name_outputs(request);
  RenderPlan plan(request);
  if (shard_is_finished(request.outputs[0], plan.settings).value()) {
    const std::int64_t frames = plan.kept.end - plan.kept.first;
    if (std::ranges::none_of(plan.script.events, is_comparison))
      return show_progress({ExportState::skipped, frames, frames}), 0;
    plan.settings.overwrite = true;  // The file does not tell how its comparisons went.
  }
  return RenderRun(request, plan).run();
}

}  // namespace

Subcommand render_subcommand() {
  return {.name = "render",
          .summary = "Make the same smooth video of a program in every run, with no screen",
          .details = render_details,
          .flags = render_flags(),
          .takes_operands = true,
          .runs_program = true,
          .failure_status = recording_failed,
          .run = render};
}

}  // namespace reel::cli
