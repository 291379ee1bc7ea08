#include "capture/gl/shader_program.hpp"

#include <bit>

#include "base/errors.hpp"

namespace reel {
namespace {

constexpr std::string_view covering_triangle = R"(
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
})";

constexpr std::string_view inputs = R"(
uniform ivec4 integers[6];
uniform vec4 reals;
uniform highp sampler2D picture, sum, overlay;
)";

constexpr std::string_view fragment_resources = R"(
uniform highp sampler2D filters;
vec4 filter_entry(int n) { return texelFetch(filters, ivec2(n % 1024, n / 1024), 0); }
out vec4 result;
)";
static_assert(filter_texture_width == 1024);

// A buffer, since the texture units are what limits the scaling.
constexpr std::string_view compute_filter = R"(
layout(std430, binding = 1) readonly buffer Filters { vec4 filters[]; };
vec4 filter_entry(int n) { return filters[n]; }
)";

constexpr std::string_view compute_extensions = R"(
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_image_load_store : require
#extension GL_ARB_shader_storage_buffer_object : require
#extension GL_ARB_shading_language_420pack : require
)";

std::string version_of(const GlFeatures& features, bool compute) {
  if (features.es) {
    return fmt::format("#version {} es\nprecision highp float;\nprecision highp int;\n",
                       features.glsl_version);
  }
  return fmt::format("#version {}\n{}", features.glsl_version,
                     compute && features.glsl_version < 430 ? compute_extensions : "");
}

std::string resources_of(const ShaderKind& kind) {
  if (!kind.compute) return std::string(fragment_resources);
  constexpr std::array formats{"", "rgba8", "rgba16f", "rgba32f"};
  const std::string output =
      kind.output == ShaderKind::Output::planes
          ? "layout(std430, binding = 0) writeonly buffer Planes { uint plane_words[]; };\n"
          : fmt::format("layout({}, binding = 0) writeonly uniform highp image2D image;\n",
                        formats[static_cast<int>(kind.output)]);
  return kind.work == ShaderKind::Work::scale ? output + std::string(compute_filter) : output;
}

}  // namespace

ShaderProgram::ShaderProgram(GlContext& context, const ShaderKind& kind, const std::string& body)
    : compute_(kind.compute), program_(context, GlKind::program) {
  const GladGLContext& gl = context.gl();
  const auto attach = [&](GLenum stage, std::string_view code) {
    const GLuint shader = gl.CreateShader(stage);
    if (shader == 0) fail(ErrorCode::gl, "the GL driver cannot make another shader");
    gl.AttachShader(program_.name(), shader);
    gl.DeleteShader(shader);  // It lives on until the program dies.
    const std::string source = version_of(context.features(), compute_) + std::string(code);
    const char* text = source.c_str();
    gl.ShaderSource(shader, 1, &text, nullptr);
    gl.CompileShader(shader);
  };
  if (!compute_) {
    no_vertices_ = GlObject(context, GlKind::vertex_array);
    attach(GL_VERTEX_SHADER, covering_triangle);
  }
  attach(compute_ ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER,
         fmt::format("{}{}{}", inputs, resources_of(kind), body));
  gl.LinkProgram(program_.name());
}

bool ShaderProgram::has_compiled(const GlContext& context) const {
  if (is_linked_ || !context.features().parallel_compile) return true;
  GLint complete = GL_FALSE;
  context.gl().GetProgramiv(program_.name(), GL_COMPLETION_STATUS_KHR, &complete);
  return complete != GL_FALSE;
}

std::optional<std::string> ShaderProgram::link_error(const GlContext& context) {
  if (is_linked_) return std::nullopt;
  GLint linked = GL_FALSE;
  context.gl().GetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
  is_linked_ = linked != GL_FALSE;
  if (is_linked_) return std::nullopt;
  std::array<char, 512> reason{};
  context.gl().GetProgramInfoLog(program_.name(), reason.size(), nullptr, reason.data());
  return reason.data();
}

void ShaderProgram::use(StateGuard& guard) {
  guard.use_program(program_.name());
  if (std::exchange(has_units_, true)) return;
  const GladGLContext& gl = guard.gl();
  const auto location = [&](const char* name) {
    return gl.GetUniformLocation(program_.name(), name);
  };
  integers_ = location("integers");
  reals_ = location("reals");
  gl.Uniform1i(location("sum"), sum_unit);
  gl.Uniform1i(location("overlay"), overlay_unit);
  if (!compute_) gl.Uniform1i(location("filters"), filter_unit);
}

void ShaderProgram::run(StateGuard& guard, const ShaderParameters& parameters, Size block) {
  use(guard);
  const GladGLContext& gl = guard.gl();
  const auto integers = std::bit_cast<std::array<GLint, 24>>(parameters.integers);
  const auto reals = std::bit_cast<std::array<GLfloat, 4>>(parameters.reals);
  gl.Uniform4iv(integers_, integers.size() / 4, integers.data());
  gl.Uniform4fv(reals_, 1, reals.data());
  const Rect& area = parameters.integers.area;
  if (compute_) {
    const auto groups = [](int pixels, int in_group) { return (pixels + in_group - 1) / in_group; };
    gl.DispatchCompute(groups(area.size.width, block.width * work_group.width),
                       groups(area.size.height, block.height * work_group.height), 1);
    // The bit for mapped buffers is not known to every context, but "all" is.
    gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
    return;
  }
  guard.prepare_to_draw();
  guard.bind_vertex_array(no_vertices_.name());
  guard.set_viewport(area.x, area.y, area.size);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace reel
