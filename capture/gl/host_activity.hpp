#pragma once

#include "capture/gl/state_guard.hpp"

namespace reel {

/// Whether a draw, or with `compute` a dispatch, would go unnoticed: no counting query or transform
/// feedback would see it, and the host's program would survive being unbound.
bool may_run_shader(StateGuard& guard, bool compute);

}  // namespace reel
