#include "capture/gl/shader_route.hpp"

#include "capture/gl/gpu_converter.hpp"

namespace reel {
namespace {

// One invocation reads a square of texels that grows with the ratio, and two passes only a line.
bool shrinks_gently(Size frame, Size canvas) {
  constexpr int steepest = 4;
  return frame.width <= steepest * canvas.width && frame.height <= steepest * canvas.height;
}

}  // namespace

ShaderRoute::ShaderRoute(const GpuWork& work, const GlFeatures& features, const Blending& blending,
                         const CaptureKind& capture, Size canvas, bool may_compute)
    : linear_(capture.linear) {
  using enum ShaderKind::Work;
  using enum ShaderKind::Output;
  const Colour& colour = work.colour;
  const Blending::Options& options = blending.options();
  const bool needs_scaling = capture.size != canvas;
  const bool keeps_depth = work.deep && capture.deep;
  const bool has_curve = colour.transfer != Transfer::srgb;

  const auto can_convert = [&](bool by_compute) {
    return work.convert && colour.from_premultiplied == colour.premultiplied &&
           (!has_curve || features.float_targets) && (work.scale || !needs_scaling) &&
           GpuConverter::can_write(features, work.convert->layout, canvas, by_compute);
  };
  const bool compute =
      features.compute && may_compute && (can_convert(true) || !can_convert(false));
  const bool needs_shader = blending.is_needed() || needs_scaling || keeps_depth || has_curve;
  const bool converts =
      can_convert(compute) && (compute || needs_shader || work.convert->even_without_compute);
  if (!converts && !blending.is_needed() && keeps_depth && capture.is_float_light) return;

  const bool changes_curve = (converts ? has_curve : keeps_depth) && features.float_targets;
  if (blending.is_needed() || changes_curve) {
    only_lays_overlay_ = options.sub_frames == 1 && options.supersample == 1 && !capture.linear &&
                         !capture.deep && !changes_curve;
    const bool deep = work.deep && !only_lays_overlay_ && features.float_targets;
    add(blend, deep ? rgba32f : rgba8, compute);
    steps_[0].transfer = !deep ? Transfer::srgb : converts ? colour.transfer : Transfer::linear;
    steps_[0].overlay = static_cast<bool>(blending.overlay());
    if (options.sub_frames > 1) summing_ = {compute, blend, rgba32f};
    if (deep && !converts) return;  // Light is scaled on the CPU.
  }
  if (needs_scaling && work.scale) {
    const bool deep = converts && work.convert->layout.depth > 8 && features.float_targets;
    if (!compute || !shrinks_gently(capture.size, canvas))
      add(scale, deep ? rgba16f : rgba8, compute);
    add(scale, deep ? rgba16f : rgba8, compute);
  }
  if (!converts) return;
  // A compute shader writes the planes in the same dispatch that makes their pixels.
  if (!compute || count_ == 0 || (count_ == 1 && only_lays_overlay_)) add(copy, planes, compute);
  steps_[count_ - 1].output = planes;
}

void ShaderRoute::add(ShaderKind::Work work, ShaderKind::Output output, bool compute) {
  steps_[count_++] = {compute, work, output};
}

}  // namespace reel
