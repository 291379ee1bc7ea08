#pragma once

#include <reel/reader.hpp>

#include <condition_variable>
#include <mutex>

namespace reel {

/// Limits the memory that a reader's unfinished requests hold. Thread: any.
class RequestBudget {
 public:
  static constexpr std::int64_t min_request_bytes = std::int64_t{1} << 20;
  static constexpr std::size_t max_requests = Reader::max_bytes_in_flight / min_request_bytes;

  /// Returns the number of bytes to pass to `release`. Throws if that would pass the limit.
  std::int64_t reserve(std::int64_t bytes);

  /// Runs `publish` in the same step, so that a caller who sees a result finds its memory released,
  /// and one who finds the budget unused sees every result.
  template <class Publish>
  void release(std::int64_t reserved_bytes, Publish&& publish) {
    const std::lock_guard lock(mutex_);
    publish();
    reserved_bytes_ -= reserved_bytes;
    released_.notify_all();
  }

  /// Keeps the failure of a screenshot to a file, since the host may have dropped its handle.
  void record_file_error(const Error& error) noexcept;

  /// Returns the first such failure, and clears it.
  Status take_file_error();

  /// Waits until `bytes` more would fit, or no request is left.
  void wait_until_fits(std::int64_t bytes);

 private:
  bool fits(std::int64_t bytes) const {
    return reserved_bytes_ == 0 || reserved_bytes_ + bytes <= Reader::max_bytes_in_flight;
  }

  std::mutex mutex_;
  std::condition_variable released_;
  std::int64_t reserved_bytes_ = 0;
  Status file_error_;
};

}  // namespace reel
