#include "tools/reel/script/script_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace reel::script {

std::string ScriptWriter::wait_until(Time time) {
  const auto gap = std::chrono::round<std::chrono::milliseconds>(time) - written_;
  if (gap.count() <= 0) return "";
  written_ += gap;
  return fmt::format("wait {}ms\n", gap.count());
}

std::string ScriptWriter::change(Time time, Control control, bool down) {
  if (control.is_wheel()) {
    if (!down) return "";
    return fmt::format("{}scroll {} in 0s\n", wait_until(time),
                       wheel_directions[control.code - first_wheel_button]);
  }
  const std::string name = name_of(control);
  if (control_named(name) != control) return "";
  if (down ? !held_.insert(control).second : held_.erase(control) == 0) return "";
  return fmt::format("{}{} {}\n", wait_until(time), down ? "hold" : "release", name);
}

std::string ScriptWriter::move(Time time, Point to) {
  to = {std::clamp(to.x, 0, max_coordinate), std::clamp(to.y, 0, max_coordinate)};
  if (std::exchange(pointer_, to) == to) return "";
  return fmt::format("{}move {} {}\n", wait_until(time), to.x, to.y);
}

std::string ScriptWriter::finish(Time time) {
  std::string text = wait_until(time);
  while (!held_.empty()) text += change(time, *held_.begin(), false);
  return text;
}

}  // namespace reel::script
