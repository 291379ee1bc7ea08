#pragma once

#include "tools/reel/cli/render/render_plan.hpp"
#include "tools/reel/launch/input_injector.hpp"

namespace reel::cli {

/// Gives the program the script's input, while its clock is held.
class ScriptPlayer {
 public:
  /// Before the program starts. Throws if the script needs more keys than the display has.
  ScriptPlayer(const RenderPlan& plan, launch::XConnection display);

  /// The tick at which the program must next be held.
  std::optional<std::int64_t> next_tick() const;

  /// On return the program has, ready to be read, all the input up to this tick.
  void play_until(std::int64_t tick, Size window);

 private:
  void find_next_input();

  const RenderPlan& plan_;
  launch::InputInjector injector_;
  std::size_t next_event_ = 0;
};

}  // namespace reel::cli
