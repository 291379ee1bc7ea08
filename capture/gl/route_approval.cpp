#include "capture/gl/route_approval.hpp"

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

void RouteApproval::compile(GlContext& context, const ShaderRoute& route) {
  for_each_shader(route, [&](const ShaderKind& kind) { shaders_.program(context, kind); });
}

bool RouteApproval::approves(StateGuard& guard, const ShaderRoute& route, bool may_wait) {
  const auto is_approved = [&] { return std::ranges::count(approved_, route) > 0; };
  follow_trial(guard, may_wait);
  if (!has_given_up_ && !is_approved() && !trial_ && is_linked(guard.context(), route, may_wait)) {
    trial_.emplace(guard, shaders_, work_, route);
    if (may_wait) follow_trial(guard, true);
  }
  return !has_given_up_ && is_approved();
}

bool RouteApproval::is_linked(GlContext& context, const ShaderRoute& route, bool may_wait) {
  compile(context, route);
  bool all = true;
  for_each_shader(route, [&](const ShaderKind& kind) {
    ShaderProgram& program = shaders_.program(context, kind);
    all = all && (may_wait || program.has_compiled(context));
    const std::optional<std::string> error = all ? program.link_error(context) : std::nullopt;
    if (!error) return;
    all = false;
    if (!kind.compute) return give_up(context, "does not compile one of Reel's shaders: " + *error);
    allows_compute_ = false;
    log(LogLevel::info, "the GL driver does not compile Reel's compute shader: {}", *error);
  });
  return all;
}

void RouteApproval::follow_trial(StateGuard& guard, bool may_wait) {
  using enum RouteTrial::Outcome;
  const RouteTrial::Outcome outcome = trial_ ? trial_->outcome(guard, may_wait) : pending;
  if (outcome == pending) return;
  if (outcome == right) approved_.push_back(trial_->route());
  trial_.reset();
  if (outcome == wrong)
    give_up(guard.context(), "gives a wrong picture with one of Reel's shaders");
  if (outcome == unreadable) give_up(guard.context(), "cannot map what Reel's shader wrote");
}

void RouteApproval::give_up(GlContext& context, const std::string& reason) {
  context.require_current();  // After a reset everything fails, and that is the cause to tell.
  has_given_up_ = true;
  log(LogLevel::warning, "frames are converted on the CPU, because the GL driver ({}) {}",
      context.features().renderer, reason);
}

}  // namespace reel
