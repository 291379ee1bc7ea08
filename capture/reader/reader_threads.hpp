#pragma once

#include <deque>

#include "base/background_thread.hpp"
#include "base/bounded_queue.hpp"
#include "capture/core/frame_lease.hpp"
#include "capture/reader/read_job.hpp"

namespace reel {

/// A job whose pixels are in a mapped buffer.
struct MappedJob {
  std::shared_ptr<ReadJob> job;
  RawPixels pixels;
  FrameLease lease;
  bool provisional = false;  // `complete` has to wait for the unmap.
};

/// A reader's threads: one copies pixels out of GL buffers, so that no buffer waits for an encode,
/// and the others encode images. The reader's limits keep the queues from filling, so only the
/// destructor blocks. It finishes all queued work.
class ReaderThreads {
 public:
  ReaderThreads();

  void unpack_now(MappedJob mapped);
  void unpack_later(MappedJob mapped) { copier_.queue.push(std::move(mapped)); }
  void complete(std::shared_ptr<ReadJob> job);

 private:
  template <class Item>
  struct QueueThread {
    template <class Work>
    QueueThread(const char* name, int niceness, Work work)
        : thread(name, niceness, [this, work] {
            while (std::optional<Item> item = queue.pop()) work(std::move(*item));
          }) {}
    ~QueueThread() { queue.close(); }

    BoundedQueue<Item> queue{RequestBudget::max_requests};
    BackgroundThread thread;
  };

  void copy_and_unpack(MappedJob mapped);

  std::vector<std::uint8_t> copy_;
  std::deque<QueueThread<std::shared_ptr<ReadJob>>> encoders_;
  QueueThread<MappedJob> copier_;  // Stops first, since it feeds the encoders.
};

}  // namespace reel
