#include "tools/reel/cli/render/script_player.hpp"

namespace reel::cli {

Performer::Performer(const ShootingPlan& plan, launch::XConnection display)
    : plan_(plan), hands_(std::move(display)) {
  for (const script::Cue& cue : plan.cues) {
    const auto* change = std::get_if<script::Change>(&cue.event);
    if (change == nullptr || change->control.kind != script::Control::Kind::key) continue;
    if (!hands_.provide(change->control.code)) {
      launch::give_up("line {} of the script has one character too many that a US keyboard lacks",
                      cue.line);
    }
  }
  hands_.flush();
  find_next_input();
}

void Performer::find_next_input() {
  while (next_cue_ < plan_.cues.size() && !plan_.cues[next_cue_].is_input()) ++next_cue_;
}

std::optional<std::int64_t> Performer::next_tick() const {
  if (next_cue_ == plan_.cues.size()) return std::nullopt;
  return plan_.ticks_in(plan_.cues[next_cue_].frame);
}

void Performer::perform_until(std::int64_t tick, Size window) {
  const auto is_due = [&] { return next_tick().value_or(INT64_MAX) <= tick; };
  if (is_due()) hands_.turn_to_window(window);
  for (; is_due(); ++next_cue_, find_next_input()) {
    const script::Cue& cue = plan_.cues[next_cue_];
    if (const auto* motion = std::get_if<script::Motion>(&cue.event)) {
      const auto [x, y] = motion->to;
      motion->relative ? hands_.move_by(x, y) : hands_.move_to(x, y);
    } else {
      const auto [control, down] = std::get<script::Change>(cue.event);
      control.kind == script::Control::Kind::key ? hands_.set_key(control.code, down)
                                                 : hands_.set_button(control.code, down);
    }
  }
  hands_.flush();
}

}  // namespace reel::cli
