#pragma once

#include <reel/c/base.h>

#include <functional>
#include <string_view>

namespace reel {

/// The version of the library in use, such as "0.1.0". It is never freed. Thread: any.
REEL_API const char* version() noexcept;

enum class LogLevel { debug, info, warning, error, off };

using LogHandler = std::function<void(LogLevel, std::string_view message)>;

/// Sends Reel's messages of at least `level` to `handler`, or to standard error if it is empty.
/// At first, warnings and errors go to standard error.
/// Thread: any. The handler is called from any thread, one call at a time, and must not call Reel.
REEL_API void set_log_handler(LogLevel level, LogHandler handler = {});

}  // namespace reel
