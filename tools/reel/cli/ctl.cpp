#include <fmt/format.h>
#include <poll.h>

#include <algorithm>

#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "tools/reel/cli/control.hpp"
#include "tools/reel/cli/options.hpp"
#include "tools/reel/cli/terminal.hpp"
#include "tools/reel/launch/run_folder.hpp"
#include "tools/reel/launch/signals.hpp"

namespace reel::cli {
namespace {

struct Verb {
  std::string_view name;
  std::string_view argument;
  std::string_view help;
};

constexpr std::array<Verb, 11> verbs{{
    {"status", "", "Print the figures so far, as JSON"},
    {"pause", "", "Leave out what follows"},
    {"resume", "", "Go on after a pause"},
    {"toggle", "", "Pause or resume"},
    {"mark", "[TITLE]", "Begin a chapter here"},
    {"split", "", "Go on in a new file"},
    {"save", "[TIME] [FILE]",
     "Save the replay buffer, or its last TIME, as a clip; needs --replay"},
    {"screenshot", "[FILE]", "Save the latest frame as a picture"},
    {"stream", "URL", "Begin to stream there too"},
    {"unstream", "", "End the streams that were begun so"},
    {"stop", "", "Finish the video and end the program"},
}};

std::string ctl_details() {
  std::string text = "Usage in full: reel ctl [--pid PID] COMMAND [ARGUMENT]\n\nCommands:\n";
  for (const Verb& verb : verbs) {
    text += fmt::format("  {:<20}{}\n", fmt::format("{} {}", verb.name, verb.argument), verb.help);
  }
  return text +
         "\nExamples:\n  reel ctl save 30s\n  reel ctl save 10s boss.gif --ago 5s --max-bytes 5M\n "
         " reel ctl mark \"First boss\"\n  reel ctl screenshot "
         "title.png";
}

const Verb& verb_named(const std::string& word) {
  std::vector<std::string_view> names;
  for (const Verb& verb : verbs) {
    if (verb.name == lower_case(word)) return verb;
    names.push_back(verb.name);
  }
  if (const auto meant = suggestion_for(word, names))
    refuse("unknown command \"{}\"; did you mean \"{}\"?", word, *meant);
  refuse("unknown command \"{}\"; see reel ctl --help", word);
}

ControlMessage request_from(std::span<const std::string> words) {
  if (words.empty()) refuse("name a command; see reel ctl --help");
  const Verb& verb = verb_named(words[0]);
  ControlMessage request{std::string(verb.name)};
  words = words.subspan(1);
  // Only the recording knows its frame rate, so the time goes to it as it was typed.
  if (verb.name == "save" && !words.empty() && parse_seconds(words[0], {})) {
    request.head += " " + words[0];
    words = words.subspan(1);
  }
  const std::size_t most = verb.argument.empty() ? 0 : 1;
  if (words.size() > most || (words.size() < most && !verb.argument.starts_with('[')))
    refuse("usage: reel ctl {} {}", verb.name, verb.argument);
  if (words.empty()) return request;
  // The recording has a current folder of its own.
  request.body = verb.argument.ends_with("[FILE]")
                     ? std::filesystem::absolute(with_home(words[0])).string()
                     : words[0];
  return request;
}

ipc::Channel connect_to_recording(const std::string& wanted) {
  std::vector<ipc::Channel> channels;
  std::vector<pid_t> processes;
  for (const launch::KnownRun& run : launch::known_runs()) {
    if (!wanted.empty() && wanted != std::to_string(run.process)) continue;
    std::optional<ipc::Channel> channel = ipc::Channel::connect(run.folder / control_socket);
    if (!channel || !channel->peer_is_this_user()) continue;
    channels.push_back(std::move(*channel));
    processes.push_back(run.process);
  }
  if (channels.empty())
    refuse("no reel record is running{}", wanted.empty() ? "" : " with the PID " + wanted);
  if (channels.size() > 1) {
    refuse("several recordings are running; choose one with --pid: {}", fmt::join(processes, ", "));
  }
  return std::move(channels[0]);
}

Options save_options(Settings& settings) {
  Options options{{{"ago", "TIME", "For save: end the clip so long before now."},
                   [](const std::string& text) { parse_length(text, {}, true); }}};
  add_clip_settings(options, settings);
  for (Option& option : std::span(options).subspan(1)) option.flag.group = "Settings for save";
  return options;
}

/// Gives the reply. An interrupt cancels a save, and ends any other wait as usual.
ControlMessage ask(ipc::Channel& channel, const ControlMessage& request) {
  std::optional<launch::Signals> signals;
  if (request.head.starts_with("save")) signals.emplace();
  for (const bool sent = request.send(channel); sent && !channel.ended();) {
    std::array<pollfd, 2> awaited{
        {{channel.descriptor(), POLLIN, 0}, {signals ? signals->descriptor() : -1, POLLIN, 0}}};
    poll(awaited.data(), awaited.size(), -1);
    if (signals && signals->take()) {
      ControlMessage{"cancel"}.send(channel);
      refuse("the clip is cancelled, unless it has just been saved");
    }
    const std::optional<ControlMessage> reply = ControlMessage::receive(channel);
    if (reply && reply->head != "progress") return *reply;
    if (reply) print_percent(parse_whole_number(reply->body).value_or(0));
  }
  refuse("the recording ended before it answered");
}

int control(Arguments arguments) {
  ControlMessage request = request_from(arguments.operands);
  std::string process;
  std::erase_if(arguments.flags, [&](const Arguments::Given& flag) {
    if (flag.name == "pid") process = flag.value;
    return flag.name == "pid";
  });
  if (!arguments.flags.empty() && !request.head.starts_with("save"))
    refuse("--{} is only for reel ctl save", arguments.flags[0].name);
  Settings checked;
  take_all(save_options(checked), arguments);
  // A time in frames needs the rate before it.
  std::ranges::stable_partition(arguments.flags,
                                [](const auto& flag) { return flag.name == "fps"; });
  for (const auto& [name, value] : arguments.flags) request.body += '\0' + name + '=' + value;
  if (request.head.size() + request.body.size() > ControlMessage::max_bytes / 2)
    refuse("the argument is over 8 KB long");
  ipc::Channel channel = connect_to_recording(process);
  const ControlMessage reply = ask(channel, request);
  if (reply.head != "ok") refuse("{}", reply.body);
  if (on_terminal()) std::fputs(erase_line, stderr);
  if (!reply.body.empty()) fmt::print("{}\n", reply.body);
  return 0;
}

}  // namespace

Subcommand ctl_subcommand() {
  Subcommand command{.name = "ctl",
                     .summary = "Drive a running reel record",
                     .details = ctl_details(),
                     .flags = {{"pid", "PID", "Which reel record, if there are several"}},
                     .takes_operands = true,
                     .run = control};
  for (const Verb& verb : verbs) command.verbs.emplace_back(verb.name);
  Settings unused;
  for (const Option& option : save_options(unused)) command.flags.push_back(option.flag);
  return command;
}

}  // namespace reel::cli
