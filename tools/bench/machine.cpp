#include "tools/bench/machine.hpp"

extern "C" {
#include <libavutil/avutil.h>
#include <libavutil/cpu.h>
}
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "tools/headless/headless_context.hpp"
#include "tools/reel/ipc/descriptor.hpp"

namespace reel::bench {
namespace {

// The value of the first "key: value" line of a file in /proc that has this key.
std::string proc_value(const char* path, std::string_view key, const char* otherwise) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(line.find(':') + 2);
  }
  return otherwise;
}

std::string renderer_name() { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

// Mesa can be told to give any renderer name, but its EGL device still says what it is.
bool is_software_device() {
  const auto query_display = reinterpret_cast<PFNEGLQUERYDISPLAYATTRIBEXTPROC>(
      eglGetProcAddress("eglQueryDisplayAttribEXT"));
  const auto query_device = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(
      eglGetProcAddress("eglQueryDeviceStringEXT"));
  EGLAttrib device = 0;
  if (!query_display || !query_device ||
      !query_display(eglGetCurrentDisplay(), EGL_DEVICE_EXT, &device)) {
    return false;
  }
  const char* extensions = query_device(reinterpret_cast<EGLDeviceEXT>(device), EGL_EXTENSIONS);
  return extensions && std::strstr(extensions, "EGL_MESA_device_software");
}

}  // namespace

Machine describe_machine() {
  return {.cpu = proc_value("/proc/cpuinfo", "model name", "unknown"),
          .cores = av_cpu_count(),
          .renderer = renderer_name(),
          .ffmpeg = av_version_info()};
}

bool has_hardware_renderer() {
  if (is_software_device()) return false;
  const std::array software{"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
  return std::ranges::none_of(
      software, [](const char* name) { return renderer_name().find(name) != std::string::npos; });
}

bool has_gl_extension(std::string_view name) {
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) {
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) return true;
  }
  return false;
}

void check_gl_error() {
  const GLenum error = glGetError();
  if (error != GL_NO_ERROR) throw std::runtime_error(fmt::format("GL error {:#06x}", error));
}

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double cpu_seconds() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return seconds_on(CLOCK_PROCESS_CPUTIME_ID) +
         static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
         static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
}

double resident_bytes() { return std::stod(proc_value("/proc/self/status", "VmRSS", "0")) * 1024; }

void release_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::string beside_this_program(const char* name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() / "reel-bench-XXXXXX") {
  ipc::checked(mkdtemp(path_.data()) != nullptr ? 0 : -1, "cannot make " + path_);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace reel::bench
