#pragma once

#include <reel/result.hpp>

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "base/clock.hpp"

namespace reel {

/// Names one of the counters in Stats.
using Counter = std::uint64_t Stats::*;

/// What the threads of one recording share: its statistics, the frames in flight, and its failure.
/// No method waits for anything but another short method, and none but `fail` allocates.
class RecordingState {
 public:
  /// In real time no more frames than this are between the host and the encoder.
  static constexpr std::size_t max_in_flight = 12;

  RecordingState() { in_flight_.reserve(4 * max_in_flight); }

  void count(Counter counter, std::int64_t amount = 1);
  void set(Counter counter, std::uint64_t value);
  void add_time(reel_stage_time Stats::*stage, Time time);
  Stats stats() const;

  /// A frame is in flight from `begin_frame` until `end_frame` or `drop`.
  void begin_frame(Tick tick);
  void end_frame(Tick tick);
  void drop(Tick tick, Counter cause);
  void drop_all(Counter cause);
  std::size_t in_flight() const;
  std::optional<Tick> oldest_in_flight() const;

  /// Keeps and logs the first failure.
  void fail(Error error) noexcept;
  void fail_quietly(Error error) noexcept;
  bool failed() const { return failed_; }
  Status status() const;

  /// Runs `work`, and makes anything that it throws the recording's failure.
  template <class Work>
  void catch_failure(Work&& work) noexcept {
    try {
      work();
    } catch (...) {
      fail_with_current_error();
    }
  }

 private:
  void fail_with_current_error() noexcept;

  mutable std::mutex mutex_;
  Stats stats_{};
  std::vector<Tick> in_flight_;
  Error failure_;
  std::atomic<bool> failed_ = false;
};

/// Adds the time that it lives to one stage's statistics.
class StageTimer {
 public:
  StageTimer(RecordingState& recording_state, reel_stage_time Stats::*stage)
      : recording_state_(recording_state), stage_(stage) {}
  ~StageTimer() { recording_state_.add_time(stage_, monotonic_now() - start_); }
  StageTimer(const StageTimer&) = delete;
  StageTimer& operator=(const StageTimer&) = delete;

 private:
  RecordingState& recording_state_;
  reel_stage_time Stats::*stage_;
  Time start_ = monotonic_now();
};

}  // namespace reel
