#include "capture/reader/job_ring.hpp"

namespace reel {

static_assert(Reader::max_readbacks <= LeaseTracker::max_slots);

void ReadLane::assign(const Fetcher::Submitted& submitted, std::shared_ptr<ReadJob> job) {
  job->is_large = is_large_;
  slots_[submitted.slot] = {std::move(job), submitted.layout};
}

void ReadLane::on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) {
  auto& [job, layout] = slots_[slot];
  MappedJob mapped{job, {layout, pixels}, std::move(lease), provisional};
  if (!provisional) std::exchange(job, nullptr)->needs_gl = false;
  if (is_large_) return workers_.take_later(std::move(mapped));
  workers_.take_now(std::move(mapped));
}

void ReadLane::on_confirmed(int slot) {
  slots_[slot].job->needs_gl = false;
  workers_.complete(std::move(slots_[slot].job));
}

void ReadLane::on_lost(int slot, ReadbackRing::Loss loss, bool /*was_ready*/) {
  using enum ReadbackRing::Loss;
  const char* const reason =
      loss == map_failed     ? "glMapBufferRange failed for the readback's pixel buffer"
      : loss == unmap_failed ? "glUnmapBuffer says that the readback's pixels were corrupted"
                             : "the GL context went away or failed before the readback finished";
  std::exchange(slots_[slot].job, nullptr)->abort({ErrorCode::gl, reason});
}

}  // namespace reel
