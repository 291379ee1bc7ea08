#include "tools/reel/cli/command_line.hpp"

#include <fmt/core.h>
#include <reel/reel.hpp>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/suggestion.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "tools/reel/cli/terminal.hpp"
#include "tools/reel/launch/supervisor.hpp"

namespace reel::cli {
namespace {

constexpr const char* usage_hint = "see reel --help, or try: reel record -o run.mp4 -- ./game";

void declare(CLI::App& app, const Subcommand& subcommand) {
  // Operands are taken as extras, since CLI11 would read one such as "[a,b]" as a list.
  CLI::App* parser = app.add_subcommand(subcommand.name, subcommand.summary);
  parser->footer(subcommand.details)->allow_extras(subcommand.takes_operands);
  for (const Flag& flag : subcommand.flags) {
    const std::string names =
        (flag.letter != 0 ? fmt::format("-{},--", flag.letter) : "--") + flag.name;
    CLI::Option* option = flag.value.empty()
                              ? parser->add_flag(names)
                              : parser->add_option(names)->type_name(flag.value)->expected(1);
    option->description(flag.help)->group(flag.group)->take_all();
  }
}

/// The flag's name in a word such as --name=value, however it is spelled.
std::string flag_name_in(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of('-'), word.size()));
  return canonical_key(word.substr(0, word.find('=')));
}

[[noreturn]] void refuse_unknown_flag(const std::vector<Subcommand>& all,
                                      const Subcommand& subcommand, const std::string& word) {
  std::vector<std::string_view> names{"help"};
  for (const Flag& flag : subcommand.flags) names.push_back(flag.name);
  const std::string shown = word.substr(0, word.find('='));
  for (const Subcommand& other : all) {
    if (std::ranges::count(other.flags, flag_name_in(word), &Flag::name) > 0)
      refuse("unknown option {}; reel {} has it, and reel {} does not", shown, other.name,
             subcommand.name);
  }
  if (const auto meant = suggestion_for(flag_name_in(word), names))
    refuse("unknown option {}; did you mean --{}?", shown, *meant);
  refuse("unknown option {}; see reel {} --help, or put -- before what is not Reel's", shown,
         subcommand.name);
}

[[noreturn]] void refuse_unknown_subcommand(const std::vector<Subcommand>& all,
                                            const std::string& word) {
  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const Subcommand& subcommand : all) names.push_back(subcommand.name);
  const std::optional<std::string_view> meant = suggestion_for(word, names);
  if (!meant) {
    refuse("unknown subcommand \"{}\"; {}",
           word.find("://") != word.npos ? shown_form_of(word) : word, usage_hint);
  }
  const auto& operands = std::ranges::find(all, *meant, &Subcommand::name)->verbs;
  refuse("unknown subcommand \"{}\"; did you mean \"{}{}\"?", word, *meant,
         std::ranges::count(operands, word) > 0 ? " " + word : "");
}

const Flag* flag_in(const Subcommand& subcommand, const std::string& word) {
  if (!word.starts_with('-')) return nullptr;
  const std::string name = flag_name_in(word);
  const auto flag = std::ranges::find_if(subcommand.flags, [&](const Flag& one) {
    return one.name == name || word.substr(0, word.find('=')) == std::string{'-', one.letter};
  });
  return flag != subcommand.flags.end() ? &*flag : nullptr;
}

/// Rewrites what people type into what the parser knows: help record, -fps, -t=5, --Frame_Range,
/// demo.toml.
void respell(const std::vector<Subcommand>& all, std::vector<std::string>& words) {
  if (words.size() < 2) return;
  if (words[1] == "version" || words[1] == "-v" || words[1] == "-V") words[1] = "--version";
  if (words[1] == "help") {
    words[1] = "--help";
    if (words.size() == 3) std::swap(words[1], words[2]);
  }
  if (words[1].starts_with('-')) return;
  const auto subcommand = std::ranges::find(all, words[1], &Subcommand::name);
  if (subcommand == all.end()) refuse_unknown_subcommand(all, words[1]);
  bool may_name_demo = subcommand->runs_program;  // Later loose words are the program's.
  for (std::size_t i = 2; i < words.size() && words[i] != "--"; ++i) {
    const Flag* flag = flag_in(*subcommand, words[i]);
    if (flag == nullptr) {
      may_name_demo =
          may_name_demo && !words[i].starts_with('-') && lower_case(words[i]).ends_with(".toml");
      if (may_name_demo) words[i].insert(0, "--config=");
      continue;
    }
    const std::size_t equals = words[i].find('=');
    words[i].replace(0, equals, "--" + flag->name);
    const bool value_follows = !flag->value.empty() && equals == std::string::npos;
    if (value_follows && i + 1 < words.size() && words[i + 1] != "--") ++i;
  }
}

