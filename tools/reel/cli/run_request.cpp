#include "tools/reel/cli/run_request.hpp"

#include <unistd.h>
#include <reel/output.hpp>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "encoder/recorder/plan.hpp"

namespace reel::cli {

namespace fs = std::filesystem;

namespace {

ipc::WindowFilter parse_window_filter(const std::string& text) {
  ipc::WindowFilter filter{.size = parse_pair<Size>(text, "xX")};
  if (text.empty() || text.size() >= filter.title.size() ||
      (filter.size && std::min(filter.size->width, filter.size->height) < 1)) {
    refuse("give a size such as 1280x720, or 1 to {} bytes of a title", filter.title.size() - 1);
  }
  if (!filter.size) text.copy(filter.title.data(), text.size());
  return filter;
}

}  // namespace

std::optional<std::int64_t> RunRequest::length_in_frames() const {
  if (!length) return std::nullopt;
  return std::max<std::int64_t>(1, frames_in(*length, settings.fps.value()));
}

// A script must never type into the user's own desktop.
std::optional<Size> RunRequest::private_screen() const {
  return script_file.empty() ? headless : headless.value_or(default_screen);
}

Options run_options(RunRequest& request) {
  using Text = const std::string&;
  return {
      {{"output", "OUT",
        "A file, a folder or, for reel record, a URL to stream to. May be repeated. By default, a "
        "dated file in the current folder.",
        'o'},
       [&](Text text) { request.outputs.push_back(text); }},
      {{"time", "TIME", "End the program when the video is this long: 10, 2min, 00:01:30 or 90f.",
        't'},
       [&](Text text) { request.length = parse_length(text, request.settings.fps.value()); }},
      {{"skip", "TIME", "Leave this much of the start out of the video."},
       [&](Text text) { request.skip = parse_length(text, request.settings.fps.value(), true); }},
      {{"input", "SCRIPT", "Play these timed steps, on a private display."},
       [&](Text text) { request.script_file = text; }},
      {{"cursor", "", "Draw an arrow where the mouse is."},
       [&](Text text) { request.cursor = parse_flag(text); }},
      {{"show-keys", "", "Show the keys that are pressed, and the clicks."},
       [&](Text text) { request.show_keys = parse_flag(text); }},
      {{"headless", "WxH", "Run the program on a private virtual display of this size."},
       [&](Text text) { request.headless = parse_size(text); }},
      {{"window", "TITLE|WxH", "Record the window whose title holds this text, or of this size."},
       [&](Text text) { request.window = parse_window_filter(text); }},
      {{"report", "FILE", "Write the recording's figures here, as JSON."},
       [&](Text text) { request.report = text; }},
      {{"no-sound", "", "Leave out the program's sound."},
       [&](Text text) { request.audio = !parse_flag(text); }},
  };
}

void take_run(const Options& options, const Arguments& arguments, RunRequest& request) {
  DemoKeys demo;
  take_all(options, arguments, &demo);
  request.command = arguments.operands.empty() ? demo.program : arguments.operands;
  if (demo.steps_file.empty() || arguments.has("input")) return;
  if (!request.script_file.empty())
    refuse("{}: give steps or input, and not both", demo.steps_file);
  request.script_file = demo.steps_file;
  request.demo = std::move(demo);
}

void name_outputs(RunRequest& request) {
  if (request.outputs.empty() && !request.settings.replay) request.outputs.emplace_back("./");
  for (std::string& output : request.outputs) {
    std::error_code ignored;
    if (output.ends_with('/') && output.find(':') == output.npos &&
        !fs::is_directory(output, ignored))
      refuse("there is no folder \"{}\"", output);
    if (fs::path(output).has_extension() || !fs::is_directory(output, ignored)) continue;
    const Container& container = container_suiting(request.settings, {"mp4", "mov", "mkv", "gif"});
    output = dated_path(output == "./" ? "" : output, fs::path(request.command[0]).stem(),
                        std::string(container.extension))
                 .value();
    request.has_dated_output = true;
  }
}

void check_writable(const std::string& file, bool may_exist) {
  const fs::path path = path_from(file);
  std::error_code ignored;
  const bool exists = access(file.c_str(), F_OK) == 0;
  if (exists && !may_exist)
    refuse("cannot write \"{}\": it exists; choose another name, or give --overwrite", file);
  if (exists && fs::is_directory(path, ignored))
    refuse("cannot write \"{}\": it is a folder", file);
  if (access((exists ? path : path.parent_path()).c_str(), W_OK) != 0)
    fail(ErrorCode::io, "cannot write \"{}\": {}", file, std::generic_category().message(errno));
}

void check_picture_name(const std::string& path) {
  if (std::ranges::count(std::array{"png", "jpg", "jpeg", "webp"}, extension_of(path)) == 0)
    refuse("\"{}\" must end in .png, .jpg or .webp", path);
}

// The recorder checks its first output at once, but would find the others' faults too late.
void check_run(const RunRequest& request, const std::vector<std::string>& further) {
  if (request.settings.convert == Convert::gpu) {
    refuse("Reel converts on the CPU, outside the program; leave out --convert gpu");
  }
  std::set<fs::path> seen;
  const auto check_distinct = [&](const std::string& file) {
    std::error_code ignored;
    const fs::path path = fs::weakly_canonical(fs::absolute(file, ignored), ignored);
    if (!path.empty() && !seen.insert(path).second) refuse("two outputs are both \"{}\"", file);
  };
  for (const std::string& output : request.outputs) {
    // The checks of a file would repeat its key.
    if (is_mistyped_url(output))
      refuse("cannot write \"{}\": a stream's URL has :// after its scheme", shown_form_of(output));
    if (is_url(output)) continue;
    check_distinct(output);
    if (&output != &request.outputs.front()) check_writable(output, request.settings.overwrite);
  }
  for (const std::string& file : further) {
    if (file.empty()) continue;
    check_distinct(file);
    check_writable(file, request.settings.overwrite);
  }
  if (request.report.empty()) return;
  check_distinct(request.report);
  check_writable(request.report, true);
}

void write_report(const RunRequest& request, const std::string& json) {
  std::ofstream file(request.report);
  file << json << '\n' << std::flush;
  if (!file) refuse("cannot write \"{}\": {}", request.report, std::strerror(errno));
}

}  // namespace reel::cli
