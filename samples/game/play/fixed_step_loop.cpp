#include "play/fixed_step_loop.hpp"

#include <algorithm>

namespace game {

FixedStepLoop::FixedStepLoop(std::uint64_t seed) : before_(new_game(seed)), after_(before_) {}

std::vector<Event> FixedStepLoop::advance_to(double seconds, const Player& player) {
  seconds_ = std::max(seconds_, seconds);
  std::vector<Event> events;
  while (after_.time <= seconds_) {
    before_ = after_;
    for (const Event& event : step(after_, player(before_))) events.push_back(event);
  }
  return events;
}

State FixedStepLoop::now() const {
  return interpolate(before_, after_, float((seconds_ - before_.time) * steps_per_second));
}

}  // namespace game
