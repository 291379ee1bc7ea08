/// @file
/// The library's version and its log.
#pragma once

#include <reel/c/base.h>

#include <functional>
#include <string_view>

/// Reel's C++ interface.
namespace reel {

/// Returns the version of the library in use, such as "0.1.0". The string is never freed.
/// Thread: any.
REEL_API const char* version() noexcept;

/// How severe a message is. Pass `off` to set_log_handler() to get no messages.
enum class LogLevel { debug, info, warning, error, off };

/// Receives one log message. `message` is valid until the handler returns.
using LogHandler = std::function<void(LogLevel, std::string_view message)>;

/// Sends Reel's messages of at least `level` to `handler`. If `handler` is empty, the messages go
/// to standard error. By default, warnings and errors go to standard error.
/// Thread: any. Reel calls the handler from any thread, one call at a time. The handler must not
/// call Reel.
REEL_API void set_log_handler(LogLevel level, LogHandler handler = {});

}  // namespace reel
