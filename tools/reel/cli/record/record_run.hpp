#pragma once

#include "tools/reel/cli/record/input_saver.hpp"
#include "tools/reel/cli/record/remote_control.hpp"
#include "tools/reel/cli/record/status_line.hpp"
#include "tools/reel/launch/supervisor.hpp"
#include "tools/reel/launch/audio_capture.hpp"

namespace reel::cli {

/// One run of `reel record`, in one loop on one thread.
class Session {
 public:
  /// Refuses all that it can before the program starts.
  explicit Session(const RecordRequest& request);

  /// Gives the exit status.
  int run();

 private:
  enum class Cause { program, time_limit, control, signal, no_frames, failure };

  void listen_to_sound();
  void step();
  std::optional<Cause> cause_to_end();
  bool program_is_over();
  bool has_failed() const;
  void finish(Cause cause);
  void let_program_play();
  void ask_program_to_end(Cause cause);
  Ending ending_for(Cause cause);

  const RecordRequest& request_;
  launch::Launch launch_;
  StatusLine status_line_;
  Take take_;
  RemoteControl control_;
  std::optional<launch::SoundCapture> sound_;
  std::optional<InputSaver> input_;
  std::optional<launch::Signals::Interrupt> interrupt_;
  Time started_at_{};
  std::optional<Time> first_swap_at_;
  std::optional<Time> idle_since_;
  bool warned_of_no_frames_ = false;
  std::string error_;
};

}  // namespace reel::cli
