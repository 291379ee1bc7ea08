#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <filesystem>

#include "base/clock.hpp"
#include "base/errors.hpp"

namespace reel::launch {

/// The variables that a child is to have. It starts as this process's own.
class ChildEnvironment {
 public:
  ChildEnvironment();

  void set(const std::string& name, const std::string& value) { variables_[name] = value; }
  void unset(const std::string& name) { variables_.erase(name); }
  bool has(const std::string& name) const { return variables_.contains(name); }

  /// Puts `value` in front of what is there, with a space between.
  void prepend(const std::string& name, const std::string& value);

  std::vector<std::string> assignments() const;

 private:
  std::map<std::string, std::string> variables_;
};

/// The file that a shell would run for this name, if there is one.
std::optional<std::filesystem::path> find_program(const std::string& name);

struct Spawn {
  std::filesystem::path file;
  std::vector<std::string> words;
  ChildEnvironment environment{};
  int output = -1;  // If given, the child writes here and is out of the terminal's reach.
  int errors = -1;
};

/// Starts a child with no shell and no signal blocked. Throws std::system_error.
pid_t spawn(const Spawn& request);

/// Every living process below this one, but for those in `except` and below them.
std::set<pid_t> descendants(const std::set<pid_t>& except = {});

/// The whole of a small file, or nothing if it cannot be read.
std::string content_of(const std::filesystem::path& file);

}  // namespace reel::launch
