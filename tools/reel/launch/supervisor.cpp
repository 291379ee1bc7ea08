#include "tools/reel/launch/supervisor.hpp"

#include <sys/personality.h>

#include <csignal>

namespace reel::launch {
namespace {

Spawn checked_spawn(std::vector<std::string> command) {
  const std::string& name = command.front();
  const std::optional<fs::path> file = find_program(name);
  if (!file) {
    std::error_code ignored;
    const std::string hint =
        fs::exists(name, ignored) ? "; for the one in this folder, write ./" + name : "";
    throw CannotRun(CannotRun::not_found,
                    fmt::format("cannot run \"{}\": no such program{}", name, hint));
  }
  if (const std::optional<std::string> obstacle = obstacle_in(*file)) {
    give_up("cannot record \"{}\": it {}", name, *obstacle);
  }
  return {*file, std::move(command)};
}

}  // namespace

fs::path find_shim() {
  const fs::path bin = fs::read_symlink("/proc/self/exe").parent_path();
  const char* name = "reel/libreel-shim.so";
  const fs::path installed = (bin / REEL_BIN_TO_LIB / name).lexically_normal();
  for (const fs::path& shim : {installed, bin.parent_path() / "lib" / name}) {
    if (fs::exists(shim)) return shim;
  }
  give_up("{} is missing; install Reel again", installed.string());
}

Launch::Launch(std::vector<std::string> command, const ipc::PreloadConfig& config)
    : spawn_(checked_spawn(std::move(command))),
      diagnosis_(spawn_.file),
      receiver_(folder(), config) {
  if (config.seed) use_virtual_clock(*config.seed);
  // First, since an overlay may go straight to the driver and pass over those after it.
  preload(find_shim());
  // A program built with AddressSanitizer would else refuse to start behind a preloaded library.
  environment().prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  environment().set(ipc::folder_variable, folder());
}

void Launch::preload(fs::path library) {
  // LD_PRELOAD has no way to quote these.
  if (library.string().find_first_of(" :$") != std::string::npos) {
    fs::create_symlink(library, folder() / library.filename());
    library = folder() / library.filename();
  }
  environment().prepend("LD_PRELOAD", library);
}

void Launch::use_virtual_clock(std::uint64_t seed) {
  preload(find_shim().replace_filename("libreel-random-device.so"));
  environment().set(ipc::seed_variable, std::to_string(seed));
  // The shim takes the sound, so no device has to be there. It also turns off Mesa's vsync.
  environment().set("SDL_AUDIODRIVER", "dummy");
  environment().set("ALSOFT_DRIVERS", "null");
  environment().set("__GL_SYNC_TO_VBLANK", "0");
  // Addresses seed generators and order hash tables. A container may refuse this.
  constexpr unsigned long only_ask = 0xffffffff;
  personality(personality(only_ask) | ADDR_NO_RANDOMIZE);
}

Launch::~Launch() {
  if (!display_ || !program_) return;
  program_->send(SIGTERM);
  program_->see_out(true);
}

const VirtualDisplay& Launch::open_display(Size size) {
  display_.emplace(size, folder()).direct(environment());
  environment().set(ipc::private_display_variable, display_->name());
  return *display_;
}

void Launch::start() {
  try {
    program_.emplace(spawn_);
  } catch (const std::system_error& error) {
    // The file itself is there.
    const bool lacks_interpreter = error.code() == std::errc::no_such_file_or_directory;
    const bool is_text = error.code() == std::errc::executable_format_error;
    throw CannotRun(
        CannotRun::not_runnable,
        fmt::format("{}{}", error.what(),
                    lacks_interpreter ? "; its interpreter is missing, or its #! line ends in CRLF"
                    : is_text         ? "; a script needs a #! line"
                                      : ""));
  }
}

std::string Launch::why_no_frames() const {
  return receiver_.shared_state().swaps > 0
             ? "the program drew, but none of its frames could be read"
             : diagnosis_.reason();
}

std::optional<Signals::Interrupt> Launch::wait(Time timeout, std::vector<pollfd> descriptors) {
  const std::size_t signals_index = descriptors.size();
  descriptors.push_back({signals_.descriptor(), POLLIN, 0});
  receiver_.add_descriptors(descriptors);
  const std::int64_t nanoseconds = std::max(timeout, Time{}).count();
  const timespec longest{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  ppoll(descriptors.data(), descriptors.size(), &longest, nullptr);

  if (receiver_.shared_state().swaps == 0 && steady_now() >= next_examination_) {
    diagnosis_.examine(program_->processes());
    next_examination_ = steady_now() + 200ms;
  }
  if (descriptors[signals_index].revents == 0) return std::nullopt;
  const std::optional<Signals::Interrupt> interrupt = signals_.take();
  program_->reap();
  return interrupt;
}

}  // namespace reel::launch
