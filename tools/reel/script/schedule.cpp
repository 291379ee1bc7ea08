#include "tools/reel/script/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/reel/script/line_reader.hpp"

namespace reel::script {
namespace {

/// Goes through the steps as time passes. Places are in frames, with their fractions.
class Player {
 public:
  explicit Player(double rate) : rate_(rate) {}

  void play(const Step& step) {
    line_ = step.line;
    std::visit([&](const auto& action) { perform(action); }, step.action);
  }

  Schedule finish() && {
    std::ranges::stable_sort(schedule_.cues, {}, &Cue::frame);
    schedule_.frames = std::max(schedule_.frames, frame());
    return std::move(schedule_);
  }

 private:
  static constexpr double rounding_slack = 1e-4;

  std::int64_t frame() const { return std::llround(std::ceil(place_ - rounding_slack)); }

  double length_of(Span span) const {
    return std::chrono::duration<double>(span.time).count() * rate_ +
           static_cast<double>(span.frames);
  }

  // For how long a key stays down, and then up.
  double beat() const { return std::max(1.0, length_of({std::chrono::milliseconds(50)})); }

  void pass(double frames) {
    place_ += frames;
    if (place_ > length_of({longest_run}))
      reject("by here the script lasts over {} hours", longest_run.count());
  }

  template <class Event>
  void add(Event event, std::int64_t at) {
    if (schedule_.cues.size() == most_cues)
      reject("by here the script has over {} events", most_cues);
    const Cue& cue = schedule_.cues.emplace_back(Cue{at, line_, std::move(event)});
    if (!std::holds_alternative<Show>(cue.event))
      schedule_.frames = std::max(schedule_.frames, at + 1);
  }

  std::int64_t input_frame() const { return std::max<std::int64_t>(1, frame()); }

  void change(std::vector<Control> controls, bool down) {
    if (!down) std::ranges::reverse(controls);
    std::int64_t at = input_frame();
    for (const Control control : controls) at = std::max(at, last_change_[control] + 1);
    for (const Control control : controls) {
      add(Change{control, down}, at);
      last_change_[control] = at;
    }
  }

  void tap(const std::vector<Control>& controls) {
    change(controls, true);
    pass(beat());
    change(controls, false);
    pass(beat());
  }

  void perform(const Wait& wait) {
    const double frames = length_of(wait.span) - (wait.since_start ? place_ : 0);
    if (frames < -rounding_slack)
      reject("that time has passed: the steps before it take {:.3f} s", place_ / rate_);
    pass(frames);
  }

  void perform(const Press& press) {
    if (press.place) {
      perform(Move{*press.place});
      pass(beat());
    }
    if (press.length) {
      change(press.controls, true);
      pass(length_of(*press.length));
      return change(press.controls, false);
    }
    for (int i = 0; i < press.times; ++i) tap(press.controls);
  }

  void perform(const Hold& hold) { change(hold.controls, hold.down); }

  void perform(const Type& type) {
    for (const Control key : type.keys) tap({key});
  }

  // With no place to start from, the pointer jumps.
  void perform(const Move& move) {
    const Point from = move.relative ? Point{} : pointer_.value_or(move.to);
    const std::int64_t first = frame();
    pass(length_of(move.span));
    const std::int64_t steps = frame() - first;
    Point last = from;
    for (std::int64_t step = 0; step <= steps; ++step) {
      const double share = steps > 0 ? static_cast<double>(step) / static_cast<double>(steps) : 1;
      const auto between = [&](int start, int end) {
        return start + static_cast<int>(std::lround(share * (end - start)));
      };
      const Point next{between(from.x, move.to.x), between(from.y, move.to.y)};
      const Point offset{next.x - last.x, next.y - last.y};
      if (next != last || (step == 0 && !move.relative)) {
        add(Motion{move.relative ? offset : next, move.relative},
            std::max<std::int64_t>(1, first + step));
      }
      last = next;
      if (last == move.to) break;
    }
    pointer_ = move.relative ? std::nullopt : std::optional(move.to);
  }

  void perform(const Drag& drag) {
    perform(Move{drag.from});
    pass(beat());
    change({drag.button}, true);
    pass(beat());
    perform(Move{drag.to, false, drag.span});
    pass(beat());
    change({drag.button}, false);
    pass(beat());
  }

  void perform(const Scroll& scroll) {
    for (int i = 0; i < scroll.notches; ++i) {
      for (const bool down : {true, false}) add(Change{scroll.wheel, down}, input_frame());
      pass(scroll.span ? length_of(*scroll.span) / scroll.notches : beat());
    }
  }

  template <class ForTheVideo>
  void perform(const ForTheVideo& event) {
    add(event, frame());
  }

  double rate_;
  double place_ = 0;
  int line_ = 0;
  std::optional<Point> pointer_;
  std::map<Control, std::int64_t> last_change_;
  Schedule schedule_;
};

}  // namespace

std::variant<Schedule, Mistake> schedule(const Script& script, double frames_per_second) {
  Player player(frames_per_second);
  for (const Step& step : script) {
    try {
      player.play(step);
    } catch (const Mistake& mistake) {
      return Mistake{step.line, mistake.message};
    }
  }
  return std::move(player).finish();
}

}  // namespace reel::script
