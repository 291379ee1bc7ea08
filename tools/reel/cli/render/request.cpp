#include "tools/reel/cli/render/request.hpp"

#include <charconv>

namespace reel::cli {
namespace {

std::uint64_t parse_count(const std::string& text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || rest != end || number < least || number > most)
    refuse("\"{}\" is not a whole number from {} to {}", text, least, most);
  return number;
}

Options render_options(RenderRequest& request) {
  using Text = const std::string&;
  Options options = run_options(request);
  options.insert(
      options.end(),
      {{{"frames", "N", "End the program when the video has this many frames."},
        [&](Text text) {
          request.frames = parse_count(text.substr(0, text.size() - text.ends_with('f')), 1,
                                       FrameRange{}.end - 1);
        }},
       {{"seed", "N", "Decides the program's date and random numbers; 0 by default."},
        [&](Text text) { request.seed = parse_count(text, 0, UINT64_MAX); }},
       {{"contact-sheet", "FILE", "Write a picture of up to 20 frames from all over the video."},
        [&](Text text) { request.contact_sheet = text; }},
       {{"second", "KEY=VALUE", "A setting for the outputs after the first. May be repeated."},
        [&](Text text) {
          if (!request.second) request.second.emplace().fps = request.settings.fps;
          request.second->set(text).value();
        }},
       {{"wait", "TIME", "Give up if no frame comes in this time; 20 s by default."},
        [&](Text text) {
          request.frame_wait = parse_length(text, request.settings.fps.value());
        }}});
  add_settings(options, request.settings);
  return options;
}

// A flag also wins over the other keys of a file that would contradict it.
void drop_overruled_keys(const Arguments& arguments, RenderRequest& request) {
  if (arguments.has("time") && !arguments.has("frames")) request.frames.reset();
  if (arguments.has("frames") && !arguments.has("time")) request.length.reset();
  if (arguments.has("output") && !arguments.has("second") && request.outputs.size() < 2)
    request.second.reset();
}

void check(const RenderRequest& request) {
  if (request.command.empty())
    refuse(
        "name the program after --, as in: reel render -o demo.mp4 -t 10 -- ./game, "
        "or in a TOML file, as in: program = [\"./game\"]");
  if (request.length && request.frames) refuse("give -t or --frames, and not both");
  if (request.second && request.outputs.size() < 2) refuse("--second needs a second -o");
  if (request.settings.replay) refuse("reel render keeps no replay buffer; leave out --replay");
  if (request.settings.mode != Mode::offline)
    refuse("reel render has no real time; leave out --mode, or use reel record");
}

}  // namespace

std::vector<Flag> render_flags() {
  RenderRequest unused;
  return flags_of(render_options(unused));
}

RenderRequest render_request_from(const Arguments& arguments) {
  RenderRequest request;
  request.settings.mode = Mode::offline;
  take_run(render_options(request), arguments, request);
  drop_overruled_keys(arguments, request);
  check(request);
  return request;
}

}  // namespace reel::cli
