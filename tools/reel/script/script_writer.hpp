#pragma once

#include <set>

#include "tools/reel/script/script.hpp"

namespace reel::script {

/// Turns what a person does into the lines of a script. Each function gives the text to append,
/// which may be none. Times are since the first frame.
class ScriptWriter {
 public:
  using Time = std::chrono::nanoseconds;

  std::string change(Time time, Control control, bool down);
  std::string move(Time time, Point to);

  /// Releases all that is held.
  std::string finish(Time time);

 private:
  std::string wait_until(Time time);

  std::chrono::milliseconds written_{};
  std::set<Control> held_;
  std::optional<Point> pointer_;
};

}  // namespace reel::script
