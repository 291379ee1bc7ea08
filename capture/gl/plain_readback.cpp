#include "capture/gl/plain_readback.hpp"

#include "capture/gl/display_converter.hpp"

namespace reel {
namespace {

SubmittedPicture submit_rows(StateGuard& guard, ReadbackRing& ring, const Readback& readback,
                             PixelLayout layout, RowOrder rows) {
  const bool flipped = rows == RowOrder::bottom_up;
  return {ring.submit(guard, readback),
          {.layout = layout,
           .size = readback.size,
           .offsets = {flipped ? readback.bytes() - readback.stride() : 0},
           .stride = flipped ? -readback.stride() : readback.stride()},
          readback.bytes()};
}

}  // namespace

SubmittedPicture read_bytes(StateGuard& guard, ReadbackRing& ring, const Surface& surface,
                            RowOrder rows) {
  surface.bind_for_reading(guard);
  const bool bgra = prefers_bgra(guard.context(), surface.framebuffer);
  return submit_rows(guard, ring,
                     {surface.x, surface.y, surface.size, bgra ? GLenum{GL_BGRA} : GL_RGBA},
                     bgra ? layouts::bgra : layouts::rgba, rows);
}

SubmittedPicture read_floats(StateGuard& guard, ReadbackRing& ring, const Surface& surface,
                             RowOrder rows) {
  surface.bind_for_reading(guard);
  guard.prepare_to_read_exactly();
  return submit_rows(guard, ring, {surface.x, surface.y, surface.size, GL_RGBA, GL_FLOAT, 16},
                     layouts::light, rows);
}

}  // namespace reel
