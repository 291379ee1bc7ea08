#pragma once

#include "capture/reader/readback_submitter.hpp"
#include "capture/reader/reader_threads.hpp"

namespace reel {

/// A readback ring, and the job that each of its slots is for.
class ReadLane final : ReadbackRing::Client {
 public:
  /// Small readbacks are emptied on the spot, which costs less than waking a thread.
  ReadLane(GlContext& context, ReadWorkers& workers, bool is_large)
      : workers_(workers), is_large_(is_large), ring_(context, Reader::max_readbacks, *this) {}

  ReadbackRing& ring() { return ring_; }
  void assign(const Fetcher::Submitted& submitted, std::shared_ptr<ReadJob> job);

 private:
  struct Assignment {
    std::shared_ptr<ReadJob> job;
    RawLayout layout;
  };

  void on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) override;
  void on_confirmed(int slot) override;
  void on_lost(int slot, ReadbackRing::Loss loss, bool was_ready) override;

  ReadWorkers& workers_;
  bool is_large_;
  std::array<Assignment, Reader::max_readbacks> slots_;
  ReadbackRing ring_;
};

}  // namespace reel
