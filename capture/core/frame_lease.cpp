#include "capture/core/frame_lease.hpp"

namespace reel {

FrameLease LeaseTracker::lend(int slot) {
  lent_ |= std::uint64_t{1} << slot;
  return {this, slot};
}

void LeaseTracker::wait_for(int slot) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return !is_lent(slot); });
}

void LeaseTracker::wait_for_all() {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return lent_ == 0; });
}

void LeaseTracker::take_back(int slot) {
  // Notifying under the lock lets a waiter destroy the lender as soon as it wakes.
  const std::lock_guard lock(mutex_);
  lent_ &= ~(std::uint64_t{1} << slot);
  returned_.notify_all();
}

}  // namespace reel
