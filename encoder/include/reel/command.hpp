// What only the reel command needs. <reel/reel.hpp> leaves it out, and any version may change it.
#pragma once

#include <reel/frame.hpp>

#include <string_view>

namespace reel::command {

/// Each reads a value as `Settings::set` does, and gives none if it is bad. Thread: any.
REEL_API std::optional<bool> parse_flag(std::string_view text);
REEL_API std::optional<Size> parse_size(std::string_view text);

}  // namespace reel::command
