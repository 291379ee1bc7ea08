#include "encoder/convert/slice_pool.hpp"

#include <algorithm>
#include <utility>

namespace reel {

SlicePool::~SlicePool() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  has_work_.notify_all();
}

void SlicePool::run(int rows, int threads, const Work& work) {
  if (threads <= 1) return work(0, rows);
  while (std::ssize(threads_) < threads - 1)
    threads_.emplace_back("reel-slice", 0, [this] { run_thread(); });

  std::unique_lock lock(mutex_);
  work_ = &work;
  next_row_ = 0;
  rows_ = rows;
  // More slices than threads, so that a thread which gets no core does not delay the rest.
  slice_rows_ = 2 * (rows / (8 * threads) + 1);
  has_work_.notify_all();
  take_slices(lock);
  all_done_.wait(lock, [&] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void SlicePool::run_thread() {
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    take_slices(lock);
    has_work_.wait(lock, [&] { return stopping_ || next_row_ < rows_; });
  }
}

void SlicePool::take_slices(std::unique_lock<std::mutex>& lock) {
  while (next_row_ < rows_) {
    const int first = next_row_;
    const int end = next_row_ = std::min(rows_, first + slice_rows_);
    ++busy_;
    lock.unlock();
    try {
      (*work_)(first, end);
      lock.lock();
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
    }
    if (--busy_ == 0) all_done_.notify_one();
  }
}

}  // namespace reel
