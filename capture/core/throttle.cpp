#include "capture/core/throttle.hpp"

#include <array>
#include <cmath>

#include "capture/core/recording_state.hpp"

namespace reel {
namespace {

constexpr std::array strides{1, 2, 2, 3, 4, 6, 10, 15, 30, 60};
constexpr std::size_t calm_backlog = RecordingState::max_in_flight / 2;
constexpr std::size_t nearly_full = RecordingState::max_in_flight - 2;
constexpr int most_calm_windows = 64;
constexpr int probe_windows = 20;

}  // namespace

Throttle::Throttle(FrameRate rate)
    : window_(std::max<Tick>(1, std::llround(rate.per_second() / 2))), window_end_(window_) {}

int Throttle::stride() const { return strides[level_]; }

bool Throttle::offer(Tick tick, std::size_t backlog) {
  // A trial ends before the queue is full, so that it costs no burst of drops.
  if (probe_windows_left_ > 0 && (dropped_ || backlog >= nearly_full)) {
    calm_windows_needed_ = std::min(2 * calm_windows_needed_, most_calm_windows);
    step_down();
  }
  peak_backlog_ = std::max(peak_backlog_, backlog);
  if (tick >= window_end_) {
    end_window();
    window_end_ = tick + window_ + stride() - 1;
  }
  if (level_ > 0 && tick - last_passed_ < stride()) return false;
  last_passed_ = tick;
  return true;
}

void Throttle::end_window() {
  bad_windows_ = dropped_ ? bad_windows_ + 1 : 0;
  calm_windows_ = !dropped_ && peak_backlog_ <= calm_backlog ? calm_windows_ + 1 : 0;
  if (probe_windows_left_ > 0 && --probe_windows_left_ == 0)
    calm_windows_needed_ = least_calm_windows;
  // One bad window at the full rate is a hiccup.
  if (bad_windows_ >= (level_ == 0 ? 2 : 1)) {
    step_down();
  } else if (level_ > 0 && calm_windows_ >= calm_windows_needed_) {
    if (probe_windows_left_ > 0) calm_windows_needed_ = least_calm_windows;
    --level_;
    calm_windows_ = 0;
    probe_windows_left_ = probe_windows;
  }
  dropped_ = false;
  peak_backlog_ = 0;
}

void Throttle::step_down() {
  level_ = std::min<int>(level_ + 1, strides.size() - 1);
  dropped_ = false;
  bad_windows_ = calm_windows_ = probe_windows_left_ = 0;
}

}  // namespace reel
