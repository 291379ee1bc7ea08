#pragma once

#include <reel/frame.hpp>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <vector>

namespace reel {

/// A first-in, first-out ring of fixed capacity, for one thread. It allocates only when made.
template <class T>
class FixedQueue {
 public:
  // Only reserved: touching a large queue's pages would cost the host's thread time.
  explicit FixedQueue(std::size_t capacity) : capacity_(capacity) { items_.reserve(capacity); }

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == capacity_; }
  T& front() { return items_[head_]; }
  T& operator[](std::size_t index) { return items_[(head_ + index) % capacity_]; }

  void push(T&& item) {
    const std::size_t index = (head_ + size_++) % capacity_;
    if (index == items_.size()) return items_.push_back(std::move(item));
    items_[index] = std::move(item);
  }
  T pop() {
    T item = std::move(items_[head_]);
    head_ = (head_ + 1) % capacity_;
    --size_;
    return item;
  }
  T pop_back() { return std::move(items_[(head_ + --size_) % capacity_]); }

 private:
  std::size_t capacity_;
  std::vector<T> items_;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

/// A FixedQueue between threads. Its lock is held only to move an item in or out.
/// Items that have a `bytes` member are bounded by their sum as well.
template <class T>
class BoundedQueue {
 public:
  explicit BoundedQueue(std::size_t capacity, std::size_t max_bytes = SIZE_MAX)
      : items_(capacity), max_bytes_(max_bytes) {}

  /// Waits for room, and until there are fewer than `limit` items. Returns false, and leaves the
  /// item alone, if the queue is closed.
  bool push(T&& item, std::size_t limit = SIZE_MAX) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return closed_ || (!full() && items_.size() < limit); });
    return put(lock, item);
  }

  /// Returns false, and leaves the item alone, if the queue is full or closed.
  bool try_push(T&& item) {
    std::unique_lock lock(mutex_);
    return !full() && put(lock, item);
  }

  /// Waits for an item. Gives none once the queue is closed and empty, after `timeout`, or if
  /// it was woken.
  std::optional<T> pop(std::optional<Time> timeout = {}) {
    std::unique_lock lock(mutex_);
    const auto ready = [&] { return closed_ || woken_ || !items_.empty(); };
    if (timeout) {
      has_item_.wait_for(lock, *timeout, ready);
    } else {
      has_item_.wait(lock, ready);
    }
    woken_ = false;
    if (items_.empty()) return std::nullopt;
    std::optional<T> item = items_.pop();
    bytes_ -= bytes_of(*item);
    // A producer that waits is woken when it can add several items, not for each.
    const bool is_half_empty = 2 * items_.size() <= items_.capacity() && bytes_ <= max_bytes_ / 2;
    lock.unlock();
    if (is_half_empty) has_room_.notify_all();
    return item;
  }

  /// If the queue is empty, sleeps for `time` or until it is closed. Unlike in `pop`, new items do
  /// not end the sleep, so their producer does not pay for waking this thread.
  void let_items_collect(Time time) {
    std::unique_lock lock(mutex_);
    if (items_.empty()) has_room_.wait_for(lock, time, [&] { return closed_; });
  }

  /// Ends the present wait in `pop`, or else the next one.
  void wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    has_item_.notify_one();
  }

  /// Refuses further items. Those already in can still be popped.
  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    has_item_.notify_all();
    has_room_.notify_all();
  }

  /// Whether the queue is closed and empty.
  bool drained() const {
    const std::lock_guard lock(mutex_);
    return closed_ && items_.empty();
  }

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return items_.size();
  }

 private:
  static std::size_t bytes_of(const T& item) {
    if constexpr (requires { item.bytes; }) return item.bytes;
    return 0;
  }
  bool full() const { return items_.full() || bytes_ >= max_bytes_; }

  bool put(std::unique_lock<std::mutex>& lock, T& item) {
    if (closed_) return false;
    bytes_ += bytes_of(item);
    items_.push(std::move(item));
    lock.unlock();
    has_item_.notify_one();
    return true;
  }

  mutable std::mutex mutex_;
  std::condition_variable has_item_;
  std::condition_variable has_room_;
  FixedQueue<T> items_;
  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  bool closed_ = false;
  bool woken_ = false;
};

}  // namespace reel
