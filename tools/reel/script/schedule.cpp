#include "tools/reel/script/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/reel/script/line_reader.hpp"

namespace reel::script {
namespace {

// At the script's end, these would add a frame only to show it otherwise.
template <class Event>
constexpr bool needs_frame = !std::is_same_v<Event, Show> && !std::is_same_v<Event, ShowKeys> &&
                             !std::is_same_v<Event, Caption> && !std::is_same_v<Event, Zoom> &&
                             !std::is_same_v<Event, Speed>;

/// Goes through the steps as time passes. Places are in frames, with their fractions.
class Scheduler {
 public:
  Scheduler(double rate, bool shows_keys) : rate_(rate), shows_keys_(shows_keys) {}

  void play(const Step& step) {
    line_ = step.line;
    std::visit([&](const auto& action) { schedule_action(action); }, step.action);
  }

  Schedule finish() && {
    std::ranges::stable_sort(schedule_.events, {}, &TimedEvent::frame);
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
  double press_length() const { return std::max(1.0, length_of({std::chrono::milliseconds(50)})); }

  void pass(double frames) {
    place_ += frames;
    if (place_ > length_of({max_duration}))
      reject("by here the script lasts over {} hours", max_duration.count());
  }

  template <class Event>
  void add(Event action, std::int64_t at) {
    if (schedule_.events.size() == max_events)
      reject("by here the script has over {} events", max_events);
    schedule_.events.push_back({at, line_, std::move(action)});
    latest_event_ = std::max(latest_event_, at);
    if (needs_frame<Event>) schedule_.frames = std::max(schedule_.frames, at + 1);
  }

  Span in_frames(Span span) const {
    return {.frames = std::llround(std::ceil(length_of(span) - rounding_slack))};
  }

  std::int64_t input_frame() const { return std::max<std::int64_t>(1, frame()); }

  void change(std::vector<Control> controls, bool down, Change::Kind kind = Change::Kind::key) {
    if (!down) std::ranges::reverse(controls);
    std::int64_t at = input_frame();
    for (const Control control : controls) at = std::max(at, last_change_[control] + 1);
    for (const Control control : controls) {
      add(Change{control, down, kind}, at);
      note_change(control, at);
    }
  }

  void note_change(Control control, std::int64_t at) {
    last_change_[control] = at;
    latest_change_ = std::max(latest_change_, at);
  }

  void tap(const std::vector<Control>& controls, Change::Kind kind) {
    change(controls, true, kind);
    pass(press_length());
    change(controls, false, kind);
    pass(press_length());
  }

  void schedule_action(const Wait& wait) {
    const double frames = length_of(wait.span) - (wait.since_start ? place_ : 0);
    if (frames < -rounding_slack)
      reject("that time has passed: the steps before it take {:.3f} s", place_ / rate_);
    pass(frames);
  }

  void schedule_action(const Press& press) {
    if (press.place) {
      schedule_action(Move{*press.place});
      pass(press_length());
    }
    const Change::Kind kind = unless_hidden(Change::Kind::key);
    if (press.length) {
      change(press.controls, true, kind);
      pass(length_of(*press.length));
      return change(press.controls, false, kind);
    }
    for (int i = 0; i < press.times; ++i) tap(press.controls, kind);
  }

  void schedule_action(const Hold& hold) { change(hold.controls, hold.down); }

  Change::Kind unless_hidden(Change::Kind kind) const {
    return is_hidden_ || !shows_keys_ ? Change::Kind::hidden : kind;
  }
  Change::Kind kind_of_text() const { return unless_hidden(Change::Kind::text); }

  void schedule_action(const Type& type) {
    if (type.span) return type_within(type.keys, length_of(*type.span));
    for (const Control key : type.keys) tap({key}, kind_of_text());
  }

  // Quick typing puts several changes into one frame. Each key is up before the next goes down.
  void type_within(const std::vector<Control>& keys, double frames) {
    const double each = frames / static_cast<double>(keys.size());
    const double held = std::min(each, std::clamp(each / 2, 1.0, press_length()));
    std::int64_t earliest = std::max<std::int64_t>(1, latest_change_);
    for (const Control key : keys) earliest = std::max(earliest, last_change_[key] + 1);
    for (const Control key : keys) {
      add(Change{key, true, kind_of_text()}, std::max(earliest, frame()));
      pass(held);
      note_change(key, std::max(earliest, frame()));
      add(Change{key, false, kind_of_text()}, last_change_[key]);
      pass(each - held);
    }
  }

  // With no place to start from, the pointer jumps.
  void schedule_action(const Move& move) {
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

  void schedule_action(const Drag& drag) {
    schedule_action(Move{drag.from});
    pass(press_length());
    change({drag.button}, true);
    pass(press_length());
    schedule_action(Move{drag.to, false, drag.span});
    pass(press_length());
    change({drag.button}, false);
    pass(press_length());
  }

  void schedule_action(const Scroll& scroll) {
    for (int i = 0; i < scroll.notches; ++i) {
      for (const bool down : {true, false}) add(Change{scroll.wheel, down}, input_frame());
      pass(scroll.span ? length_of(*scroll.span) / scroll.notches : press_length());
    }
  }

  void schedule_action(const Show& show) {
    is_hidden_ = !show.shown;
    add(show, frame());
  }

  void schedule_action(const ShowKeys& keys) {
    shows_keys_ = keys.shown;
    add(keys, frame());
  }

  void schedule_action(Caption caption) {
    if (caption.length) caption.length = in_frames(*caption.length);
    add(std::move(caption), frame());
  }

  void schedule_action(const Zoom& zoom) { add(Zoom{zoom.to, in_frames(zoom.span)}, frame()); }

  // Input may have been put off by a frame, and must not be left until after the wait.
  void schedule_action(const WaitFor& wait) {
    if (++picture_waits_ > max_picture_waits)
      reject("a script has at most {} wait-for steps", max_picture_waits);
    if (length_of(wait.still) > length_of(wait.timeout))
      reject("the timeout is shorter than the time to be still; give a longer timeout");
    const std::int64_t at = std::max(frame(), latest_event_);
    add(WaitFor{wait.picture, in_frames(wait.still), in_frames(wait.timeout)}, at);
    place_ = static_cast<double>(at);
    pass(1);
  }

  template <class VideoAction>
  void schedule_action(const VideoAction& action) {
    add(action, frame());
  }

  double rate_;
  bool shows_keys_;
  double place_ = 0;
  int line_ = 0;
  std::int64_t latest_event_ = 0;
  std::int64_t latest_change_ = 0;
  int picture_waits_ = 0;
  bool is_hidden_ = false;
  std::optional<Point> pointer_;
  std::map<Control, std::int64_t> last_change_;
  Schedule schedule_;
};

}  // namespace

std::variant<Schedule, ScriptError> schedule(const Script& script, double frames_per_second,
                                             bool shows_keys) {
  Scheduler scheduler(frames_per_second, shows_keys);
  for (const Step& step : script) {
    try {
      scheduler.play(step);
    } catch (const ScriptError& error) {
      return ScriptError{step.line, error.message};
    }
  }
  return std::move(scheduler).finish();
}

}  // namespace reel::script
