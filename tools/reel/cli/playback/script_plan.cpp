#include "tools/reel/cli/playback/script_plan.hpp"

#include <algorithm>
#include <fstream>
#include <set>

#include "base/file.hpp"
#include "capture/core/timeline.hpp"
#include "capture/image/image_comparer.hpp"

namespace reel::cli {
namespace {

using script::TimedEvent;

// It may be a pipe, so one byte past the limit is what shows that it is too long.
std::string read_script_file(const std::string& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(script::max_script_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad())
    refuse("cannot read \"{}\": {}", file, std::generic_category().message(errno));
  text.resize(stream.gcount());
  return text;
}

script::Schedule read_script(const RunRequest& request) {
  const std::string& file = request.script_file;
  const auto line_in_file = [&](int line) {
    if (!request.demo) return line;
    const std::vector<int>& lines = request.demo->step_lines;
    return lines[std::min<std::size_t>(line, lines.size()) - 1];
  };
  const auto value_of = [&](auto result) {
    const auto* error = std::get_if<script::ScriptError>(&result);
    if (error == nullptr) return std::get<0>(std::move(result));
    if (error->line == 0) refuse("{}: {}", file, error->message);
    refuse("{}, line {}: {}", file, line_in_file(error->line), error->message);
  };
  const script::Script steps =
      value_of(script::parse(request.demo ? request.demo->steps : read_script_file(file)));
  script::Schedule schedule =
      value_of(script::schedule(steps, request.settings.fps.per_second(), request.show_keys));
  for (TimedEvent& event : schedule.events) event.line = line_in_file(event.line);
  return schedule;
}

std::int64_t timeout_of(const TimedEvent& event) {
  const auto* wait = std::get_if<script::WaitFor>(&event.action);
  return wait != nullptr ? wait->timeout.frames : 0;
}

}  // namespace

ScriptPlan::ScriptPlan(const RunRequest& request)
    : file_(request.script_file),
      rate_(request.settings.fps.value()),
      skipped_(frames_in(request.skip, rate_)) {
  script::Schedule schedule = file_.empty() ? script::Schedule{} : read_script(request);
  events = std::move(schedule.events);
  std::int64_t timeouts = 0;
  for (TimedEvent& event : events) {
    event.frame += timeouts;
    timeouts += timeout_of(event);
  }
  steps_end_ = schedule.frames + timeouts;
  find_end();
  find_next_wait();
  find_stretches();
  check_pictures(request.settings);
  check_markers();
}

void ScriptPlan::refuse_step(const TimedEvent& event, std::string_view why) const {
  refuse("{}, line {}: {}", file_, event.line, why);
}

void ScriptPlan::check_pictures(const Settings& settings) {
  std::set<std::string> written;
  const auto check_reference = [&](std::string& path, bool is_awaited) {
    path = with_home(path);
    if (extension_of(path) != "png") refuse("\"{}\" must be a .png, which keeps every pixel", path);
    std::error_code ignored;
    if (!written.contains(path) && !std::filesystem::is_regular_file(path, ignored))
      refuse("there is no picture \"{}\"; make it with a screenshot step", path);
    if (is_awaited && !written.contains(path)) load_reference(path, std::nullopt);
    if (is_awaited && written.contains(path) && (settings.shard || settings.frame_range))
      refuse("a part of a video cannot wait for the script's own screenshot; make it beforehand");
  };
  for (TimedEvent& event : events) {
    try {
      if (auto* screenshot = std::get_if<script::Screenshot>(&event.action)) {
        screenshot->path = with_home(screenshot->path);
        check_picture_name(screenshot->path);
        // Another shard may have written it.
        check_writable(screenshot->path, settings.overwrite || settings.shard);
        if (!written.insert(screenshot->path).second)
          refuse("an earlier screenshot is \"{}\" too", screenshot->path);
      }
      if (auto* compare = std::get_if<script::Compare>(&event.action))
        check_reference(compare->reference, false);
      auto* wait = std::get_if<script::WaitFor>(&event.action);
      if (wait != nullptr && !wait->picture.reference.empty())
        check_reference(wait->picture.reference, true);
    } catch (const std::runtime_error& failure) {
      refuse_step(event, failure.what());
    }
  }
  screenshots.assign(written.begin(), written.end());
}

// The recorder would refuse one only when its turn came.
void ScriptPlan::check_markers() const {
  std::size_t count = 0;
  for (const TimedEvent& event : events) {
    const auto* marker = std::get_if<script::Marker>(&event.action);
    if (marker == nullptr) continue;
    const Status fits = attempt([&] { check_marker(marker->title, count++); });
    if (!fits) refuse_step(event, fits.error().message);
  }
}

// A caption and a zoom go on beside the later steps, waits too, until the next replaces them.
void ScriptPlan::find_end() {
  std::int64_t caption_end = 0;
  std::int64_t zoom_end = 0;
  for (const TimedEvent& event : events) {
    if (const auto* caption = std::get_if<script::Caption>(&event.action))
      caption_end = event.frame + caption->length.value_or(script::Span{}).frames;
    if (const auto* zoom = std::get_if<script::Zoom>(&event.action))
      zoom_end = event.frame + zoom->span.frames;
  }
  frames = std::max({steps_end_, caption_end, zoom_end});
}

void ScriptPlan::find_next_wait() {
  while (next_wait() != nullptr && !std::holds_alternative<script::WaitFor>(next_wait()->action))
    ++next_wait_;
}

void ScriptPlan::end_wait(std::int64_t frame) {
  const std::int64_t saved = next_wait()->frame + timeout_of(*next_wait()) - frame;
  for (TimedEvent& event : std::span(events).subspan(++next_wait_)) event.frame -= saved;
  steps_end_ -= saved;
  find_end();
  find_next_wait();
  find_stretches();
}

void ScriptPlan::find_stretches() {
  stretches_ = {{.is_shown = false}, {.first = skipped_}};
  for (const TimedEvent& event : events) {
    const auto* show = std::get_if<script::Show>(&event.action);
    const auto* speed = std::get_if<script::Speed>(&event.action);
    if (show == nullptr && speed == nullptr) continue;
    const Stretch last = stretches_.back();
    const std::int64_t first = std::max(event.frame, skipped_);
    stretches_.push_back({first, last.video_frames_before(first),
                          show != nullptr ? show->shown : last.is_shown,
                          speed != nullptr ? speed->thousandths : last.speed});
  }
}

std::int64_t ScriptPlan::Stretch::video_frames_before(std::int64_t frame) const {
  const std::int64_t shown = is_shown ? frame - first : 0;
  return first_of_video + (shown * script::normal_speed + speed - 1) / speed;
}

const ScriptPlan::Stretch& ScriptPlan::stretch_at(std::int64_t frame) const {
  return *std::prev(std::ranges::upper_bound(stretches_, frame, {}, &Stretch::first));
}

int ScriptPlan::copies_of(std::int64_t frame) const {
  const Stretch& stretch = stretch_at(frame);
  return static_cast<int>(stretch.video_frames_before(frame + 1) -
                          stretch.video_frames_before(frame));
}

std::int64_t ScriptPlan::video_frames() const {
  const std::int64_t count = stretch_at(frames).video_frames_before(frames);
  if (count == 0) refuse("the script shows no frame; make it longer, or give -t");
  return count;
}

std::int64_t ScriptPlan::run_needed_for(std::int64_t video_frames) const {
  const std::int64_t last = video_frames - 1;
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches_, last, {}, &Stretch::first_of_video));
  if (!stretch.is_shown) {
    refuse("the script ends hidden, so the video would lack {} frames; add a show step",
           video_frames - stretch.first_of_video);
  }
  return stretch.first + (last - stretch.first_of_video) * stretch.speed / script::normal_speed + 1;
}

void ScriptPlan::check_pictures_come_before(std::int64_t end, bool is_over) const {
  for (const TimedEvent& event : events) {
    const bool is_wait = &event == next_wait();
    if (is_wait ? is_over || event.frame >= end : event.takes_picture() && event.frame >= end)
      refuse_step(event,
                  "the video ends before this step; make it longer, or leave out its length");
    if (is_wait) return;
  }
}

bool ScriptPlan::may_have_ended_program(std::int64_t played, std::int64_t end,
                                        std::int64_t input_sent) const {
  const auto is_left_undone = [&](const TimedEvent& event) {
    const auto* change = std::get_if<script::Change>(&event.action);
    return event.takes_picture() ? event.frame >= played
                                 : change != nullptr && change->down && event.frame > input_sent;
  };
  constexpr double seconds_to_spare = 2;
  return next_wait() == nullptr &&
         static_cast<double>(end - played) <= seconds_to_spare * rate_.per_second() &&
         std::ranges::any_of(events, &TimedEvent::is_change) &&
         std::ranges::none_of(events, is_left_undone);
}

}  // namespace reel::cli
