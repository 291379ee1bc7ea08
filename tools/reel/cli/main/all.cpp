// The program lib/reel/reel, which has every subcommand.
#include "tools/reel/cli/command_line.hpp"

int main(int argc, char** argv) {
  return reel::cli::run_command_line(reel::cli::subcommands, {argv, argv + argc});
}
