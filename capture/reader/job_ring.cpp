#include "capture/reader/job_ring.hpp"

namespace reel {

static_assert(Reader::max_readbacks <= LeaseTracker::max_slots);

void JobRing::assign(const ReadbackSubmitter::Submitted& submitted, std::shared_ptr<ReadJob> job) {
  job->is_large = is_large_;
  slots_[submitted.slot] = {std::move(job), submitted.layout};
}

void JobRing::on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) {
  auto& [job, layout] = slots_[slot];
  MappedJob mapped{job, {layout, pixels}, std::move(lease), provisional};
  if (!provisional) std::exchange(job, nullptr)->needs_gl = false;
  if (is_large_) return threads_.unpack_later(std::move(mapped));
  threads_.unpack_now(std::move(mapped));
}

void JobRing::on_confirmed(int slot) {
  slots_[slot].job->needs_gl = false;
  threads_.complete(std::move(slots_[slot].job));
}

void JobRing::on_lost(int slot, ReadbackRing::Loss loss, bool /*was_ready*/) {
  using enum ReadbackRing::Loss;
  const char* const reason =
      loss == map_failed     ? "glMapBufferRange failed for the readback's pixel buffer"
      : loss == unmap_failed ? "glUnmapBuffer says that the readback's pixels were corrupted"
                             : "the GL context went away or failed before the readback finished";
  std::exchange(slots_[slot].job, nullptr)->abort({ErrorCode::gl, reason});
}

}  // namespace reel
