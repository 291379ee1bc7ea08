#include "tools/reel/cli/options.hpp"

#include <toml++/toml.h>
#include <unistd.h>
#include <reel/command.hpp>

#include <algorithm>
#include <charconv>

#include "tools/reel/launch/process.hpp"

namespace reel::cli {
namespace {

constexpr const char* config_flag = "config";

const Option& option_named(const Options& options, std::string_view key) {
  std::string name(key);
  for (char& letter : name)
    letter = letter == '_' ? '-' : static_cast<char>(std::tolower(letter & 0xff));
  for (const Option& option : options) {
    if (option.flag.name == name) return option;
  }
  refuse("unknown key \"{}\"; the keys are the long flags in --help", key);
}

std::string text_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return fmt::format("{}", flag->get());
  if (const auto* whole = node.as_integer()) return fmt::format("{}", whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  refuse("the value must be a string, a number, true or false");
}

void take_node(const Option& option, const toml::node& node) {
  if (const auto* list = node.as_array()) {
    for (const toml::node& item : *list) option.take(text_of(item));
  } else if (const auto* table = node.as_table()) {
    for (const auto& [name, item] : *table)
      option.take(fmt::format("{}={}", name.str(), text_of(item)));
  } else {
    option.take(text_of(node));
  }
}

void take_file(const Options& options, const std::string& path, const Arguments& arguments) {
  constexpr std::uintmax_t largest = 1 << 20;
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (!error && access(path.c_str(), R_OK) != 0) error = {errno, std::generic_category()};
  if (error) refuse("cannot read \"{}\": {}", path, error.message());
  if (bytes > largest) refuse("\"{}\" is over 1 MB, which is too large for settings", path);

  toml::source_index line = 0;
  try {
    const toml::table file = toml::parse(launch::content_of(path));
    for (const auto& [key, node] : file) {
      line = key.source().begin.line;
      const Option& option = option_named(options, key.str());
      // A flag replaces a list in the file, such as that of the outputs, and adds to a table.
      const bool replaced =
          std::ranges::count(arguments.flags, option.flag.name, &Arguments::Given::name) > 0;
      if (!replaced || node.is_table()) take_node(option, node);
    }
  } catch (const toml::parse_error& failure) {
    refuse("{}, line {}: {} (in TOML, text goes in quotes)", path, failure.source().begin.line,
           failure.description());
  } catch (const std::runtime_error& failure) {
    refuse("{}, line {}: {}", path, line, failure.what());
  }
}

}  // namespace

void add_settings(Options& options, Settings& settings) {
  for (const SettingKey& key : setting_keys()) {
    const std::string help = key.is_flag ? key.help
                                         : fmt::format("{} Takes {}; default: {}.", key.help,
                                                       key.values, key.default_value);
    options.push_back({{key.name, key.is_flag ? "" : "VALUE", help, 0, "Settings", key.choices},
                       [&](const std::string& value) { settings.set(key.name, value).value(); }});
  }
}

std::vector<Flag> flags_of(const Options& options) {
  std::vector<Flag> flags;
  for (const Option& option : options) flags.push_back(option.flag);
  flags.push_back(
      {config_flag, "FILE", "A TOML file whose keys are these flags. A flag wins over it."});
  return flags;
}

void take_all(const Options& options, const Arguments& arguments) {
  for (const auto& [name, value] : arguments.flags) {
    if (name == config_flag) take_file(options, value, arguments);
  }
  for (const auto& [name, value] : arguments.flags) {
    if (name != config_flag) option_named(options, name).take(value);
  }
}

Time parse_seconds(const std::string& text, bool may_be_zero) {
  constexpr double longest = 1e8;
  double seconds = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  const std::string_view unit = rest;
  if (unit == "ms") seconds /= 1000;
  const bool in_range = (seconds > 0 || (may_be_zero && seconds == 0)) && seconds <= longest;
  if (error != std::errc() || (!unit.empty() && unit != "s" && unit != "ms") || !in_range) {
    refuse("\"{}\" is not a time; give seconds above zero, such as 10 or 2.5", text);
  }
  return std::chrono::round<Time>(std::chrono::duration<double>(seconds));
}

Size parse_size(const std::string& text) {
  if (const std::optional<Size> size = command::parse_size(text)) return *size;
  refuse("\"{}\" is not a size; give one such as 1280x720, with sides up to {}", text, max_side);
}

bool parse_flag(const std::string& text) {
  if (const std::optional<bool> flag = command::parse_flag(text)) return *flag;
  refuse("\"{}\" is neither true nor false", text);
}

}  // namespace reel::cli
