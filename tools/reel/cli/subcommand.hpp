// To add a subcommand: write one file in this folder that defines its function, and list that
// function below. Subcommands are plain data, so only command_line.cpp pays for compiling the
// parser.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <vector>

namespace reel::cli {

struct Flag {
  bool takes_path() const {
    return value == "OUT" || value == "FILE" || value == "SCRIPT" || value == "FOLDER";
  }

  std::string name;   // Without its dashes.
  std::string value;  // What the help calls its value. Empty for a bare flag, which gives "true".
  std::string help;
  char letter = 0;
  std::string group = "Options";
  std::vector<std::string> choices{};  // For completion.
};

struct Arguments {
  struct Given {
    std::string name;
    std::string value;
  };
  bool has(std::string_view flag) const {
    return std::ranges::count(flags, flag, &Given::name) > 0;
  }

  std::vector<Given> flags;           // Each repeat of a flag is there, in order.
  std::vector<std::string> operands;  // Exactly as typed.
};

struct Subcommand {
  std::string name;
  std::string summary;
  std::string details{};  // The end of its help: usage and examples.
  std::vector<Flag> flags{};
  bool takes_operands = false;
  std::vector<std::string> verbs{};  // For completion: what the first operand may be.
  bool runs_program = false;         // Then the operands are one command, at the end of the line.
  int failure_status = 1;            // For a bad command line, and for anything that `run` throws.
  std::function<int(const Arguments&)> run;
};

Subcommand record_subcommand();
Subcommand render_subcommand();
Subcommand clip_subcommand();
Subcommand join_subcommand();
Subcommand ctl_subcommand();
Subcommand doctor_subcommand();
Subcommand settings_subcommand();
Subcommand manual_subcommand();
Subcommand completion_subcommand();

inline constexpr std::array subcommands{
    record_subcommand,   render_subcommand, clip_subcommand,
    join_subcommand,     ctl_subcommand,    doctor_subcommand,
    settings_subcommand, manual_subcommand, completion_subcommand,
};

}  // namespace reel::cli
