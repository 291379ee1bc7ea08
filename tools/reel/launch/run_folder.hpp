#pragma once

#include <sys/types.h>

#include <vector>

#include "tools/reel/launch/basics.hpp"

namespace reel::launch {

/// A folder that only this user can enter, for one run's sockets. It goes with all that it holds.
class RunFolder {
 public:
  /// Also clears away the folders of runs that were killed.
  RunFolder();
  ~RunFolder();
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

struct KnownRun {
  pid_t process;  // Its `reel`, which may have died.
  fs::path folder;
};

/// This user's runs.
std::vector<KnownRun> known_runs();

}  // namespace reel::launch
