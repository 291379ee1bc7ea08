#include "tests/faults/injector.hpp"
#include "tests/support/gl_functions.hpp"

namespace reel::test {
namespace {

/// Wraps one of the spy's functions. After a reset GL ignores every call.
template <auto real, bool can_fail, class Signature = decltype(real)>
struct FallibleGlFunction;

template <auto real, bool can_fail, class Return, class... Args>
struct FallibleGlFunction<real, can_fail, Return (*)(Args...)> {
  static inline const char* name = nullptr;
  static inline Return (*next)(Args...) = nullptr;

  static Return call(Args... args) {
    if (Injector::should_fail(Fault::gl_reset, name)) return Return();
    const bool fails = can_fail && Injector::should_fail(Fault::gl_call, name);
    const FaultScope faults_off(false);
    if (!fails) return next(args...);
    if (std::string_view(name) == "glUnmapBuffer") next(args...);  // It unmaps all the same.
    return Return();
  }

  static Gl::Proc before(const char* its_name, Gl::Proc its_next) {
    name = its_name;
    next = reinterpret_cast<decltype(next)>(its_next);
    return reinterpret_cast<Gl::Proc>(call);
  }
};

#define REEL_CAN_FAIL(function) {#function, FallibleGlFunction<function, true>::before},
#define REEL_GL(function) {#function, FallibleGlFunction<function, false>::before},

Gl::Proc find_fallible(const char* name) {
  const FaultScope faults_off(false);
  static const std::map<std::string_view, Gl::Proc (*)(const char*, Gl::Proc)> functions{
      REEL_GL_FUNCTIONS_THAT_CAN_FAIL(REEL_CAN_FAIL) REEL_OTHER_GL_FUNCTIONS(REEL_GL)};
  const Gl::Proc next = GlSpy::find(name);
  const auto found = functions.find(core_name_of(name));
  return next && found != functions.end() ? found->second(found->first.data(), next) : next;
}

}  // namespace

Result<Gl> load_fallible_gl() { return Gl::load(find_fallible); }

}  // namespace reel::test
