reel_add_module(reel_convert PIXEL_LOOPS USES reel_core PkgConfig::ReelHighway PkgConfig::ReelHash)
# The kernels need vectors of 16 bytes, so the last resort is Highway's emulation of those.
target_compile_definitions(reel_convert PUBLIC HWY_BROKEN_EMU128=0)
# Highway compiles a kernel file once for each target, by including it again.
set_source_files_properties(convert.cpp convert_float.cpp scale.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
