/// @file
/// Functions that only the `reel` command needs. `reel/reel.hpp` does not include this header, and
/// any version may change it.
#pragma once

#include <reel/frame.hpp>

#include <string_view>

namespace reel::command {

/// Parses a flag as Settings::set() does. Returns nothing if the text is bad. Thread: any.
REEL_API std::optional<bool> parse_flag(std::string_view text);

/// Parses a size as Settings::set() does. Returns nothing if the text is bad. Thread: any.
REEL_API std::optional<Size> parse_size(std::string_view text);

}  // namespace reel::command
