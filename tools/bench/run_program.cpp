#include "tools/bench/run_program.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

#include "tools/bench/machine.hpp"
#include "tools/reel/ipc/descriptor.hpp"

namespace reel::bench {

void run_program(const Command& command, const launch::ChildEnvironment& environment) {
  const ScratchFolder folder;
  const std::string log_path = folder.file("log");
  const ipc::Descriptor log(open(log_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  int status = 0;
  waitpid(launch::spawn({launch::find_program(command[0]).value_or(command[0]), command,
                         environment, log.get(), log.get()}),
          &status, 0);
  if (status == 0) return;
  const std::string ending = WIFSIGNALED(status) ? fmt::format("signal {}", WTERMSIG(status))
                                                 : fmt::format("status {}", WEXITSTATUS(status));
  throw std::runtime_error(
      fmt::format("{} ended with {}:\n{}", command[0], ending, launch::content_of(log_path)));
}

}  // namespace reel::bench
