// Why a program gives no frames.
#pragma once

#include <sys/types.h>

#include <optional>
#include <set>
#include <string>

#include "tools/reel/launch/basics.hpp"

namespace reel::launch {

/// Why the shim cannot enter this executable, as in "is a 32-bit program, and ...".
std::optional<std::string> obstacle_in(const fs::path& file);

/// Gathers clues from a program's processes while they live.
class Diagnosis {
 public:
  explicit Diagnosis(fs::path file) : file_(std::move(file)) {}

  void examine(const std::set<pid_t>& processes);

  /// The likeliest reason, as a clause.
  std::string reason() const;

 private:
  fs::path file_;
  std::optional<std::string> obstacle_;
  bool uses_vulkan_ = false;
  bool uses_gl_ = false;
};

}  // namespace reel::launch
