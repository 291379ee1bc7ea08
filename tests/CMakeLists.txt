find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(Swscale REQUIRED IMPORTED_TARGET libswscale)
pkg_check_modules(Stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(WebpDemux REQUIRED IMPORTED_TARGET libwebpdemux)
find_library(REEL_TINYEXR tinyexr REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS capture/*_test.cpp encoder/*_test.cpp tools/*_test.cpp)
add_library(reel_test_support OBJECT ${support})
target_link_libraries(reel_test_support PUBLIC
  reel_internals reel_headless GTest::gmock spdlog::spdlog rapidcheck PkgConfig::Swscale
  PkgConfig::ImGui PkgConfig::Stb PkgConfig::WebpDemux "${REEL_TINYEXR}")
target_include_directories(reel_test_support PUBLIC "${PROJECT_SOURCE_DIR}")
add_executable(reel-tests ${sources})
target_link_libraries(reel-tests PRIVATE reel_test_support reel_script)
# tools/setup unpacks these, since installing them would start a web server.
target_compile_definitions(reel_test_support PRIVATE REEL_SERVERS="${PROJECT_SOURCE_DIR}/build/servers")
# Optimising the tests' own code takes longer than running it. The support code decodes video.
target_compile_options(reel-tests PRIVATE -O0)
# These include glad, which cannot share a file with the system's GL header.
set_source_files_properties(capture/gl/blending_test.cpp capture/gl/spare_frame_test.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

function(reel_add_suite name filter)
  add_test(NAME ${name} COMMAND reel-tests --gtest_brief=1 "--gtest_filter=${filter}")
  set_tests_properties(${name} PROPERTIES
    FAIL_REGULAR_EXPRESSION "= 0 tests from|=] 0 tests from" ENVIRONMENT "${ARGN}")
endfunction()

# One process for each suite: loading Mesa and FFmpeg takes longer than most tests do.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
foreach(source IN LISTS sources)
  file(STRINGS "${source}" lines REGEX "^TEST(_F|_P)?\\(")
  list(TRANSFORM lines REPLACE "^[A-Z_]+\\(([A-Za-z0-9]+),.*" "\\1")
  list(APPEND suites ${lines})
  file(STRINGS "${source}" uses_gl REGEX "headless::Context|reader_host")
  if(uses_gl)
    list(APPEND gl_suites ${lines})
  endif()
endforeach()
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  reel_add_suite(${suite} "${suite}.*:*/${suite}.*")
endforeach()

# Runs the suites that use GL once more, with Mesa made to act as another driver.
list(REMOVE_DUPLICATES gl_suites)
list(TRANSFORM gl_suites REPLACE "(.+)" "\\1.*:*/\\1.*")
list(JOIN gl_suites ":" gl_filter)
function(reel_add_driver name)
  reel_add_suite(Driver.${name}.Guest "*/GuestTest.*" ${ARGN})
  reel_add_suite(Driver.${name}.Rest "${gl_filter}-*/GuestTest.*:${left_out_on_${name}}" ${ARGN})
endfunction()

# It measures the whole process, in which zink's own caches and threads keep growing.
set(left_out_on_Zink "LeakTest.*")
reel_add_driver(LikeAGpu force_gl_renderer=FakeGPU)
reel_add_driver(Zink GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink LIBGL_ALWAYS_SOFTWARE=1
  force_gl_renderer=FakeGPU "XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}")
reel_add_driver(Threaded mesa_glthread=true force_gl_renderer=FakeGPU)
reel_add_driver(Exactly32 MESA_GL_VERSION_OVERRIDE=3.2 MESA_GLSL_VERSION_OVERRIDE=150
  MESA_GLES_VERSION_OVERRIDE=3.1 force_gl_renderer=FakeGPU)
reel_add_suite(Driver.Softpipe "*/DestroyedContextTest.*" GALLIUM_DRIVER=softpipe)

set(newer_extensions ARB_buffer_storage EXT_buffer_storage ARB_viewport_array
  ARB_transform_feedback2 ARB_compute_shader)
list(JOIN newer_extensions " -GL_" hidden)
reel_add_suite(Driver.Oldest
  "*GuestTest.*:*SourceTest.*:*HostDrawingTest.*:*BlendingTest.*:*/ReadTest.*:*/PickTest.*"
  MESA_GL_VERSION_OVERRIDE=3.3COMPAT MESA_GLES_VERSION_OVERRIDE=3.0 REEL_TEST_OLDEST_GL=1
  "MESA_EXTENSION_OVERRIDE=-GL_${hidden}")

add_subdirectory(faults)
if(NOT REEL_SANITIZE)
  add_subdirectory(programs)
  add_subdirectory(adoption)
endif()
