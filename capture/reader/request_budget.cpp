#include "capture/reader/request_budget.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace reel {

std::int64_t Backlog::add(std::int64_t bytes) {
  const std::int64_t weight = std::max(bytes, least_weight);
  const std::lock_guard lock(mutex_);
  if (!has_room(weight)) {
    fail(ErrorCode::wrong_state,
         "the requests in flight would hold more than {} MiB; wait for one, or call finish",
         Reader::max_bytes_in_flight >> 20);
  }
  weight_ += weight;
  return weight;
}

void Backlog::note_lost_file(const Error& error) noexcept {
  log(LogLevel::error, "a screenshot is lost: {}", error.message);
  const std::lock_guard lock(mutex_);
  if (lost_file_.ok()) attempt([&] { lost_file_ = error; });
}

Status Backlog::take_lost_file() {
  const std::lock_guard lock(mutex_);
  return std::exchange(lost_file_, {});
}

void Backlog::wait_for_room(std::int64_t bytes) {
  std::unique_lock lock(mutex_);
  shrunk_.wait(lock, [&] { return has_room(bytes); });
}

}  // namespace reel
