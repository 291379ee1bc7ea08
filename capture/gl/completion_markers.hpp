#pragma once

#include "capture/gl/state_guard.hpp"

namespace reel {

/// Has the GPU write a number behind a readback, in the same mapped buffer. A thread that cannot
/// ask a fence, since it has no context, can look for that number.
class CompletionMarkers {
 public:
  using Marker = std::uint64_t;

  /// The marker for the nth use of a buffer goes to `offset` in the bound pack buffer.
  Marker write(StateGuard& guard, std::uint64_t use, std::ptrdiff_t offset);

  /// Thread: any. False too if the mapping has vanished.
  static bool has_arrived(Marker marker, const std::uint8_t* place);

 private:
  // More than the readbacks that a driver would queue for one buffer.
  static constexpr int count = 1024;

  GlObject numbers_;
  Marker first_ = 0;
};

}  // namespace reel
