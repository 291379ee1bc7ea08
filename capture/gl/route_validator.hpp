#pragma once

#include <vector>

#include "capture/gl/test_pattern_run.hpp"

namespace reel {

/// Lets a route's output into a video only once its shaders have compiled and have turned the test
/// pattern into what the CPU makes of it. If one does not, no shader is used any more.
class RouteValidator {
 public:
  RouteValidator(ShaderSet& shaders, const GpuWork& work) : shaders_(shaders), work_(work) {}

  /// Starts the compiles that a route needs.
  void compile(GlContext& context, const ShaderRoute& route);

  /// Takes the route as far towards use as it can. Shaders must be allowed to run.
  bool validate(StateGuard& guard, const ShaderRoute& route, bool may_wait);

  /// False once a compute shader has failed to compile. Fragment shaders may still work.
  bool allows_compute() const { return allows_compute_; }
  bool has_failed() const { return has_failed_; }

 private:
  bool is_linked(GlContext& context, const ShaderRoute& route, bool may_wait);
  void poll_check(StateGuard& guard, bool may_wait);
  void disable_shaders(GlContext& context, const std::string& reason);

  ShaderSet& shaders_;
  const GpuWork& work_;
  std::vector<ShaderRoute> validated_;
  std::optional<TestPatternRun> check_;
  bool allows_compute_ = true;
  bool has_failed_ = false;
};

}  // namespace reel
