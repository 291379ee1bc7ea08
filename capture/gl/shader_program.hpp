#pragma once

#include <string>

#include "capture/core/shader_source.hpp"
#include "capture/gl/state_guard.hpp"

namespace reel {

/// The texture units, and the storage buffers' binding points, of Reel's shaders.
enum TextureUnit { picture_unit, sum_unit, overlay_unit, filter_unit = sum_unit };
enum StorageIndex { planes_index, filter_index };

/// Of the texture in which a fragment shader finds a ScalingWeights.
inline constexpr int filter_texture_width = 1024;

/// One of Reel's shaders in a GL context. The driver compiles it in the background if it can.
class ShaderProgram {
 public:
  /// Starts the compile. `body` is as `shader_body` gives it for that kind.
  ShaderProgram(GlContext& context, const ShaderKind& kind, const std::string& body);

  /// Whether `link_error` would not wait, as far as the driver will tell.
  bool has_compiled(const GlContext& context) const;

  /// Waits for the compile, and gives the driver's complaint if it has failed.
  std::optional<std::string> link_error(const GlContext& context);

  /// Runs it over the parameters' area, in blocks of this size. A fragment shader writes to the
  /// bound draw framebuffer. `link_error` must have given none.
  void run(StateGuard& guard, const ShaderParameters& parameters, Size block = {1, 1});

 private:
  void use(StateGuard& guard);

  bool compute_;
  bool is_linked_ = false;
  bool has_units_ = false;
  GlObject program_;
  GlObject no_vertices_;
  GLint integers_ = -1;
  GLint reals_ = -1;
};

}  // namespace reel
