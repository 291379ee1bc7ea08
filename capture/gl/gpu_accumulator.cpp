#include "capture/gl/gpu_darkroom.hpp"

namespace reel {

void GpuDarkroom::expose(StateGuard& guard, ShaderSet& shaders, const ShaderKind& kind,
                         const ShaderInput& capture, const SubFrame& sub_frame) {
  const ShaderParameters parameters = bind(guard, capture, sub_frame);
  latest_ = 1 - latest_;
  shaders.run_into(guard, kind, parameters, sums_[latest_], tally_.size());
}

ShaderParameters GpuDarkroom::bind_last(StateGuard& guard, const ShaderInput& capture,
                                        const SubFrame& sub_frame) {
  ShaderParameters parameters = bind(guard, capture, sub_frame);
  parameters.reals.to_mean = tally_.close();
  if (const HeldOverlay& overlay = exposure_.overlay()) {
    overlay_.update(guard, overlay);
    guard.bind_texture(overlay_unit, overlay_.name());
    const Rect place = overlay.place_in(tally_.size());
    parameters.integers.overlay_start = {place.x, place.y};
    parameters.integers.overlay_is_bgra = overlay.picture().layout.packing == Packing::bgra;
    parameters.reals.opacity = overlay.opacity();
  }
  return parameters;
}

ShaderParameters GpuDarkroom::bind(StateGuard& guard, const ShaderInput& capture,
                                   const SubFrame& sub_frame) {
  const Size size = exposure_.frame_size(capture.size);
  const int factor = exposure_.options().supersample;
  ShaderParameters parameters = capture.bind(guard);
  parameters.integers.area.size = size;
  parameters.integers.adds = tally_.continues(sub_frame, size);
  parameters.reals.weight = sub_frame.weight / static_cast<float>(factor * factor);
  // A sampler is not left on a texture of the host's, even if it is not read.
  if (exposure_.options().sub_frames > 1) guard.bind_texture(sum_unit, sums_[latest_].texture());
  tally_.add(sub_frame.weight);
  return parameters;
}

}  // namespace reel
