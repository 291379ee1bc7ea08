#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <reel/reel.hpp>

#include "tools/reel/cli/subcommand.hpp"
#include "tools/reel/launch/supervisor.hpp"
#include "tools/reel/launch/pulse_connection.hpp"

namespace reel::cli {
namespace {

using launch::give_up;

/// Prints what `probe` returns, or else what it throws and the remedy.
bool examine(std::string_view subject, std::string_view remedy,
             const std::function<std::string()>& probe) {
  bool works = true;
  std::string finding;
  try {
    finding = probe();
  } catch (const std::exception& failure) {
    works = false;
    finding = remedy.empty() ? failure.what() : fmt::format("{}; {}", failure.what(), remedy);
  }
  fmt::print("{:<4}{:<12}{}\n", works ? "ok" : "no", subject, finding);
  std::fflush(stdout);
  return works;
}

// A broken driver can crash or hang, and that is a finding too.
bool examine_apart(std::string_view subject, std::string_view remedy,
                   const std::function<std::string()>& probe) {
  constexpr unsigned patience_seconds = 30;
  const pid_t child = ipc::checked(fork(), "cannot start a probe");
  if (child == 0) {
    alarm(patience_seconds);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);  // Encoders talk a lot.
    _exit(examine(subject, remedy, probe) ? 0 : 1);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status)) return WEXITSTATUS(status) == 0;
  return examine(subject, remedy, []() -> std::string { give_up("the driver crashed or hung"); });
}

// By dlopen, since `reel` itself must start on a machine with no GL.
std::string probe_gl() {
  void* library = dlopen("libEGL.so.1", RTLD_LAZY);
  if (library == nullptr) give_up("libEGL.so.1 is missing");
  const auto load = reinterpret_cast<void* (*)(const char*)>(dlsym(library, "eglGetProcAddress"));
  const auto call = [&]<class Result, class... Arguments>(Result, const char* name,
                                                          Arguments... arguments) {
    const auto function = reinterpret_cast<Result (*)(Arguments...)>(load(name));
    return function != nullptr ? function(arguments...) : Result();
  };
  constexpr unsigned surfaceless_platform = 0x31DD;
  constexpr unsigned opengl_api = 0x30A2;
  constexpr unsigned renderer = 0x1F01;
  constexpr unsigned version = 0x1F02;
  void* const none = nullptr;
  for (void* display : {call(none, "eglGetDisplay", none),
                        call(none, "eglGetPlatformDisplayEXT", surfaceless_platform, none, none)}) {
    if (!call(0U, "eglInitialize", display, none, none) || !call(0U, "eglBindAPI", opengl_api))
      continue;
    void* context = call(none, "eglCreateContext", display, none, none, none);
    if (context == nullptr || !call(0U, "eglMakeCurrent", display, none, none, context)) continue;
    return fmt::format("{} on {}", call("", "glGetString", version),
                       call("", "glGetString", renderer));
  }
  give_up("EGL gives no OpenGL context");
}

std::string probe_display() {
  for (const char* name : {"WAYLAND_DISPLAY", "DISPLAY"}) {
    const char* value = std::getenv(name);
    if (value != nullptr && value[0] != 0) return fmt::format("{} is {}", name, value);
  }
  give_up("neither DISPLAY nor WAYLAND_DISPLAY is set");
}

std::string probe_encoder(const std::string& codec, const std::filesystem::path& folder) {
  constexpr int side = 256;  // Hardware encoders refuse less.
  const std::vector<std::uint32_t> pixels(std::size_t{side} * side);
  const std::filesystem::path path = folder / "probe.mkv";
  try {
    Recorder recorder = Recorder::start(path, {.codec = codec, .overwrite = true}).value();
    recorder.submit({.pixels = pixels.data(), .width = side, .height = side}).value();
    recorder.stop().value();
    return recorder.encoder_name();
  } catch (const Failure& failure) {
    const std::string_view message = failure.what();
    const std::string about_the_file = fmt::format("cannot write \"{}\": ", path.string());
    give_up("{}", message.substr(message.starts_with(about_the_file) ? about_the_file.size() : 0));
  }
}

int doctor(const Arguments& /*arguments*/) {
  set_log_handler(LogLevel::off);
  const launch::RunFolder folder;
  const bool has_shim = examine("shim", "", [] { return launch::find_shim().string(); });
  examine_apart("OpenGL", "install libegl1, libegl-mesa0 and libgl1-mesa-dri, or your GPU's driver",
                probe_gl);
  examine("display", "use --headless", probe_display);
  examine("headless", "", [&] {
    const launch::VirtualDisplay display({64, 64}, folder.path());
    return "Xvfb starts";
  });
  examine("sound", "install and start pipewire-pulse or pulseaudio", [] {
    const launch::SoundServer server;
    return "the sound server answers";
  });

  const auto examine_encoder = [&](const char* codec, const char* remedy) {
    return examine_apart(codec, remedy, [&] { return probe_encoder(codec, folder.path()); });
  };
  bool has_encoder = false;
  for (const char* family : {"h264", "hevc", "vp9", "av1", "prores", "ffv1"}) {
    has_encoder |= examine_encoder(family, "install a fuller build of FFmpeg");
  }
  examine_encoder("h264_nvenc", "it needs an NVIDIA GPU and libnvidia-encode1");
  examine_encoder("h264_vaapi", "it needs an AMD or Intel GPU and va-driver-all");
  return has_shim && has_encoder ? 0 : 1;
}

}  // namespace

Subcommand doctor_subcommand() {
  return {.name = "doctor",
          .summary = "Say what works on this machine, and what to install",
          .details =
              "Package names are Debian's. The exit status is 1 if the shim or every encoder is "
              "missing.",
          .run = doctor};
}

}  // namespace reel::cli
