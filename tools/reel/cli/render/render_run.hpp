#pragma once

#include "tools/reel/cli/render/render_writer.hpp"
#include "tools/reel/cli/render/script_player.hpp"
#include "tools/reel/launch/supervisor.hpp"

namespace reel::cli {

/// One run of `reel render`, in one loop on one thread.
class Shoot {
 public:
  /// Refuses all that it can before the program starts.
  Shoot(const RenderRequest& request, const ShootingPlan& plan);

  /// Gives the exit status.
  int run();

 private:
  enum class Cause { length, program, signal, no_frames, failure };

  std::optional<Performer> set_stage();
  void step();
  void take_frames(std::vector<launch::FramePointer> frames);
  void release(const launch::ReceivedNote& hold);
  void set_next_hold();
  std::optional<Cause> cause_to_end();
  bool program_is_over();
  bool is_long_after_last_frame(std::int64_t tick) const;
  bool is_complete() const;
  std::string why_too_short(Cause cause);
  bool script_has_ended_program() const;
  void finish(Cause cause);
  void remark() const;
  ipc::VirtualClockState& pace() { return launch_.frames().pace(); }

  const RenderRequest& request_;
  const ShootingPlan& plan_;
  const Time patience_;
  launch::Launch launch_;
  std::optional<launch::NoteReceiver> notes_;
  std::optional<Performer> performer_;
  Mixer mixer_;
  Film film_;
  std::optional<launch::Signals::Interrupt> interrupt_;
  Time last_news_{};
  std::int64_t held_tick_ = 0;
  bool is_stalled_ = false;
  bool opened_sound_ = false;
  std::string error_;
};

}  // namespace reel::cli
