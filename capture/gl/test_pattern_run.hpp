#pragma once

#include "capture/core/test_pattern.hpp"
#include "capture/gl/route_runner.hpp"

namespace reel {

/// One run of a route on the test pattern, with textures and a buffer of its own.
class TestPatternRun final : ReadbackRing::Client {
 public:
  enum class Outcome { pending, right, wrong, unreadable };

  /// Starts the run. The route's shaders must have compiled, and be allowed to run.
  TestPatternRun(StateGuard& guard, ShaderSet& shaders, const GpuWork& work,
                 const ShaderRoute& route);

  const ShaderRoute& route() const { return route_; }
  Outcome outcome(StateGuard& guard, bool may_wait);

 private:
  void on_ready(int slot, std::uint8_t* pixels, FrameLease lease, bool provisional) override;
  void on_confirmed(int /*slot*/) override {}
  void on_lost(int /*slot*/, ReadbackRing::Loss /*loss*/, bool /*was_ready*/) override {
    outcome_ = Outcome::unreadable;
  }

  const GpuWork& work_;
  ShaderRoute route_;
  bool is_scaled_;
  TestPattern pattern_;
  RenderTarget capture_;
  RouteRunner runner_;
  ReadbackRing ring_;
  PlaneMap planes_;
  Outcome outcome_ = Outcome::pending;
};

}  // namespace reel
