#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "base/background_thread.hpp"

namespace reel {

/// Shares the rows of a picture between the caller and threads that start when first needed.
class SlicePool {
 public:
  using Work = std::function<void(int first_row, int end_row)>;

  SlicePool() = default;
  ~SlicePool();

  /// Returns once `work` has covered all rows, in slices that start on even rows.
  void run(int rows, int threads, const Work& work);

 private:
  void run_thread();
  void take_slices(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable all_done_;
  const Work* work_ = nullptr;
  int next_row_ = 0;
  int rows_ = 0;
  int slice_rows_ = 0;
  int busy_ = 0;
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::vector<BackgroundThread> threads_;
};

}  // namespace reel
