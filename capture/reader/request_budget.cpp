#include "capture/reader/request_budget.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/log.hpp"

namespace reel {

std::int64_t RequestBudget::reserve(std::int64_t bytes) {
  const std::int64_t reserved_bytes = std::max(bytes, min_request_bytes);
  const std::lock_guard lock(mutex_);
  if (!fits(reserved_bytes)) {
    fail(ErrorCode::wrong_state,
         "the requests in flight would hold more than {} MiB; wait for one, or call finish",
         Reader::max_bytes_in_flight >> 20);
  }
  reserved_bytes_ += reserved_bytes;
  return reserved_bytes;
}

void RequestBudget::record_file_error(const Error& error) noexcept {
  log(LogLevel::error, "a screenshot is lost: {}", error.message);
  const std::lock_guard lock(mutex_);
  if (file_error_.ok()) attempt([&] { file_error_ = error; });
}

Status RequestBudget::take_file_error() {
  const std::lock_guard lock(mutex_);
  return std::exchange(file_error_, {});
}

void RequestBudget::wait_until_fits(std::int64_t bytes) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return fits(bytes); });
}

}  // namespace reel
