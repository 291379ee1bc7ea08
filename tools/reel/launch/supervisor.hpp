#pragma once

#include "tools/reel/launch/diagnosis.hpp"
#include "tools/reel/launch/frame_receiver.hpp"
#include "tools/reel/launch/process_tree.hpp"
#include "tools/reel/launch/run_folder.hpp"
#include "tools/reel/launch/signals.hpp"
#include "tools/reel/launch/virtual_display.hpp"

namespace reel::launch {

/// The program could not be started. The status is the one that a shell gives.
struct CannotRun : std::runtime_error {
  static constexpr int not_runnable = 126;
  static constexpr int not_found = 127;
  CannotRun(int exit_status, const std::string& message)
      : runtime_error(message), status(exit_status) {}
  int status;
};

/// The shim beside this `reel`, be it installed or in a build folder. Throws if it is not there.
fs::path find_shim();

/// One run of a program with the shim in it. Make it before any thread.
class Launch {
 public:
  /// Checks the program, but starts nothing yet.
  Launch(std::vector<std::string> command, const ipc::PreloadConfig& config);

  /// A program that still runs is left to run, unless its display goes with this.
  ~Launch();

  Environment& environment() { return spawn_.environment; }
  const fs::path& folder() const { return folder_.path(); }

  /// Makes a private display for the program.
  const VirtualDisplay& open_display(Size size);

  void start();

  /// Waits until there is news of the program or on one of `descriptors`, but no longer than
  /// `timeout`. Gives the signal, if one has asked for an end.
  std::optional<Signals::Interrupt> wait(Time timeout, std::vector<pollfd> descriptors = {});

  FrameReceiver& frames() { return receiver_; }
  const FrameReceiver& frames() const { return receiver_; }
  Program& program() { return *program_; }
  std::string why_no_frames() const;

 private:
  void preload(fs::path library);
  void use_virtual_clock(std::uint64_t seed);

  Signals signals_;
  Spawn spawn_;
  Diagnosis diagnosis_;
  Time next_examination_{};
  RunFolder folder_;
  FrameReceiver receiver_;
  std::optional<VirtualDisplay> display_;
  std::optional<Program> program_;
};

}  // namespace reel::launch
