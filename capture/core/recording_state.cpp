#include "capture/core/recording_state.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace reel {

void RecordingState::count(Counter counter, std::int64_t amount) {
  const std::lock_guard lock(mutex_);
  stats_.*counter += amount;
}

void RecordingState::set(Counter counter, std::uint64_t value) {
  const std::lock_guard lock(mutex_);
  stats_.*counter = value;
}

void RecordingState::add_time(reel_stage_time Stats::*stage, Time time) {
  const std::lock_guard lock(mutex_);
  reel_stage_time& total = stats_.*stage;
  ++total.count;
  total.total_ns += time.count();
  total.longest_ns = std::max<std::uint64_t>(total.longest_ns, time.count());
}

Stats RecordingState::stats() const {
  const std::lock_guard lock(mutex_);
  Stats stats = stats_;
  stats.dropped = stats.dropped_gpu_busy + stats.dropped_converter_busy +
                  stats.dropped_encoder_busy + stats.dropped_unreadable + stats.dropped_late +
                  stats.dropped_abandoned;
  return stats;
}

void RecordingState::begin_frame(Tick tick) {
  const std::lock_guard lock(mutex_);
  in_flight_.push_back(tick);
}

void RecordingState::end_frame(Tick tick) {
  const std::lock_guard lock(mutex_);
  std::erase(in_flight_, tick);
}

void RecordingState::drop(Tick tick, Counter cause) {
  const std::lock_guard lock(mutex_);
  stats_.*cause += std::erase(in_flight_, tick);
}

void RecordingState::drop_all(Counter cause) {
  const std::lock_guard lock(mutex_);
  stats_.*cause += in_flight_.size();
  in_flight_.clear();
}

std::size_t RecordingState::in_flight() const {
  const std::lock_guard lock(mutex_);
  return in_flight_.size();
}

std::optional<Tick> RecordingState::oldest_in_flight() const {
  const std::lock_guard lock(mutex_);
  if (in_flight_.empty()) return std::nullopt;
  return in_flight_.front();
}

void RecordingState::fail(Error error) noexcept {
  if (!failed_) log(LogLevel::error, "{}", error.message);
  fail_quietly(std::move(error));
}

void RecordingState::fail_quietly(Error error) noexcept {
  const std::lock_guard lock(mutex_);
  if (failed_) return;
  failure_ = std::move(error);
  failed_ = true;
}

void RecordingState::fail_with_current_error() noexcept { fail(current_error()); }

Status RecordingState::status() const {
  // The failure is written once, before the flag, so it needs no lock.
  if (failed_) return failure_;
  return {};
}

}  // namespace reel
