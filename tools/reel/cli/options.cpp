#include "tools/reel/cli/options.hpp"

#include <toml++/toml.h>
#include <unistd.h>
#include <reel/command.hpp>

#include <algorithm>
#include <cstdlib>

#include "base/clock.hpp"
#include "base/suggestion.hpp"
#include "base/text.hpp"
#include "tools/reel/launch/process.hpp"

namespace reel::cli {
namespace {

constexpr const char* config_flag = "config";

/// One value of an option, from the command line or from a file.
struct GivenValue {
  const Option* option;
  std::string text;
  std::string place{};  // In a file.
};

const Option& option_named(const Options& options, std::string_view key, bool in_demo = false) {
  const std::string name = canonical_key(key);
  std::vector<std::string_view> names;
  if (in_demo) names = {"program", "steps"};
  for (const Option& option : options) {
    if (option.flag.name == name) return option;
    names.push_back(option.flag.name);
  }
  if (const auto meant = suggestion_for(name, names))
    refuse("unknown key \"{}\"; did you mean \"{}\"?", key, *meant);
  refuse("unknown key \"{}\"; the keys are the long flags in --help", key);
}

// The system and FFmpeg would take only what comes before it. No flag can hold one.
std::string without_null(std::string_view text) {
  if (text.find('\0') != text.npos) refuse("the text holds a null character");
  return std::string(text);
}

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return without_null(text->get());
  if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* clock = node.as_time()) {
    const toml::time& time = clock->get();
    return fmt::format("{}:{:02}:{:02}.{:09}", time.hour, time.minute, time.second,
                       time.nanosecond);
  }
  refuse("the value must be a string, a number, true or false");
}

std::vector<std::string> texts_of(const toml::node& node) {
  std::vector<std::string> texts;
  if (const auto* list = node.as_array()) {
    for (const toml::node& item : *list) texts.push_back(text_of(item));
  } else if (const auto* table = node.as_table()) {
    for (const auto& [name, item] : *table)
      texts.push_back(fmt::format("{}={}", without_null(name.str()), text_of(item)));
  } else {
    texts.push_back(text_of(node));
  }
  return texts;
}

void add_steps(const toml::node& node, DemoKeys& demo) {
  if (!node.is_string())
    refuse("give the steps as text between ''' and ''', or as a list of texts");
  const std::string text = text_of(node) + '\n';
  const auto count = static_cast<int>(std::ranges::count(text, '\n'));
  // Counted from the end, since TOML drops a line break that follows the opening quotes.
  const auto first = static_cast<int>(node.source().begin.line);
  const auto last = static_cast<int>(node.source().end.line);
  for (int line = last - count + 1; line <= last; ++line)
    demo.step_lines.push_back(std::max(first, line));
  demo.steps += text;
}

/// Whether it was one of them.
bool take_demo_key(const std::string& key, const toml::node& node, const std::string& path,
                   DemoKeys& demo) {
  if (key == "program") {
    if (node.is_table() || texts_of(node).empty() ||
        (node.is_string() && text_of(node).find(" -") != std::string::npos))
      refuse(R"(give the program and each argument as a list, such as ["./game", "--level", "2"])");
    demo.program = texts_of(node);
    demo.program[0] = with_home(demo.program[0]);
  } else if (key == "steps") {
    demo = {demo.program, "", path, {}};
    if (!node.is_array()) return add_steps(node, demo), true;
    for (const toml::node& item : *node.as_array()) add_steps(item, demo);
  }
  return key == "program" || key == "steps";
}

/// Where the TOML string or comment that starts at `at` ends.
std::size_t end_of_toml_text(std::string_view toml, std::size_t at) {
  const char quote = toml[at];
  if (quote == '#') return toml.find('\n', at);
  const std::string three(3, quote);
  const bool is_long = toml.substr(at).starts_with(three);
  for (at += is_long ? 3 : 1; at < toml.size(); at += toml[at] == '\\' && quote == '"' ? 2 : 1) {
    if (!is_long && toml[at] == quote) return at + 1;
    // The text may itself end in a quote or two.
    const std::string_view next = toml.substr(at, 5);
    if (next.starts_with(three)) return at + std::min(next.find_first_not_of(quote), next.size());
  }
  return toml.npos;
}

// toml++ recurses for each part of a dotted key, and compares each table with all earlier ones.
void check_table_count(std::string_view toml) {
  constexpr int most = 4096;
  int count = 0;
  for (std::size_t at = 0; (at = toml.find_first_of(".[\"'#", at)) != toml.npos;) {
    const bool may_make_table = toml[at] == '.' || toml[at] == '[';
    if (may_make_table && ++count > most)
      refuse("it has over {} dots and brackets outside quotes, which is too many for settings",
             most);
    at = may_make_table ? at + 1 : end_of_toml_text(toml, at);
  }
}

