#include "capture/core/timeline_events.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace reel {

TimelineEvents::Listener::Listener(const TimelineEvents& events, std::function<void()> wake)
    : events_(events), wake_(std::move(wake)) {
  const std::lock_guard lock(events_.listeners_mutex_);
  events_.listeners_.push_back(this);
}

TimelineEvents::Listener::~Listener() {
  const std::lock_guard lock(events_.listeners_mutex_);
  std::erase(events_.listeners_, this);
}

void TimelineEvents::wake_listeners() const {
  const std::lock_guard lock(listeners_mutex_);
  for (const Listener* listener : listeners_) listener->wake_();
}

void TimelineEvents::await_frames_until(Time time) {
  if (time <= awaited_.load()) return;
  awaited_ = time;
  wake_listeners();
}

void TimelineEvents::announce_start() {
  const std::pair now(timeline.stretch(), timeline.running());
  if (std::exchange(announced_, now) != now) wake_listeners();
}

void TimelineEvents::mark(std::string title) {
  constexpr std::size_t max_markers = 100'000;
  constexpr std::size_t max_title = 1000;
  if (title.size() > max_title) refuse("a marker's title may have at most {} bytes", max_title);
  const std::lock_guard lock(mutex_);
  if (markers_.size() == max_markers)
    refuse("a recording may have at most {} markers", max_markers);
  markers_.push_back({timeline.upcoming(), std::move(title)});
}

std::vector<Marker> TimelineEvents::markers_in(Time start, Time end) const {
  constexpr std::chrono::milliseconds shortest_chapter{1};
  std::vector<Marker> found;
  const std::lock_guard lock(mutex_);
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

Time TimelineEvents::request_keyframe() {
  const Time time = timeline.upcoming();
  const std::lock_guard lock(mutex_);
  keyframe_requests_[request_count_++ % keyframe_requests_.size()] = time;
  return time;
}

std::optional<Time> TimelineEvents::keyframe_wanted_after(Time time) const {
  std::optional<Time> first;
  const std::lock_guard lock(mutex_);
  for (const Time wanted : keyframe_requests_) {
    if (!reaches(time, wanted)) first = std::min(first.value_or(wanted), wanted);
  }
  return first;
}

}  // namespace reel
