#include "capture/gl/gpu_converter.hpp"

#include <algorithm>

namespace reel {
namespace {

/// The planes' places in one rectangle of 32-bit words.
struct PlaneGrid {
  std::array<Rect, 4> planes;
  Size size;

  std::ptrdiff_t bytes() const { return std::ptrdiff_t{4} * size.width * size.height; }
};

// Half-width planes share their rows, so no byte is read back for nothing.
PlaneGrid lay_out(PixelLayout layout, Size video) {
  const int block = block_of({.compute = true}, layout).width;
  const Size whole_blocks =
      layout.padded({(video.width + block - 1) / block * block, video.height});
  const bool side_by_side = layout.packing == Packing::planar_yuv && layout.chroma_shift_x == 1;
  PlaneGrid grid{};
  for (int plane = 0; plane < layout.plane_count(); ++plane) {
    const Size extent = layout.plane_extent(plane, whole_blocks);
    Rect& place = grid.planes[plane];
    place = {0, grid.size.height, {extent.width / 4, extent.height}};
    if (plane == 2 && side_by_side) place = {place.size.width, grid.planes[1].y, place.size};
    grid.size = {std::max(grid.size.width, place.x + place.size.width),
                 place.y + place.size.height};
  }
  return grid;
}

}  // namespace

Picture PlaneMap::over(std::uint8_t* bytes) const {
  Picture picture{layout, size};
  for (int plane = 0; plane < layout.plane_count(); ++plane) {
    picture.planes[plane] = {bytes + offsets[plane], stride};
  }
  return picture;
}

bool GpuConverter::can_write(const GlFeatures& features, PixelLayout layout, Size size,
                             bool compute) {
  const PlaneGrid grid = lay_out(layout, size);
  if (compute) return grid.bytes() <= std::min<std::int64_t>(features.max_storage_bytes, INT32_MAX);
  return std::max(grid.size.width, grid.size.height) <= features.max_texture_side;
}

SubmittedPicture GpuConverter::convert(StateGuard& guard, ShaderSet& shaders,
                                       const ShaderKind& kind, ShaderParameters parameters,
                                       ReadbackRing& ring) {
  const PixelLayout layout = shaders.constants().planes;
  ShaderParameters::Integers& integers = parameters.integers;
  const PlaneGrid grid = lay_out(layout, integers.area.size);
  PlaneMap map{layout, layout.padded(integers.area.size)};
  integers.plane_stride = grid.size.width;
  map.stride = std::ptrdiff_t{4} * grid.size.width;
  for (int plane = 0; plane < layout.plane_count(); ++plane) {
    integers.plane_starts[plane] = grid.planes[plane].y * grid.size.width + grid.planes[plane].x;
    map.offsets[plane] = std::ptrdiff_t{4} * integers.plane_starts[plane];
  }

  ShaderProgram& program = shaders.program(guard.context(), kind);
  if (kind.compute) {
    const int slot = ring.submit(guard, grid.bytes(), [&](GLuint buffer) {
      guard.bind_storage_buffer(planes_index, buffer, grid.bytes());
      program.run(guard, parameters, block_of(kind, layout));
    });
    return {slot, map, grid.bytes()};
  }
  drawn_planes_.bind(guard, GL_RGBA8, grid.size);
  for (int plane = 0; plane < layout.plane_count(); ++plane) {
    integers.drawn_plane = plane;
    integers.area = grid.planes[plane];
    program.run(guard, parameters);
  }
  drawn_planes_.surface().bind_for_reading(guard);
  return {ring.submit(guard, Readback{.size = grid.size}), map, grid.bytes()};
}

}  // namespace reel
