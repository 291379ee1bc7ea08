#pragma once

#include <vector>

#include "capture/gl/route_trial.hpp"

namespace reel {

/// Lets a route's output into a video only once its shaders have compiled and have turned the test
/// pattern into what the CPU makes of it. If one does not, no shader is used any more.
class RouteApproval {
 public:
  RouteApproval(ShaderSet& shaders, const GpuWork& work) : shaders_(shaders), work_(work) {}

  /// Starts the compiles that a route needs.
  void compile(GlContext& context, const ShaderRoute& route);

  /// Takes the route as far towards approval as it can. Shaders must be allowed to run.
  bool approves(StateGuard& guard, const ShaderRoute& route, bool may_wait);

  /// False once a compute shader has failed to compile. Fragment shaders may still work.
  bool allows_compute() const { return allows_compute_; }
  bool has_given_up() const { return has_given_up_; }

 private:
  bool is_linked(GlContext& context, const ShaderRoute& route, bool may_wait);
  void follow_trial(StateGuard& guard, bool may_wait);
  void give_up(GlContext& context, const std::string& reason);

  ShaderSet& shaders_;
  const GpuWork& work_;
  std::vector<ShaderRoute> approved_;
  std::optional<RouteTrial> trial_;
  bool allows_compute_ = true;
  bool has_given_up_ = false;
};

}  // namespace reel
