#pragma once

#include <algorithm>

#include "tools/reel/cli/run_request.hpp"
#include "tools/reel/script/schedule.hpp"

namespace reel::cli {

/// A request's --input and --skip, worked out in frames of the run. Such a frame is in the video
/// unless it is skipped or hidden. A `wait-for` is planned to take all of its timeout, until
/// `end_wait` brings the later events forward.
class ScriptPlan {
 public:
  /// Reads the script, if there is one. Throws on a step that cannot work.
  explicit ScriptPlan(const RunRequest& request);

  bool is_shown(std::int64_t frame) const { return stretch_at(frame).is_shown; }
  int speed_at(std::int64_t frame) const { return stretch_at(frame).speed; }

  /// How many frames of the video show this one of the run. It is one at the normal speed.
  int copies_of(std::int64_t frame) const;

  /// The first event of this kind, or null.
  template <class Action>
  const script::TimedEvent* first() const {
    const auto event = std::ranges::find_if(
        events, [](const auto& one) { return std::holds_alternative<Action>(one.action); });
    return event != events.end() ? &*event : nullptr;
  }

  /// The first `wait-for` that has not ended, or null. Nothing after it may be played yet.
  const script::TimedEvent* next_wait() const {
    return next_wait_ < events.size() ? &events[next_wait_] : nullptr;
  }

  /// That wait has seen its picture in this frame.
  void end_wait(std::int64_t frame);

  /// Throws, naming the step's line.
  [[noreturn]] void refuse_step(const script::TimedEvent& event, std::string_view why) const;

  /// How long the video is if it ends with the script. Throws if it would be empty.
  std::int64_t video_frames() const;

  /// How long the run is for a video of this length. Throws if the script shows too little.
  std::int64_t run_needed_for(std::int64_t video_frames) const;

  /// Throws unless a run of this length reaches every screenshot, comparison and wait. What follows
  /// a wait is known only once the run `is_over`.
  void check_pictures_come_before(std::int64_t end, bool is_over = false) const;

  /// Whether the script may have made the program exit, as by choosing Quit. The run has had
  /// `played` of its `end` frames, and the input up to frame `input_sent`.
  bool may_have_ended_program(std::int64_t played, std::int64_t end, std::int64_t input_sent) const;

  std::vector<script::TimedEvent> events;
  std::int64_t frames = 0;  // How long the script lasts.
  std::vector<std::string> screenshots;

 private:
  /// Frames of the run that are alike in how they are shown. The next stretch ends it.
  struct Stretch {
    std::int64_t video_frames_before(std::int64_t frame) const;

    std::int64_t first = 0;
    std::int64_t first_of_video = 0;
    bool is_shown = true;
    int speed = script::normal_speed;
  };

  void check_pictures(const Settings& settings);
  void check_markers() const;
  void find_end();
  void find_next_wait();
  void find_stretches();
  const Stretch& stretch_at(std::int64_t frame) const;

  std::string file_;
  FrameRate rate_;
  std::int64_t skipped_;
  std::int64_t steps_end_ = 0;
  std::vector<Stretch> stretches_;  // In order, from frame 0.
  std::size_t next_wait_ = 0;       // Among the events.
};

}  // namespace reel::cli
