#include <reel/gl.hpp>

#include "base/errors.hpp"
#include "capture/gl/context.hpp"

namespace reel {

Result<Gl> Gl::load(const Loader& loader) {
  return attempt([&] { return Gl(std::make_shared<GlContext>(loader)); });
}

Result<Gl> Gl::load(void* (*loader)(const char* name)) {
  if (loader == nullptr) return load(Loader());
  return load([loader](const char* name) { return reinterpret_cast<Proc>(loader(name)); });
}

}  // namespace reel
