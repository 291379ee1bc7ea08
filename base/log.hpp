#pragma once

#include <reel/log.hpp>

#include <fmt/core.h>

namespace reel {

void write_log(LogLevel level, fmt::string_view format, fmt::format_args args) noexcept;

template <class... Args>
void log(LogLevel level, fmt::format_string<Args...> format, Args&&... args) noexcept {
  write_log(level, format, fmt::make_format_args(args...));
}

}  // namespace reel