// Else a flag's value would be run as the program, or the program would lose flags to Reel.
void refuse_loose_arguments(const std::vector<std::string>& loose, std::span<char*> words,
                            std::size_t dashes) {
  if (loose.empty()) return;
  if (dashes == words.size() && loose.size() < words.size() &&
      std::equal(loose.rbegin(), loose.rend(), words.rbegin())) {
    return;
  }
  throw std::runtime_error(
      fmt::format("\"{}\" belongs to no flag; put the program and all its arguments after --, "
                  "and a switch's value after =, as in --vfr=false",
                  shown_form_of(loose.front())));
}

Arguments arguments_of(const std::vector<Subcommand>& all, const Subcommand& subcommand,
                       const CLI::App& parser, std::span<char*> words, std::size_t dashes) {
  Arguments arguments;
  for (const Flag& flag : subcommand.flags) {
    for (const std::string& value : parser.get_option("--" + flag.name)->results()) {
      arguments.flags.push_back({flag.name, value});
    }
  }
  for (const std::string& word : parser.remaining()) {
    if (word.starts_with('-')) refuse_unknown_flag(all, subcommand, word);
    arguments.operands.push_back(word);
  }
  if (subcommand.runs_program) refuse_loose_arguments(arguments.operands, words, dashes);
  const std::span after_dashes = words.subspan(std::min(dashes + 1, words.size()));
  arguments.operands.insert(arguments.operands.end(), after_dashes.begin(), after_dashes.end());
  return arguments;
}

// The process list shows this very memory. A flag may be joined to the URL, as in --output=URL.
void hide_key_from_process_list(char* word) {
  const std::string_view text = word;
  const std::size_t colon = text.find("://");
  if (colon == text.npos) return;
  const std::string scheme = "url";
  std::string shown =
      shown_form_of(scheme + std::string(text.substr(colon))).substr(scheme.size()) + "/";
  shown.resize(text.size() - colon, '*');
  std::ranges::copy(shown, word + colon);
}

}  // namespace

int run_command_line(std::span<Subcommand (*const)()> known, std::span<char*> arguments) {
  std::vector<std::string> texts(arguments.begin(), arguments.end());
  std::ranges::for_each(arguments, hide_key_from_process_list);
  os::fill_standard_descriptors();
  CLI::App app("Frame capture and video recording for OpenGL and Vulkan programs", "reel");
  app.set_version_flag("--version", fmt::format("reel {}", reel::version()));
  app.require_subcommand(1);
  app.footer("Each subcommand has its own --help, with examples.");
  std::vector<Subcommand> all;
  for (const auto make : known) declare(app, all.emplace_back(make()));
  const auto chosen = [&] {
    return std::ranges::find_if(all, [&](const auto& one) { return app.got_subcommand(one.name); });
  };
  const auto failure_status = [&] { return chosen() != all.end() ? chosen()->failure_status : 1; };

  try {
    respell(all, texts);
    std::vector<char*> words;
    words.reserve(texts.size());
    for (std::string& text : texts) words.push_back(text.data());
    const std::size_t dashes = std::ranges::find(texts, "--") - texts.begin();
    app.parse(static_cast<int>(dashes), words.data());
    return chosen()->run(
        arguments_of(all, *chosen(), *app.get_subcommand(chosen()->name), words, dashes));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    print_message(chosen() != all.end()
                      ? fmt::format("{}; see reel {} --help", error.what(), chosen()->name)
                      : fmt::format("name a subcommand first; {}", usage_hint));
    return failure_status();
  } catch (const launch::CannotRun& error) {
    print_message(error.what());
    return error.status;
  } catch (const std::exception& error) {
    print_message(error.what());
    return failure_status();
  }
}

}  // namespace reel::cli
