#include "capture/gl/test_pattern_run.hpp"

#include <algorithm>

namespace reel {

TestPatternRun::TestPatternRun(StateGuard& guard, ShaderSet& shaders, const GpuWork& work,
                               const ShaderRoute& route)
    : work_(work),
      route_(route),
      is_scaled_(std::ranges::count(route.steps(), ShaderKind::Work::scale, &ShaderKind::work) > 0),
      pattern_(shaders.constants().blending, route.steps().front().overlay),
      runner_(shaders, pattern_.blending()),
      ring_(guard.context(), 1, *this) {
  for (int index = 0; index < pattern_.capture_count(); ++index) {
    const FrameView view = view_of(pattern_.capture(index));
    const Size size{view.width, view.height};
    // An sRGB texture is sampled as linear light.
    capture_.upload(guard, route.linear() ? GL_SRGB8_ALPHA8 : GL_RGBA8, size, view.pixels);
    const ShaderInput input{capture_.texture(), 0, 0, size, view.rows, route.linear()};
    if (index + 1 < pattern_.capture_count()) {
      runner_.accumulate(guard, route, input, {});
    } else {
      const Size canvas = is_scaled_ ? TestPattern::scaled_size : TestPattern::frame_size;
      planes_ = runner_.read(guard, route, input, capture_.surface(), {}, canvas, ring_).planes;
    }
  }
}

TestPatternRun::Outcome TestPatternRun::outcome(StateGuard& guard, bool may_wait) {
  may_wait ? ring_.drain(guard) : ring_.collect(guard);
  return outcome_;
}

void TestPatternRun::on_ready(int /*slot*/, std::uint8_t* pixels, FrameLease /*lease*/,
                              bool /*provisional*/) {
  const bool matches = pattern_.matches(planes_.over(pixels), is_scaled_, work_.colour,
                                        work_.convert ? work_.convert->on_cpu : nullptr);
  outcome_ = matches ? Outcome::right : Outcome::wrong;
}

}  // namespace reel
