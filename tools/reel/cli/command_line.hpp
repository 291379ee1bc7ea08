#pragma once

#include <span>

#include "tools/reel/cli/subcommand.hpp"

namespace reel::cli {

/// Parses the arguments of `main`, runs the one of `known` that they name, and gives the exit
/// status.
int run_command_line(std::span<Subcommand (*const)()> known, std::span<char*> arguments);

}  // namespace reel::cli
