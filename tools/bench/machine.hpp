#pragma once

#include <ctime>
#include <string>
#include <string_view>

#include "tools/bench/report.hpp"

namespace reel::bench {

/// These need a current context.
Machine describe_machine();
bool has_hardware_renderer();
bool has_gl_extension(std::string_view name);

/// Throws if the current context has an error pending.
void check_gl_error();

double seconds_on(clockid_t clock);

/// User and system time of this process and of the children that it has waited for.
double cpu_seconds();

double resident_bytes();

/// Returns freed heap to the system, so that what comes next shows in `resident_bytes`.
void release_free_memory();

/// The path of another program of the same build.
std::string beside_this_program(const char* name);

/// A temporary folder that is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string file(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace reel::bench
