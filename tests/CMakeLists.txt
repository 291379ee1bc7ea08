find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck REQUIRED)
pkg_check_modules(Spdlog REQUIRED IMPORTED_TARGET spdlog)
pkg_check_modules(Swscale REQUIRED IMPORTED_TARGET libswscale)
pkg_check_modules(Stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(WebpDemux REQUIRED IMPORTED_TARGET libwebpdemux)
find_library(REEL_TINYEXR tinyexr REQUIRED)
if(NOT REEL_VULKAN)
  message(FATAL_ERROR "The tests need REEL_VULKAN. Run tools/setup --test, or set BUILD_TESTING=OFF.")
endif()

set(CMAKE_UNITY_BUILD ON) # Most of a test file's compile time goes to GoogleTest's headers.

# Lists the files that match, but for those whose names end in the other system's.
function(reel_find_sources files)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  list(FILTER found EXCLUDE REGEX "_${other_system}(_test)?\\.cpp$")
  foreach(file IN LISTS found)
    # Its macros would reach the other files of a batch.
    file(STRINGS "${file}" has_windows_h REGEX "#include <(windows|ws2tcpip)\\.h>")
    if(WIN32 AND has_windows_h)
      set_source_files_properties("${file}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  set(${files} ${found} PARENT_SCOPE)
endfunction()

reel_find_sources(support support/*.cpp)
reel_find_sources(sources capture/*_test.cpp encoder/*_test.cpp tools/*_test.cpp)
add_library(reel_test_support OBJECT ${support})
target_link_libraries(reel_test_support PUBLIC
  reel_internals reel_headless GTest::gmock PkgConfig::Spdlog rapidcheck PkgConfig::Swscale
  PkgConfig::ImGui PkgConfig::Stb PkgConfig::WebpDemux "${REEL_TINYEXR}" reel_vulkan_loader)
target_include_directories(reel_test_support PUBLIC "${PROJECT_SOURCE_DIR}")
add_executable(reel-tests ${sources})
target_link_libraries(reel-tests PRIVATE reel_test_support reel_script)
if(WIN32)
  find_library(REEL_ZLIB z REQUIRED) # For tinyexr.
  target_link_libraries(reel_test_support PUBLIC "${REEL_ZLIB}" ws2_32)
  target_compile_options(reel_test_support PUBLIC -Wa,-mbig-obj)
  target_link_libraries(reel-tests PRIVATE mfplat mfuuid strmiids)
endif()
# tools/setup unpacks these, since installing them would start a web server.
target_compile_definitions(reel_test_support PRIVATE REEL_SERVERS="${PROJECT_SOURCE_DIR}/build/servers")
# Optimising the tests' own code takes longer than running it. The support code decodes video.
target_compile_options(reel-tests PRIVATE -O0)
if(REEL_SANITIZE)
  target_compile_options(reel_test_support PRIVATE -O1)
endif()
# These include glad, which cannot share a file with the system's GL header.
set_source_files_properties(capture/gl/blending_test.cpp capture/gl/spare_frame_test.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Lists the tests in the files, as Suite.Case, in `cases`. `may_skip` has those that can skip
# themselves; a skip before a file's first test is a fixture's, and counts for the whole file.
function(reel_find_tests cases may_skip)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS ARGN)
    file(READ "${source}" code)
    string(REGEX MATCHALL "\nTEST(_F|_P)?\\([A-Za-z0-9]+,[ \n]+[A-Za-z0-9]+|GTEST_SKIP" found "${code}")
    list(TRANSFORM found REPLACE ".*\\(([A-Za-z0-9]+),[ \n]+" "\\1.")
    set(in_file ${found})
    list(REMOVE_ITEM in_file GTEST_SKIP)
    list(APPEND all ${in_file})
    set(latest ${in_file})
    foreach(item IN LISTS found)
      if(item STREQUAL "GTEST_SKIP")
        list(APPEND skipping ${latest})
      else()
        set(latest ${item})
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES skipping)
  set(${cases} ${all} PARENT_SCOPE)
  set(${may_skip} ${skipping} PARENT_SCOPE)
endfunction()

# One process, which runs CASES. Its status is 77 if it has skipped any: see support/main.cpp.
function(reel_add_process name program)
  cmake_parse_arguments(PARSE_ARGV 2 run "" "" "CASES;ENVIRONMENT")
  list(TRANSFORM run_CASES REPLACE "(.+)" "\\1:*/\\1/*:\\1/*")
  list(JOIN run_CASES ":" filter)
  if(name MATCHES "^Driver\\.")
    string(APPEND filter "-*/Vulkan*") # Another GL driver changes nothing for these.
  endif()
  # Relative, as under Wine an absolute path would need a drive.
  file(RELATIVE_PATH results "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_BINARY_DIR}/test-results")
  # In a file, as the filter may be longer than a command line can be on Windows.
  file(CONFIGURE OUTPUT "flags/${name}.txt" CONTENT "--gtest_filter=${filter}\n")
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 "--gtest_flagfile=flags/${name}.txt"
    "--gtest_output=json:${results}/${name}.json")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    FAIL_REGULAR_EXPRESSION "= 0 tests from|=] 0 tests from" ENVIRONMENT "${run_ENVIRONMENT}")
endfunction()

# The `cases` that match `pattern` share a process, as loading Mesa and FFmpeg takes longer than most
# tests do. Each of `may_skip` has its own, named `prefix` + Suite.Case, so that ctest shows a skip.
function(reel_add_tests name prefix program pattern)
  list(FILTER cases INCLUDE REGEX "${pattern}")
  foreach(case IN LISTS may_skip)
    if(case IN_LIST cases)
      list(REMOVE_ITEM cases ${case})
      reel_add_process(${prefix}${case} ${program} CASES ${case} ENVIRONMENT ${ARGN})
      set_property(GLOBAL APPEND PROPERTY REEL_TESTS_THAT_MAY_SKIP ${prefix}${case})
    endif()
  endforeach()
  if(cases)
    reel_add_process(${name} ${program} CASES ${cases} ENVIRONMENT ${ARGN})
  endif()
endfunction()

reel_find_tests(cases may_skip ${sources})
if(WIN32)
  # Wine reads a process's own memory as a debugger does, whatever protects a page.
  list(FILTER cases EXCLUDE REGEX "^GuardedCopyTest\\.")
endif()
if(NOT REEL_EXR)
  list(FILTER cases EXCLUDE REGEX "^ScreenshotTest\\.(.*Exr|ConvertsAlpha|SavesEveryBit)")
endif()
list(TRANSFORM cases REPLACE "\\..*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
  reel_add_tests(${suite} "" reel-tests "^${suite}\\.")
endforeach()

if(TEST VulkanPixelsTest)
  # lavapipe compiles a shader during its first readback, for which Reel waits only ten seconds.
  set_tests_properties(VulkanPixelsTest PROPERTIES PROCESSORS 2)
endif()

# Runs the tests that use GL once more, with Mesa made to act as another driver.
foreach(source IN LISTS sources)
  file(STRINGS "${source}" uses_gl REGEX "headless::Context|reader_host")
  if(uses_gl AND NOT source MATCHES "/vulkan/[^/]*$")
    list(APPEND gl_sources "${source}")
  endif()
endforeach()
reel_find_tests(gl_suites unused ${gl_sources})
list(TRANSFORM gl_suites REPLACE "\\..*" "")
list(REMOVE_DUPLICATES gl_suites)
function(reel_add_driver name)
  list(REMOVE_ITEM gl_suites HostStateTest ${left_out_on_${name}})
  list(JOIN gl_suites "|" rest)
  reel_add_tests(Driver.${name}.HostState Driver.${name}. reel-tests "^HostStateTest\\." ${ARGN})
  reel_add_tests(Driver.${name}.Rest Driver.${name}. reel-tests "^(${rest})\\." ${ARGN})
endfunction()

# It measures the whole process, in which zink's own caches and threads keep growing.
set(left_out_on_Zink LeakTest)
reel_add_driver(LikeAGpu force_gl_renderer=FakeGPU)
reel_add_driver(Zink GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink LIBGL_ALWAYS_SOFTWARE=1
  force_gl_renderer=FakeGPU "XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}")
reel_add_driver(Threaded mesa_glthread=true force_gl_renderer=FakeGPU)
reel_add_driver(Exactly32 MESA_GL_VERSION_OVERRIDE=3.2 MESA_GLSL_VERSION_OVERRIDE=150
  MESA_GLES_VERSION_OVERRIDE=3.1 force_gl_renderer=FakeGPU)
reel_add_tests(Driver.Softpipe Driver.Softpipe. reel-tests "^DestroyedContextTest\\."
  GALLIUM_DRIVER=softpipe)

set(newer_extensions ARB_buffer_storage EXT_buffer_storage ARB_viewport_array
  ARB_transform_feedback2 ARB_compute_shader)
list(JOIN newer_extensions " -GL_" hidden)
reel_add_tests(Driver.Oldest Driver.Oldest. reel-tests
  "(Guest|Source|HostDrawing|Blending|MixedBlur)Test\\.|^(Read|Pick)Test\\."
  MESA_GL_VERSION_OVERRIDE=3.3COMPAT MESA_GLES_VERSION_OVERRIDE=3.0 REEL_TEST_OLDEST_GL=1
  "MESA_EXTENSION_OVERRIDE=-GL_${hidden}")

add_subdirectory(faults)
if(WIN32)
  return()
endif()
add_subdirectory(hardware)
if(REEL_BUILD_COMMAND)
  add_subdirectory(preload)
endif()
if(REEL_PYTHON)
  # mypy needs the stubs that the build writes, so it is a test and not a part of tools/lint.
  set(package_folder "${PROJECT_BINARY_DIR}/python")
  add_test(NAME Python COMMAND "${REEL_PYTHON}" -m pytest --quiet "${PROJECT_SOURCE_DIR}/python/tests")
  add_test(NAME PythonTypes WORKING_DIRECTORY "${package_folder}" COMMAND "${REEL_PYTHON}" -m mypy
    --config-file "${PROJECT_SOURCE_DIR}/pyproject.toml" --package reel)
  set_tests_properties(Python PROPERTIES
    ENVIRONMENT "PYTHONPATH=${package_folder};PYTHONDONTWRITEBYTECODE=1")
endif()
if(NOT REEL_SANITIZE)
  add_subdirectory(programs)
  add_subdirectory(adoption)
endif()
