#include "draw/hover_picker.hpp"

#include <algorithm>

namespace game {

ObjectId Hover::update(const Renderer& renderer, const State& state, const Target& target,
                       const std::optional<reel::Cursor>& cursor) {
  if (!cursor) {
    question_.reset();
    return answer_ = 0;
  }
  if (question_) {
    if (!question_->ready()) return answer_;
    answer_ = question_->result()->id;
  }
  // Half the size is enough, and far gems are small and fast, so a near miss counts.
  const Target& ids = ids_.resize(std::max(target.width / 2, 1), std::max(target.height / 2, 1));
  renderer.draw_ids(state, ids);
  const reel::Source source{
      .framebuffer = ids.framebuffer, .width = ids.width, .height = ids.height};
  question_ = reader_.pick(source, *cursor, {.radius = 8});
  return answer_;
}

}  // namespace game
