#include "capture/gl/host_activity.hpp"

#include <algorithm>

namespace reel {
namespace {

bool any_query_is_active(const GladGLContext& gl, std::initializer_list<GLenum> targets) {
  return std::ranges::any_of(targets, [&](GLenum target) {
    GLint query = 0;
    gl.GetQueryiv(target, GL_CURRENT_QUERY, &query);
    return query != 0;
  });
}

bool draws_are_counted(const GlContext& context) {
  const GladGLContext& gl = context.gl();
  const GlFeatures& features = context.features();
  const auto active = [&](auto... targets) {
    return any_query_is_active(gl, {GLenum(targets)...});
  };
  const bool es = features.es;
  return (!es && active(GL_SAMPLES_PASSED)) ||
         ((es || gl.VERSION_3_3 || gl.ARB_occlusion_query2) && active(GL_ANY_SAMPLES_PASSED)) ||
         ((es || gl.VERSION_4_3 || gl.ARB_ES3_compatibility) &&
          active(GL_ANY_SAMPLES_PASSED_CONSERVATIVE)) ||
         ((!es || features.geometry_shaders) && active(GL_PRIMITIVES_GENERATED)) ||
         (features.pipeline_statistics &&
          active(GL_VERTICES_SUBMITTED, GL_PRIMITIVES_SUBMITTED, GL_VERTEX_SHADER_INVOCATIONS,
                 GL_FRAGMENT_SHADER_INVOCATIONS, GL_CLIPPING_INPUT_PRIMITIVES,
                 GL_CLIPPING_OUTPUT_PRIMITIVES)) ||
         (features.compatibility && context.integer(GL_RENDER_MODE) != GL_RENDER);
}

bool dispatches_are_counted(const GlContext& context) {
  return context.features().pipeline_statistics &&
         any_query_is_active(context.gl(), {GL_COMPUTE_SHADER_INVOCATIONS});
}

bool transform_feedback_may_be_active(const GlContext& context) {
  const GladGLContext& gl = context.gl();
  if (context.features().es || gl.VERSION_4_0 || gl.ARB_transform_feedback2) {
    return context.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0;
  }
  // Plain OpenGL 3 cannot be asked, but there is no feedback without a buffer.
  GLint buffer = 0;
  gl.GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &buffer);
  return buffer != 0;
}

// The programs in use are `program`, or with none those of the bound pipeline.
bool has_subroutines(const GlContext& context, GLuint program) {
  const GladGLContext& gl = context.gl();
  const GlFeatures& features = context.features();
  if (!features.subroutines) return false;
  const GLuint pipeline =
      program == 0 && features.program_pipelines ? context.integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
  const auto in_stage = [&](GLenum stage) {
    auto of_stage = static_cast<GLint>(program);
    if (pipeline != 0) gl.GetProgramPipelineiv(pipeline, stage, &of_stage);
    GLint count = 0;
    if (of_stage != 0) gl.GetProgramStageiv(of_stage, stage, GL_ACTIVE_SUBROUTINE_UNIFORMS, &count);
    return count > 0;
  };
  return in_stage(GL_VERTEX_SHADER) || in_stage(GL_FRAGMENT_SHADER) ||
         (features.geometry_shaders && in_stage(GL_GEOMETRY_SHADER)) ||
         (features.tessellation &&
          (in_stage(GL_TESS_CONTROL_SHADER) || in_stage(GL_TESS_EVALUATION_SHADER))) ||
         (features.compute && in_stage(GL_COMPUTE_SHADER));
}

// A program that was deleted while in use dies when unbound; one that failed to relink cannot be
// bound again; and binding one resets the subroutines.
bool program_cannot_be_restored(const GlContext& context, GLuint program) {
  GLint deleted = GL_FALSE;
  GLint linked = GL_TRUE;
  if (program != 0) {
    context.gl().GetProgramiv(program, GL_DELETE_STATUS, &deleted);
    context.gl().GetProgramiv(program, GL_LINK_STATUS, &linked);
  }
  return deleted || !linked || has_subroutines(context, program);
}

}  // namespace

bool may_run_shader(StateGuard& guard, bool compute) {
  const GlContext& context = guard.context();
  return !(compute ? dispatches_are_counted(context) : draws_are_counted(context)) &&
         !transform_feedback_may_be_active(context) &&
         !program_cannot_be_restored(context, guard.hosts_program());
}

}  // namespace reel
