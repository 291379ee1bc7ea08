// Stands in for the library's logger, which would bring spdlog into the program.
#include "base/log.hpp"

#include <cstdio>

#include "base/errors.hpp"

namespace reel {

// An error ends the recording, and `reel` reports it from the shared state.
void write_log(LogLevel level, fmt::string_view format, fmt::format_args args) noexcept {
  if (level != LogLevel::warning) return;
  attempt([&] { std::fprintf(stderr, "reel: %s\n", fmt::vformat(format, args).c_str()); });
}

}  // namespace reel
