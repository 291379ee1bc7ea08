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

/// A reader's threads. One empties GL buffers, so that these never wait for the encoders.
/// The reader's limits keep the queues from filling, so only the destructor waits: for all work.
class ReadWorkers {
 public:
  ReadWorkers();

  void take_now(MappedJob mapped);
  void take_later(MappedJob mapped) { copier_.queue.push(std::move(mapped)); }
  void complete(std::shared_ptr<ReadJob> job);

 private:
  template <class Item>
  struct Station {
    template <class Work>
    Station(const char* name, int niceness, Work work)
        : worker(name, niceness, [this, work] {
            while (std::optional<Item> item = queue.pop()) work(std::move(*item));
          }) {}
    ~Station() { queue.close(); }

    BoundedQueue<Item> queue{Backlog::max_requests};
    BackgroundThread worker;
  };

  void copy_and_take(MappedJob mapped);

  std::vector<std::uint8_t> copy_;
  std::deque<Station<std::shared_ptr<ReadJob>>> encoders_;
  Station<MappedJob> copier_;  // Stops first, since it feeds the encoders.
};

}  // namespace reel
