#pragma once

#include <map>

#include "capture/gl/render_target.hpp"
#include "capture/gl/shader_program.hpp"

namespace reel {

/// A picture in one of Reel's textures, as a shader reads it.
struct ShaderInput {
  GLuint texture = 0;
  int x = 0;
  int y = 0;
  Size size{};
  RowOrder rows = RowOrder::top_down;
  bool linear = false;  // Sampling gives linear light, which has yet to be encoded.

  /// Binds it, and gives the parameters of a pass that makes a picture of the same size.
  ShaderParameters bind(StateGuard& guard) const;
};

/// The shaders of one recording.
class ShaderSet {
 public:
  explicit ShaderSet(const ShaderConstants& constants) : constants_(constants) {}

  const ShaderConstants& constants() const { return constants_; }

  /// Its compile starts at the first call.
  ShaderProgram& program(GlContext& context, const ShaderKind& kind);

  /// Runs a shader whose inputs are bound. It writes the parameters' area of `target`, top row
  /// first, after giving that the shader's format and this size.
  ShaderInput run_into(StateGuard& guard, const ShaderKind& kind,
                       const ShaderParameters& parameters, RenderTarget& target, Size size);

 private:
  ShaderConstants constants_;
  std::map<ShaderKind, ShaderProgram> programs_;
};

}  // namespace reel
