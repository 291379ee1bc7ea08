// The input is a demo file. It is read and planned as by `reel render`, and never run.
#include <reel/screenshot.hpp>

#include <cstdlib>

#include "tests/fuzz/fuzzer.hpp"
#include "tools/reel/cli/render/render_plan.hpp"

namespace reel::test {
namespace {

/// Makes the scratch folder the current one, with a picture in it for steps to name.
class InDemoFolder {
 public:
  InDemoFolder() {
    std::filesystem::current_path(scratch_folder());
    const std::uint32_t pixel = 0;
    if (!std::filesystem::exists("a.png")) write_image({&pixel, 1, 1}, "a.png").value();
  }
  ~InDemoFolder() { std::filesystem::current_path(earlier_); }

 private:
  std::filesystem::path earlier_ = std::filesystem::current_path();
};

// A plan looks at the files that a request names, and reads some of them.
bool stays_in_folder(const cli::RenderRequest& request) {
  if (!request.script_file.empty() && !request.demo) return false;
  std::string names = request.report + request.contact_sheet;
  if (request.demo) names += request.demo->steps;
  for (const std::string& output : request.outputs) names += is_url(output) ? "" : output;
  return names.find_first_of("/~") == names.npos;
}

void check_plan(cli::RenderPlan plan, std::int64_t lines) {
  cli::ScriptPlan& script = plan.script;
  require_that(plan.kept.first >= 0 && plan.kept.first < plan.kept.end, "some frames are kept");
  for (const script::TimedEvent& event : script.events)
    require_that(event.line >= 1 && event.line <= lines, "a step has its line in the file");
  while (const script::TimedEvent* wait = script.next_wait()) script.end_wait(wait->frame);
  require_that(std::ranges::is_sorted(script.events, {}, &script::TimedEvent::frame),
               "the events stay in order when a wait ends early");
  if (!plan.end()) return;
  require_that(plan.ticks_in(*plan.end()) >= 0 && plan.frames_to_keep() >= 0, "a run has a length");
  if (*plan.end() > 1000 || plan.ends_with_script) return;
  std::int64_t shown = 0;
  for (std::int64_t frame = 0; frame < *plan.end(); ++frame) shown += script.copies_of(frame);
  require_that(shown >= plan.kept.end, "the run is long enough for the video");
}

void fuzz_demo(std::string_view input) {
  const InDemoFolder folder;
  write_bytes("demo.toml", input);
  failure_of([&] {
    const cli::RenderRequest request = cli::render_request_from({{{"config", "demo.toml"}}, {}});
    require_that(!request.command.empty(), "a demo has a program");
    for (const Settings& settings : {request.settings, request.second.value_or(Settings{})})
      require_that(!failure_of([&] { check_ranges(settings); }), "all settings are in range");
    for (const std::string& text : request.command)
      require_that(text.find('\0') == text.npos, "the system gets all of an argument");
    for (const std::string& text : request.outputs)
      require_that(text.find('\0') == text.npos, "the system gets all of a file's name");
    if (stays_in_folder(request))
      check_plan(cli::RenderPlan(request), std::ranges::count(input, '\n') + 1);
  });
}

std::vector<std::string> demo_seeds() {
  std::vector<std::string> seeds{
      R"(program = ["./game", "--level", 2]
output = ["demo.mp4", "demo.gif"]
show-keys = true
steps = ["caption Space jumps", "press space", "wait 2s"]
[second]
size = "480x270"
fps = 10
)",
      R"(program = 'game'  # A comment.
fps = 29.97
time = 00:00:02.5
skip = "10f"
shard = "1/2"
motion-blur = 2
steps = '''
hide
wait 1s
show
speed 2
screenshot b.png
zoom 32x18+4+2 in 1s
'''
)",
      R"(program = "game"
frames = 90
seed = 7
window = "640x480"
headless = "720p"
report = "report.json"
contact-sheet = "sheet.png"
metadata = { artist = "A", timecode = "01:00:00:00" }
option.tune = """animation"""
)"};
  for (const std::string& step : good_steps)
    seeds.push_back("program = 'game'\nsteps = '''\n" + step + "\nwait 1s'''\n");
  return seeds;
}

}  // namespace

Fuzzer demo_fuzzer() { return {"demo", fuzz_demo, demo_seeds}; }

}  // namespace reel::test
