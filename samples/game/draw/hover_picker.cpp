#include "draw/hover_picker.hpp"

#include <algorithm>

namespace game {

ObjectId HoverPicker::update(const Renderer& renderer, const State& state, const Target& target,
                             const std::optional<reel::Cursor>& cursor) {
  if (!cursor) {
    pending_pick_.reset();
    return hovered_ = 0;
  }
  if (pending_pick_) {
    if (!pending_pick_->ready()) return hovered_;
    hovered_ = pending_pick_->result()->id;
  }
  // Half the size is enough, and far gems are small and fast, so a near miss counts.
  const Target& ids = ids_.resize(std::max(target.width / 2, 1), std::max(target.height / 2, 1));
  renderer.draw_ids(state, ids);
  const reel::Source source{
      .framebuffer = ids.framebuffer, .width = ids.width, .height = ids.height};
  pending_pick_ = reader_.pick(source, *cursor, {.radius = 8});
  return hovered_;
}

}  // namespace game
