#pragma once

#include <memory>
#include <type_traits>

#include "tools/headless/headless_context.hpp"

namespace reel::bench {

struct DeleteFence {
  void operator()(GLsync fence) const { glDeleteSync(fence); }
};
using Fence = std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence>;

inline Fence insert_fence() { return Fence(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)); }

inline bool has_signalled(const Fence& fence) {
  return glClientWaitSync(fence.get(), 0, 0) != GL_TIMEOUT_EXPIRED;
}

}  // namespace reel::bench
