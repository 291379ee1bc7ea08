# Runs a program with the shim in it, and receives its frames and its audio.
pkg_check_modules(ReelPulse REQUIRED IMPORTED_TARGET libpulse)
pkg_check_modules(ReelXcb REQUIRED IMPORTED_TARGET
  xcb xcb-composite xcb-damage xcb-glx xcb-res xcb-shape xcb-xfixes xcb-xtest xau pixman-1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(reel_launch STATIC ${sources})
target_link_libraries(reel_launch
  PUBLIC reel_base reel_ipc fmt::fmt PRIVATE PkgConfig::ReelPulse PkgConfig::ReelXcb)
reel_share_headers(reel_launch)
if(REEL_VULKAN)
  target_compile_definitions(reel_launch PUBLIC REEL_VULKAN)
  target_link_libraries(reel_launch PRIVATE reel_vulkan_headers ${CMAKE_DL_LIBS})
endif()
set_target_properties(reel_launch PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# reel-ctl takes only these from the archive, and so needs neither X nor PulseAudio.
set_source_files_properties(process.cpp run_folder.cpp running_clock.cpp signals.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
