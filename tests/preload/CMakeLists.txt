# The preloaded library's logic, called directly, so that the sanitizers can see it. The files that
# only replace other libraries' functions are left to the tests that run whole programs.
file(GLOB_RECURSE logic CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tools/reel/preload/*.cpp")
list(FILTER logic EXCLUDE REGEX "/(hook|egl|glx|glfw|xcb|full_screen|gamma|resize|vidmode|window_mapping|alsa_.*|openal|pulse_simple|real_devices|sdl_driver|sdl3?)\\.cpp$")
list(FILTER logic EXCLUDE REGEX "/(locks|polls|random|raw_calls|sleeps|symbol_versions|system_calls|time_queries|timers|vdso)\\.cpp$")
list(FILTER logic EXCLUDE REGEX "/preload/vulkan/")
add_library(reel_preload_logic OBJECT ${logic})
target_link_libraries(reel_preload_logic PUBLIC reel_shim_capture reel_glad)
set_target_properties(reel_preload_logic PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)

add_executable(reel-preload-tests
  descriptor_test.cpp main.cpp receiver_test.cpp swap_capture_test.cpp virtual_clock_test.cpp
  window.cpp)
target_link_libraries(reel-preload-tests PRIVATE
  reel_preload_logic reel_shim_capture reel_glad reel_launch reel_headless GTest::gmock)
if(REEL_VULKAN)
  target_link_libraries(reel-preload-tests PRIVATE reel_spirv)
endif()
target_include_directories(reel-preload-tests PRIVATE "${PROJECT_SOURCE_DIR}")
# It includes the system's GL header, which cannot share a file with glad.
set_source_files_properties(window.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(suite IN ITEMS ReceiverTest SwapCaptureTest VirtualClockTest)
  add_test(NAME ${suite} COMMAND reel-preload-tests --gtest_brief=1 "--gtest_filter=*${suite}.*")
  set_tests_properties(${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "= 0 tests from|=] 0 tests from")
endforeach()

reel_find_tests(cases may_skip "${CMAKE_CURRENT_SOURCE_DIR}/descriptor_test.cpp")
reel_add_tests(DescriptorTest "" reel-preload-tests .)
