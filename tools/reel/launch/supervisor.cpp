#include "tools/reel/launch/supervisor.hpp"

#include <sys/personality.h>

#include <csignal>
#include <cstring>

#include "tools/reel/launch/virtual_audio.hpp"
#include "tools/reel/launch/vulkan_layer.hpp"

namespace reel::launch {
namespace {

using namespace std::chrono_literals;

// What else would differ from run to run in common toolkits and runtimes.
constexpr std::pair<const char*, const char*> repeatable_settings[] = {
    {"QT_HASH_SEED", "0"},
    {"QSG_RENDER_LOOP", "basic"},  // The threaded one takes each swap for a sixtieth of a second.
    {"PERL_HASH_SEED", "0"},
};

Spawn checked_spawn(std::vector<std::string> command) {
  const std::string& name = command.front();
  const std::optional<std::filesystem::path> file = find_program(name);
  if (!file) {
    std::error_code ignored;
    const std::string hint = std::filesystem::exists(name, ignored)
                                 ? "; for the one in this folder, write ./" + name
                                 : "";
    throw CannotRun(CannotRun::not_found,
                    fmt::format("cannot run \"{}\": no such program{}", name, hint));
  }
  return {*file, std::move(command)};
}

}  // namespace

std::filesystem::path find_shim() {
  std::filesystem::path shim =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("libreel-shim.so");
  if (!std::filesystem::exists(shim))
    fail(ErrorCode::system, "{} is missing; install Reel again", shim.string());
  return shim;
}

Supervisor::Supervisor(std::vector<std::string> command, const ipc::PreloadConfig& config)
    : spawn_(checked_spawn(std::move(command))),
      diagnosis_(spawn_.file),
      receiver_(folder(), config) {
  if (config.seed) use_virtual_clock(*config.seed);
  // First, since an overlay may go straight to the driver and pass over those after it.
  preload(find_shim());
  use_vulkan_layer(folder(), environment());
  // A program built with AddressSanitizer would else refuse to start behind a preloaded library.
  environment().prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
  environment().set(ipc::folder_variable, folder());
}

void Supervisor::preload(std::filesystem::path library) {
  // LD_PRELOAD has no way to quote these.
  if (library.string().find_first_of(" :$") != std::string::npos) {
    std::filesystem::create_symlink(library, folder() / library.filename());
    library = folder() / library.filename();
  }
  environment().prepend("LD_PRELOAD", library);
}

void Supervisor::use_virtual_clock(std::uint64_t seed) {
  preload(find_shim().replace_filename("libreel-random-device.so"));
  environment().set(ipc::seed_variable, std::to_string(seed));
  hide_sound_servers(environment());
  use_virtual_alsa_device(folder(), environment());
  // The shim turns off Mesa's vsync.
  environment().set("__GL_SYNC_TO_VBLANK", "0");
  for (const auto& [name, value] : repeatable_settings) {
    if (!environment().has(name)) environment().set(name, value);
  }
  // Addresses seed generators and order hash tables. A container may refuse this.
  constexpr unsigned long only_ask = 0xffffffff;
  personality(personality(only_ask) | ADDR_NO_RANDOMIZE);
}

Supervisor::~Supervisor() {
  if (!display_ || !program_) return;
  program_->send(SIGTERM);
  program_->wait_or_kill(true);
}

const VirtualDisplay& Supervisor::open_display(Size size) {
  display_.emplace(size, folder()).direct(environment());
  environment().set(ipc::private_display_variable, display_->name());
  return *display_;
}

void Supervisor::start() {
  // In real time, a private display shows a program that the shim cannot enter.
  const bool needs_shim = !display_ || receiver_.config().seed;
  if (const auto blocker = needs_shim ? preload_blocker_in(spawn_.file) : std::nullopt)
    fail(ErrorCode::system, "cannot record \"{}\": it {}", spawn_.words.front(), *blocker);
  receiver_.compose_with(display_ ? display_->connector() : connect_to_display,
                         display_.has_value());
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

std::string Supervisor::why_no_frames() const {
  const auto& [title, size] = receiver_.shared_state().main_window.last_refusal();
  if (receiver_.shared_state().swaps == 0 && size != Size{}) {
    return fmt::format("no window matches --window; the last to draw was \"{:.255}\", of {}x{}",
                       title.data(), size.width, size.height);
  }
  if (receiver_.shared_state().swaps == 0 && receiver_.config().window.is_set())
    return "no window that matches --window was drawn";
  return receiver_.shared_state().swaps > 0
             ? "the program drew, but none of its frames could be read"
             : diagnosis_.reason(display_.has_value());
}

void Supervisor::wait(Time timeout, std::vector<pollfd> descriptors) {
  const std::size_t signals_index = descriptors.size();
  descriptors.push_back({signals_.descriptor(), POLLIN, 0});
  receiver_.add_descriptors(descriptors);
  const std::int64_t nanoseconds = std::max(timeout, Time{}).count();
  const timespec longest{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  ppoll(descriptors.data(), descriptors.size(), &longest, nullptr);

  if (receiver_.shared_state().swaps == 0 && monotonic_now() >= next_examination_) {
    diagnosis_.examine(program_->processes());
    next_examination_ = monotonic_now() + 200ms;
  }
  if (descriptors[signals_index].revents == 0) return;
  if (const std::optional<Signals::Interrupt> interrupt = signals_.take()) interrupt_ = interrupt;
  program_->reap();
}

bool Supervisor::program_is_over(Time deadline) const {
  return is_between_programs() && (monotonic_now() > deadline || program_->processes().empty());
}

void Supervisor::ask_to_end(int signal) {
  if (interrupt_ && interrupt_->from_terminal) return;
  program_->send(signal);
  sent_sigterm_ = signal == SIGTERM;
}

Ending Supervisor::ending(std::string cause, std::string error) const {
  return {std::move(cause), program_->exit_status(), program_->fatal_signal(), std::move(error)};
}

std::string Supervisor::describe_exit() const {
  const std::optional<int> signal = program_->fatal_signal();
  return signal ? fmt::format("was ended by signal {} ({})", *signal, strsignal(*signal))
                : fmt::format("exited with status {}", *program_->exit_status());
}

std::optional<Error> Supervisor::capture_error() const {
  const ipc::SharedState& shared = receiver_.shared_state();
  if (!shared.failed) return std::nullopt;
  return Error{ErrorCode::gl,
               fmt::format("cannot read the program's frames: {:.511}", shared.failure.data())};
}

}  // namespace reel::launch
