#include "tools/bench/child_task.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <fstream>

#include "tools/bench/machine.hpp"
#include "tools/bench/run_program.hpp"
#include "tools/headless/headless_context.hpp"

namespace reel::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, column, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, name, figures)

std::vector<Row> run_in_child(const char* task, const SuiteOptions& options,
                              const Variables& variables) {
  const ScratchFolder folder;
  const std::string rows_path = folder.file("rows.json");
  std::vector<std::string> command{
      beside_this_program("reel-bench"), "--child", task, rows_path,
      fmt::format("--size={}x{}", options.size.width, options.size.height)};
  if (options.rounds) command.push_back(fmt::format("--rounds={}", *options.rounds));
  if (options.frames) command.push_back(fmt::format("--frames={}", *options.frames));
  launch::ChildEnvironment environment;
  for (const auto& [name, value] : variables) environment.set(name, value);
  run_program(command, environment);
  return nlohmann::json::parse(std::ifstream(rows_path));
}

void run_as_child(const std::string& task, const SuiteOptions& options,
                  const std::string& rows_path) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // Ctrl-C reaches only the parent.
  const headless::Context context;
  const nlohmann::json rows = overhead_task(task, options);
  check_gl_error();
  if (!(std::ofstream(rows_path) << rows << std::flush)) {
    throw std::runtime_error("cannot write " + rows_path);
  }
}

}  // namespace reel::bench
