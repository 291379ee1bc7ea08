#include "capture/core/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"

namespace reel {

Timeline::Listener::Listener(const Timeline& timeline, std::function<void()> wake)
    : timeline_(timeline), wake_(std::move(wake)) {
  const std::lock_guard lock(timeline_.listeners_mutex_);
  timeline_.listeners_.push_back(this);
}

Timeline::Listener::~Listener() {
  const std::lock_guard lock(timeline_.listeners_mutex_);
  std::erase(timeline_.listeners_, this);
}

Timeline::Timeline(Clock clock, FrameRate rate, bool offline, TickRange range)
    : clock_(std::move(clock)), rate_(rate), offline_(offline), range_(range) {}

// At a moment on the clock since it last began to run, or with none now.
Time Timeline::at(std::optional<Time> moment) const {
  const std::int64_t state = state_.load();
  if ((state & 1) == 0) return Time(state >> 1);
  return (moment ? *moment : clock_()) - Time(state >> 1);
}

Time Timeline::cut(Time uncut) const {
  if (range_.end) uncut = std::min(uncut, time_of(*range_.end, rate_));
  return std::max(uncut - time_of(range_.first, rate_), Time{});
}

std::optional<Tick> Timeline::due_tick(std::optional<Time> host_time) {
  if (has_started() && host_time.has_value() != has_host_time_) {
    refuse("some frames have a time and some do not; give one for every frame or for none");
  }
  std::optional<Tick> uncut = next_uncut_tick();
  if (waits_for_frame_) {
    // Time starts, and starts again after a pause, with a frame that is exactly on the grid.
    uncut = std::max(*uncut, first_tick_from(uncut_now(), rate_));
    pacer_.resume_at(*uncut);
    has_host_time_ = host_time.has_value();
    last_host_time_ = host_time.value_or(Time{});
    time_by_host_ = time_of(*uncut, rate_);
  } else if (host_time || !offline_) {
    uncut = pacer_.offer(host_time ? since_first_frame(*host_time) : at(drawn_at_));
  }
  return uncut ? std::optional(*uncut - range_.first) : std::nullopt;
}

bool Timeline::may_show_next_frame(bool has_host_time) const {
  const Tick next = next_uncut_tick() - range_.first;
  return (next >= 0 || has_host_time) && !is_past_the_end(next);
}

Time Timeline::since_first_frame(Time host_time) {
  // A time in the wrong unit would otherwise fill the disk with repeats.
  constexpr double longest_step = 3600;
  const double step = seconds_in(host_time) - seconds_in(last_host_time_);
  if (host_time < last_host_time_ || step > longest_step) {
    waits_for_frame_ = true;  // The next frame follows on, whatever its time.
    refuse("the frame's time is {:+g} s from the last one's; it must be from 0 to {} s later", step,
           longest_step);
  }
  return time_by_host_ += host_time - std::exchange(last_host_time_, host_time);
}

std::optional<Tick> Timeline::next_tick_by(std::optional<Time> moment) const {
  const Tick next = next_uncut_tick();
  if (moment && std::llround(ticks_in(at(moment), rate_)) < next) return std::nullopt;
  return next;
}

void Timeline::advance_to(Tick tick) {
  const Tick uncut = range_.first + tick;
  const bool follows_clock = !offline_ && !has_host_time_;
  const bool starts = std::exchange(waits_for_frame_, false);
  if (starts || !follows_clock) stand_at(std::max(uncut_now(), time_of(uncut, rate_)));
  if (starts && follows_clock)
    state_ = (drawn_at_.value_or(clock_()) - uncut_now()).count() * 2 + 1;
  next_uncut_tick_ = uncut + 1;
  pacer_.take(uncut);
  set_recording(true);
  if (starts) wake_listeners();
}

void Timeline::backdate(std::optional<Time> moment) {
  drawn_at_ = moment;
  if (moment) frames_come_late_ = true;
}

void Timeline::set_paused(bool paused, std::optional<Time> since) {
  if (paused_.exchange(paused) == paused) return;
  set_recording(offline_ && !paused);
  if (paused) {
    const Time latest = uncut_now();
    const Time earliest = std::min(latest, time_of(std::max<Tick>(pacer_.last_taken(), 0), rate_));
    stand_at(since ? std::clamp(at(since), earliest, latest) : latest);
    waits_for_frame_ = true;
  }
  if (paused || offline_) wake_listeners();  // In real time, the next frame ends a pause.
}

Tick Timeline::stop() {
  stand_at(uncut_now());
  const auto passed = static_cast<Tick>(std::floor(ticks_in(uncut_now(), rate_)));
  const Tick end = std::max(next_uncut_tick(), passed);
  return std::max<Tick>(std::min(end, range_.end.value_or(end)) - range_.first, 0);
}

std::optional<int> Timeline::segment() const {
  const int edges = segment_edges_;
  return (edges & 1) != 0 ? std::optional(edges) : std::nullopt;
}

void Timeline::wake_listeners() const {
  const std::lock_guard lock(listeners_mutex_);
  for (const Listener* listener : listeners_) listener->wake_();
}

void Timeline::await_frames_until(Time time) {
  if (time <= awaited_.load()) return;
  awaited_ = time;
  wake_listeners();
}

bool Timeline::enlarge_to(Size frame) {
  if (!may_enlarge_) return false;
  request_unfitted_frames();
  const std::lock_guard lock(events_mutex_);
  enlarged_size_ = frame;
  return true;
}

std::optional<Size> Timeline::enlarged_size() const {
  const std::lock_guard lock(events_mutex_);
  return enlarged_size_;
}

void check_marker(std::string_view title, std::size_t earlier) {
  constexpr std::size_t max_markers = 100'000;
  constexpr std::size_t max_title = 1000;
  if (title.size() > max_title) refuse("a marker's title may have at most {} bytes", max_title);
  if (earlier == max_markers) refuse("a recording may have at most {} markers", max_markers);
}

void Timeline::mark(std::string title) {
  if (!may_show_next_frame(false)) return;
  const std::lock_guard lock(events_mutex_);
  check_marker(title, markers_.size());
  markers_.push_back({upcoming(), std::move(title)});
}

std::vector<Marker> Timeline::markers_in(Time start, Time end) const {
  constexpr std::chrono::milliseconds shortest_chapter{1};
  std::vector<Marker> found;
  const std::lock_guard lock(events_mutex_);
  for (const Marker& marker : markers_) {
    if (!reaches(marker.time, start) || reaches(marker.time, end)) continue;
    if (found.empty() || marker.time - found.back().time >= shortest_chapter) {
      found.push_back(marker);
    } else if (found.back().title.size() < 1000) {
      found.back().title += ", " + marker.title;
    }
  }
  return found;
}

Time Timeline::request_keyframe_at(Time time) {
  const std::lock_guard lock(events_mutex_);
  if (std::ranges::count(keyframe_requests_, time) == 0)
    *std::ranges::min_element(keyframe_requests_) = time;
  return time;
}

std::optional<Time> Timeline::keyframe_wanted_after(Time time) const {
  std::optional<Time> first;
  const std::lock_guard lock(events_mutex_);
  for (const Time wanted : keyframe_requests_) {
    if (!reaches(time, wanted)) first = std::min(first.value_or(wanted), wanted);
  }
  return first;
}

}  // namespace reel
