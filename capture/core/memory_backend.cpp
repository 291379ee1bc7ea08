#include "capture/core/memory_backend.hpp"

namespace reel {

// Where the caller may wait, waiting for the conversion takes no longer than a copy would.
int MemoryBackend::free_slot() const {
  if (feed_.timeline().is_offline() || feed_.timeline().is_backdated()) return in_place;
  for (int slot = 0; slot < copy_count; ++slot) {
    if (!leases_.is_lent(slot)) return slot;
  }
  return -1;
}

Counter MemoryBackend::lack_of_room() const {
  return free_slot() < 0 ? &Stats::dropped_converter_busy : nullptr;
}

Picture MemoryBackend::picture_for(const FrameRequest& request) const {
  const Picture whole = picture_of(view_);
  return request.area ? part_of(whole, *request.area) : whole;
}

void MemoryBackend::accumulate(const FrameRequest& request) {
  feed_.accumulator().accumulate(picture_for(request), request.sub_frame, request.canvas);
}

void MemoryBackend::submit(const FrameRequest& request) {
  const bool blends = feed_.blending().is_needed();
  if (blends && request.sub_frame.weight > 0) accumulate(request);
  Picture picture = blends ? feed_.accumulator().finish() : picture_for(request);
  submitted_slot_ = free_slot();
  if (submitted_slot_ != in_place) {
    std::vector<std::uint8_t>& memory = copies_[submitted_slot_];
    const std::ptrdiff_t bytes_before = std::ssize(memory);
    const Picture copy = picture_like({picture.layout, picture.size}, memory);
    feed_.state().count(&Stats::buffer_bytes, std::ssize(memory) - bytes_before);
    copy_picture(std::exchange(picture, copy), copy);
  }
  submitted_ = Frame{.tick = *request.tick,
                     .canvas = request.canvas,
                     .picture = picture,
                     .captured = request.captured,
                     .is_awaited = submitted_slot_ == in_place};
}

void MemoryBackend::collect(When /*when*/) {
  if (!submitted_) return;
  submitted_->lease = leases_.lend(submitted_slot_);
  sink_.deliver(*std::exchange(submitted_, std::nullopt));
  leases_.wait_for(in_place);
}

}  // namespace reel
