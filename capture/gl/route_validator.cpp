#include "capture/gl/route_validator.hpp"

#include <algorithm>

#include "base/log.hpp"

namespace reel {
namespace {

template <class Visit>
void for_each_shader(const ShaderRoute& route, Visit visit) {
  if (route.summing()) visit(*route.summing());
  std::ranges::for_each(route.steps(), visit);
}

}  // namespace

void RouteValidator::compile(GlContext& context, const ShaderRoute& route) {
  for_each_shader(route, [&](const ShaderKind& kind) { shaders_.program(context, kind); });
}

bool RouteValidator::validate(StateGuard& guard, const ShaderRoute& route, bool may_wait) {
  const auto is_validated = [&] { return std::ranges::count(validated_, route) > 0; };
  poll_check(guard, may_wait);
  if (!has_failed_ && !is_validated() && !check_ && is_linked(guard.context(), route, may_wait)) {
    check_.emplace(guard, shaders_, work_, route);
    if (may_wait) poll_check(guard, true);
  }
  return !has_failed_ && is_validated();
}

bool RouteValidator::is_linked(GlContext& context, const ShaderRoute& route, bool may_wait) {
  compile(context, route);
  bool all = true;
  for_each_shader(route, [&](const ShaderKind& kind) {
    ShaderProgram& program = shaders_.program(context, kind);
    all = all && (may_wait || program.has_compiled(context));
    const std::optional<std::string> error = all ? program.link_error(context) : std::nullopt;
    if (!error) return;
    all = false;
    if (!kind.compute)
      return disable_shaders(context, "does not compile one of Reel's shaders: " + *error);
    allows_compute_ = false;
    log(LogLevel::info, "the GL driver does not compile Reel's compute shader: {}", *error);
  });
  return all;
}

void RouteValidator::poll_check(StateGuard& guard, bool may_wait) {
  using enum TestPatternRun::Outcome;
  const TestPatternRun::Outcome outcome = check_ ? check_->outcome(guard, may_wait) : pending;
  if (outcome == pending) return;
  if (outcome == right) validated_.push_back(check_->route());
  check_.reset();
  if (outcome == wrong)
    disable_shaders(guard.context(), "gives a wrong picture with one of Reel's shaders");
  if (outcome == unreadable)
    disable_shaders(guard.context(), "cannot map what Reel's shader wrote");
}

void RouteValidator::disable_shaders(GlContext& context, const std::string& reason) {
  context.require_current();  // After a reset everything fails, and that is the cause to tell.
  has_failed_ = true;
  log(LogLevel::warning, "frames are converted on the CPU, because the GL driver ({}) {}",
      context.features().renderer, reason);
}

}  // namespace reel
