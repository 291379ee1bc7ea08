reel_add_module(reel_recorder USES reel_clip reel_gl reel_outputs reel_pipeline)
target_include_directories(reel_recorder PUBLIC ../include)
# reel-ctl takes only this file of the module, and so needs no FFmpeg.
set_source_files_properties(settings.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
