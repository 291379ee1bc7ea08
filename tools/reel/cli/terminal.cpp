#include "tools/reel/cli/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <reel/log.hpp>

namespace reel::cli {

bool on_terminal() {
  static const bool answer = [] {
    const char* kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
  }();
  return answer;
}

// A terminal that has been closed must not end the recording.
void print_message(std::string_view message) {
  std::fputs(fmt::format("{}reel: {}\n", on_terminal() ? erase_line : "", message).c_str(), stderr);
}

void print_library_warnings() {
  set_log_handler(LogLevel::warning,
                  [](LogLevel, std::string_view message) { print_message(message); });
}

}  // namespace reel::cli