void read_settings_file(const Options& options, const std::string& path, const Arguments& arguments,
                        std::vector<GivenValue>& values, DemoKeys* demo) {
  constexpr std::uintmax_t largest = 1 << 20;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (!error && access(path.c_str(), R_OK) != 0) error = {errno, std::generic_category()};
  if (error) refuse("cannot read \"{}\": {}", path, error.message());
  if (bytes > largest) refuse("\"{}\" is over 1 MB, which is too large for settings", path);

  const std::string content = launch::content_of(path);
  explained([&] { return path; }, [&] { check_table_count(content); });

  toml::source_index line = 0;
  try {
    const toml::table file = toml::parse(content);
    for (const auto& [key, node] : file) {
      line = key.source().begin.line;
      if (demo != nullptr && take_demo_key(canonical_key(key.str()), node, path, *demo)) continue;
      const Option& option = option_named(options, key.str(), demo != nullptr);
      // A flag replaces a list in the file, such as that of the outputs, and adds to a table.
      if (arguments.has(option.flag.name) && !node.is_table()) continue;
      for (const std::string& text : texts_of(node))
        values.push_back({&option, text, fmt::format("{}, line {}", path, line)});
    }
  } catch (const toml::parse_error& failure) {
    refuse("{}, line {}: {} (in TOML, text goes in quotes)", path, failure.source().begin.line,
           failure.description());
  } catch (const std::runtime_error& failure) {
    refuse("{}, line {}: {}", path, line, failure.what());
  }
}

// Frame rates come first, since a time may be given in frames.
int order_of(const GivenValue& value) {
  const std::string& name = value.option->flag.name;
  if (name != "second") return name == "fps" ? 0 : 2;
  return canonical_key(std::string_view(value.text).substr(0, value.text.find('='))) == "fps" ? 1
                                                                                              : 2;
}

void take_value(const GivenValue& value) {
  const Flag& flag = value.option->flag;
  try {
    value.option->take(flag.takes_path() ? with_home(value.text) : value.text);
  } catch (const std::runtime_error& failure) {
    const std::string_view message = failure.what();
    refuse("{}{}{}", value.place.empty() ? "--" : value.place + ": ",
           message.starts_with(flag.name + " ") ? "" : flag.name + ": ", message);
  }
}

}  // namespace

void add_settings(Options& options, Settings& settings) {
  settings.fps = settings.fps.value();  // Times in frames need a rate that is set.
  for (const SettingKey& key : setting_keys()) {
    const std::string help = key.is_flag ? key.help
                                         : fmt::format("{} Takes {}; default: {}.", key.help,
                                                       key.values, key.default_value);
    options.push_back({{key.name, key.is_flag ? "" : "VALUE", help,
                        key.name == "overwrite" ? 'y' : '\0', "Settings", key.choices},
                       [&](const std::string& value) { settings.set(key.name, value).value(); }});
  }
}

void add_clip_settings(Options& options, Settings& settings) {
  constexpr std::array of_recordings{"mode",        "convert",   "source-alpha", "hdr-white",
                                     "motion-blur", "shutter",   "supersample",  "frame-range",
                                     "shard",       "job",       "replay",       "replay-bytes",
                                     "split-time",  "split-size"};
  add_settings(options, settings);
  settings.fps = Settings().fps;
  std::erase_if(options, [&](const Option& option) {
    return std::ranges::count(of_recordings, option.flag.name) > 0;
  });
}

std::vector<Flag> flags_of(const Options& options) {
  std::vector<Flag> flags;
  for (const Option& option : options) flags.push_back(option.flag);
  flags.push_back(
      {config_flag, "FILE", "A TOML file whose keys are these flags. A flag wins over it."});
  return flags;
}

void take_all(const Options& options, const Arguments& arguments, DemoKeys* demo) {
  std::vector<GivenValue> values;
  for (const auto& [name, value] : arguments.flags) {
    if (name == config_flag) read_settings_file(options, with_home(value), arguments, values, demo);
  }
  for (const auto& [name, value] : arguments.flags) {
    if (name != config_flag) values.push_back({&option_named(options, name), value});
  }
  for (const int order : {0, 1, 2}) {
    for (const GivenValue& value : values) {
      if (order_of(value) == order) take_value(value);
    }
  }
}

std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  const bool starts_at_home = path == "~" || path.starts_with("~/");
  return starts_at_home && home != nullptr ? home + path.substr(1) : path;
}

Time parse_length(const std::string& text, FrameRate rate, bool may_be_zero) {
  constexpr double longest = 1e8;
  const double seconds = parse_seconds(text, rate).value_or(-1);
  if (seconds < 0 || (seconds == 0 && !may_be_zero) || seconds > longest) {
    refuse("\"{}\" is not a time{}; give one such as 10, 2.5s, 2min, 00:01:30 or 90f", text,
           seconds == 0 ? " above zero" : "");
  }
  return time_of(seconds);
}

Size parse_size(const std::string& text) {
  if (const std::optional<Size> size = command::parse_size(text)) return *size;
  refuse("\"{}\" is not a size; give one such as 1280x720 or 720p, with sides up to {}", text,
         max_side);
}

bool parse_flag(const std::string& text) {
  if (const std::optional<bool> flag = command::parse_flag(text)) return *flag;
  refuse("\"{}\" is neither true nor false", text);
}

}  // namespace reel::cli
