#pragma once

#include <reel/reader.hpp>

#include <condition_variable>
#include <mutex>

namespace reel {

/// Counts a reader's unfinished requests by the memory that they hold. Thread: any.
class Backlog {
 public:
  static constexpr std::int64_t least_weight = std::int64_t{1} << 20;
  static constexpr std::size_t max_requests = Reader::max_bytes_in_flight / least_weight;

  /// Returns the weight to give back to `remove`. Throws if that would pass the limit.
  std::int64_t add(std::int64_t bytes);

  /// Runs `announce` in the same step, so that who sees a result finds its room free, and who
  /// finds the backlog empty sees every result.
  template <class Announce>
  void remove(std::int64_t weight, Announce&& announce) {
    const std::lock_guard lock(mutex_);
    announce();
    weight_ -= weight;
    shrunk_.notify_all();
  }

  /// For a failure that the host may have no handle to hear of.
  void note_lost_file(const Error& error) noexcept;

  /// Gives, and forgets, the first of those.
  Status take_lost_file();

  /// Waits until `bytes` more would fit, or no request is left.
  void wait_for_room(std::int64_t bytes);

 private:
  bool has_room(std::int64_t bytes) const {
    return weight_ == 0 || weight_ + bytes <= Reader::max_bytes_in_flight;
  }

  std::mutex mutex_;
  std::condition_variable shrunk_;
  std::int64_t weight_ = 0;
  Status lost_file_;
};

}  // namespace reel
