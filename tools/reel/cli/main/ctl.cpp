// The program lib/reel/reel-ctl, which has only `reel ctl`.
#include "tools/reel/cli/command_line.hpp"

int main(int argc, char** argv) {
  constexpr std::array only_ctl{reel::cli::ctl_subcommand};
  return reel::cli::run_command_line(only_ctl, {argv, argv + argc});
}
