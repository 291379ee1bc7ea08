include(CMakeDependentOption)

# These belong to the whole build, so a subproject leaves them to its host.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build libreel as a shared library" ON)
  option(BUILD_TESTING "Build the tests" ON)
  option(CMAKE_INSTALL_RPATH_USE_LINK_PATH "Once installed, still find an FFmpeg outside the system's folders" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

option(REEL_BUILD_ENCODER "Build libreel, which needs FFmpeg, beside libreel-capture" ON)
cmake_dependent_option(REEL_BUILD_COMMAND "Build the reel command"
  ${PROJECT_IS_TOP_LEVEL} "REEL_BUILD_ENCODER;LINUX" OFF)
cmake_dependent_option(REEL_BUILD_SAMPLES "Build the samples"
  ${PROJECT_IS_TOP_LEVEL} REEL_BUILD_ENCODER OFF)
cmake_dependent_option(REEL_BUILD_BENCHMARK "Build reel-bench"
  ${PROJECT_IS_TOP_LEVEL} "REEL_BUILD_ENCODER;LINUX" OFF)
cmake_dependent_option(REEL_BUILD_FUZZERS "Build reel-fuzz, as the preset fuzz does"
  OFF REEL_BUILD_COMMAND OFF)
find_path(REEL_VULKAN_HEADERS vulkan/vulkan_core.h)
find_program(REEL_GLSLANG NAMES glslangValidator glslang DOC "The compiler of Vulkan shaders")
cmake_dependent_option(REEL_VULKAN "Record Vulkan programs too"
  ON "REEL_VULKAN_HEADERS;REEL_GLSLANG" OFF)
option(REEL_JPEG "Save JPEG screenshots, with libjpeg-turbo" ON)
option(REEL_WEBP "Save WebP screenshots and animations, with libwebp" ON)
option(REEL_EXR "Save EXR screenshots, with OpenEXR" ON)
option(REEL_INSTALL "Give Reel's files to cmake --install" ${PROJECT_IS_TOP_LEVEL})
set(REEL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(build_tests OFF)
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING AND REEL_BUILD_ENCODER)
  set(build_tests ON)
endif()
# pip names its own Python, and `tools/setup --test` fetches one for the tests.
set(tests_python "${PROJECT_SOURCE_DIR}/build/conda-python/bin/python")
if(SKBUILD)
  set(REEL_PYTHON "${Python_EXECUTABLE}")
elseif(NOT REEL_PYTHON AND build_tests AND LINUX AND NOT REEL_SANITIZE AND NOT CMAKE_CROSSCOMPILING
       AND EXISTS "${tests_python}")
  set(REEL_PYTHON "${tests_python}")
endif()
if(REEL_INSTALL OR REEL_BUILD_COMMAND OR REEL_BUILD_BENCHMARK)
  include(GNUInstallDirs)
endif()
