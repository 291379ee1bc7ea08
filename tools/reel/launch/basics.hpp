#pragma once

#include <fmt/core.h>
#include <reel/frame.hpp>

#include <chrono>
#include <filesystem>
#include <stdexcept>

namespace reel::launch {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

template <class... Args>
[[noreturn]] void give_up(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

inline Time steady_now() { return std::chrono::steady_clock::now().time_since_epoch(); }
inline double in_seconds(Time time) { return std::chrono::duration<double>(time).count(); }

}  // namespace reel::launch
