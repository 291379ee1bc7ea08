#include "capture/gl/completion_markers.hpp"

#include <numeric>

#include "base/clock.hpp"

namespace reel {

CompletionMarkers::Marker CompletionMarkers::write(StateGuard& guard, std::uint64_t use,
                                                   std::ptrdiff_t offset) {
  const GladGLContext& gl = guard.gl();
  if (!numbers_) {
    // Unlike any that an earlier ring has left in the driver's memory.
    first_ = monotonic_now().count();
    std::array<Marker, count> numbers{};
    std::iota(numbers.begin(), numbers.end(), first_);
    GlObject buffer(guard.context(), GlKind::buffer);
    guard.bind_copy_source(buffer.name());
    gl.BufferData(GL_COPY_READ_BUFFER, sizeof numbers, numbers.data(), GL_STATIC_COPY);
    guard.context().require_storage(GL_COPY_READ_BUFFER, sizeof numbers);
    numbers_ = std::move(buffer);
  }
  guard.bind_copy_source(numbers_.name());
  gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_PIXEL_PACK_BUFFER,
                       static_cast<GLintptr>(use % count * sizeof(Marker)), offset, sizeof(Marker));
  return first_ + use % count;
}

}  // namespace reel
