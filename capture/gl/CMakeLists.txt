reel_add_glad(reel_glad
  API "gl:compatibility=4.6,gles2=3.2"
  OPTIONS --mx
  EXTENSIONS
    GL_AMD_pinned_memory GL_ANGLE_pack_reverse_row_order GL_APPLE_clip_distance
    GL_ARB_ES2_compatibility GL_ARB_ES3_compatibility GL_ARB_buffer_storage GL_ARB_compatibility
    GL_ARB_compute_shader GL_ARB_copy_buffer GL_ARB_direct_state_access GL_ARB_framebuffer_object
    GL_ARB_imaging GL_ARB_occlusion_query2 GL_ARB_parallel_shader_compile
    GL_ARB_pipeline_statistics_query GL_ARB_sampler_objects GL_ARB_separate_shader_objects
    GL_ARB_shader_image_load_store GL_ARB_shader_storage_buffer_object GL_ARB_shader_subroutine
    GL_ARB_shading_language_420pack GL_ARB_sync GL_ARB_tessellation_shader
    GL_ARB_transform_feedback2 GL_ARB_viewport_array
    GL_EXT_buffer_storage GL_EXT_clip_cull_distance GL_EXT_color_buffer_float
    GL_EXT_draw_buffers_indexed GL_EXT_geometry_shader GL_EXT_read_format_bgra
    GL_EXT_sRGB_write_control GL_KHR_parallel_shader_compile GL_MESA_pack_invert
    GL_NV_polygon_mode GL_NV_primitive_restart
    GL_OES_draw_buffers_indexed GL_OES_geometry_shader GL_OES_viewport_array)
set_property(GLOBAL APPEND PROPERTY REEL_ALL_MODULES reel_glad)
# A host's own glad has the same names, and a static library cannot hide them.
foreach(name LoadGLContext LoadGLContextUserPtr LoadGLES2Context LoadGLES2ContextUserPtr)
  target_compile_definitions(reel_glad PUBLIC glad${name}=reel_glad${name})
endforeach()

reel_add_module(reel_gl USES reel_core reel_glad)
