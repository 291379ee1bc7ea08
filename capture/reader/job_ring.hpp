#pragma once

#include "capture/reader/readback_submitter.hpp"
#include "capture/reader/reader_threads.hpp"

namespace reel {

/// A readback ring, and the job that each of its slots is for.
class JobRing final : ReadbackRing::Client {
 public:
  /// Small readbacks are unpacked on the calling thread, which costs less than waking a thread.
  JobRing(GlContext& context, ReaderThreads& threads, bool is_large)
      : threads_(threads), is_large_(is_large), ring_(context, Reader::max_readbacks, *this) {}

  ReadbackRing& ring() { return ring_; }
  void assign(const ReadbackSubmitter::Submitted& submitted, std::shared_ptr<ReadJob> job);

 private:
  struct Assignment {
    std::shared_ptr<ReadJob> job;
    RawLayout layout;
  };

  void on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) override;
  void on_confirmed(int slot) override;
  void on_lost(int slot, ReadbackRing::Loss loss, bool was_ready) override;

  ReaderThreads& threads_;
  bool is_large_;
  std::array<Assignment, Reader::max_readbacks> slots_;
  ReadbackRing ring_;
};

}  // namespace reel
