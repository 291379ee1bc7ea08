#include "capture/core/memory_feed.hpp"

namespace reel {

void MemoryFeed::submit(const FrameView& view) {
  if (intake_.paused()) return;
  const SubFrame sub_frame = blending_.next();
  if (sub_frame.closes) {
    close_frame(view, sub_frame);
  } else if (sub_frame.weight > 0 && view.width != 0 && view.height != 0) {
    accumulator_.accumulate(picture_of(view), sub_frame);
  }
  last_time_ = view.time;
  blending_.advance();
}

void MemoryFeed::close_frame(const FrameView& view, const SubFrame& sub_frame) {
  const std::optional<Tick> tick =
      intake_.due(blending_.frame_size({view.width, view.height}), view.time);
  if (!tick) return accumulator_.discard();
  const StageTimer timer(recording_state_, &Stats::capture_time);
  if (!blending_.is_needed()) return lend(*tick, picture_of(view));
  accumulator_.accumulate(picture_of(view), sub_frame);
  lend(*tick, accumulator_.finish());
}

void MemoryFeed::close_shutter() {
  if (!accumulator_.sum_weight().open()) return;
  const Picture picture = accumulator_.finish();
  if (const std::optional<Tick> tick = intake_.due(picture.size, last_time_)) lend(*tick, picture);
}

void MemoryFeed::lend(Tick tick, const Picture& picture) {
  if (intake_.offline()) {
    lend_in_place(tick, picture);
  } else if (intake_.has_room_for(tick)) {
    intake_.backdated() ? lend_in_place(tick, picture) : lend_a_copy(tick, picture);
  }
}

// Waiting for the conversion takes no longer than a copy would.
void MemoryFeed::lend_in_place(Tick tick, const Picture& picture) {
  intake_.admit(tick, picture.size, [] {});
  deliver(tick, picture, hosts_slot);
  leases_.wait_for(hosts_slot);
}

void MemoryFeed::lend_a_copy(Tick tick, const Picture& picture) {
  int slot = 0;
  while (slot < copy_count && leases_.is_lent(slot)) ++slot;
  if (slot == copy_count) return intake_.drop(tick, &Stats::dropped_converter_busy);

  std::vector<std::uint8_t>& memory = copies_[slot];
  const std::ptrdiff_t stride = picture.layout.plane_extent(0, picture.size).width;
  const std::ptrdiff_t growth = stride * picture.size.height - std::ssize(memory);
  if (growth > 0) {
    memory = std::vector<std::uint8_t>(memory.size() + growth);
    recording_state_.count(&Stats::buffer_bytes, growth);
  }
  const Picture copy =
      packed_picture(picture.layout, picture.size, memory.data(), stride, RowOrder::top_down);
  intake_.admit(tick, picture.size, [&] { copy_picture(picture, copy); });
  deliver(tick, copy, slot);
}

void MemoryFeed::deliver(Tick tick, const Picture& picture, int slot) {
  sink_.deliver({tick, intake_.canvas_for(picture.size), picture, leases_.lend(slot)});
}

}  // namespace reel
