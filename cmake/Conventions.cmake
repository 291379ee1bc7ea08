# How all of Reel's own code is compiled. These settings end at Reel's directory.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(other_system windows)
if(WIN32)
  set(other_system posix)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports overlap in std::string's own operator+ (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # A new Clang reports a call inside the std::stable_sort of GCC 12's library.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()
if(MSVC)
  # The two warnings are about standard types in exported classes.
  add_compile_options(/utf-8 /permissive- /bigobj /wd4251 /wd4275)
elseif(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC cannot align the stack for AVX there, but spills as if it had (GCC bug 54412).
  add_compile_options(-Wa,-muse-unaligned-vector-move -fno-keep-inline-dllexport)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  # A host's folders may hold another glad or spdlog, and its flags may take away what Reel rests on.
  set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES "")
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-w -fno-fast-math "$<$<COMPILE_LANGUAGE:CXX>:-fexceptions;-frtti>")
  endif()
endif()
if(REEL_SANITIZE)
  add_compile_options(-fsanitize=${REEL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${REEL_SANITIZE})
endif()

# Lets `target`, and all that links it, include the headers of this folder by their paths from the
# root. The root itself is on no include path, so a module cannot include one that it does not link.
function(reel_share_headers target)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" *.hpp)
  list(FILTER headers EXCLUDE REGEX "/include/")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/headers")
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH parent)
    file(RELATIVE_PATH source "${folder}/${parent}" "${PROJECT_SOURCE_DIR}/${header}")
    file(CONFIGURE OUTPUT "${folder}/${header}" CONTENT "#include \"${source}\"\n")
  endforeach()
  target_include_directories(${target} PUBLIC "${folder}")
endfunction()

# A module is one folder of the library. USES names the modules and libraries that it may include.
# A sanitizer's build optimises only the modules with PIXEL_LOOPS, where that saves the tests more
# time than it costs the compiler.
function(reel_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "PIXEL_LOOPS" "" "USES")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_${other_system}\\.cpp$")
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC ${module_USES})
  target_include_directories(${name} PRIVATE .)
  if(WIN32 AND BUILD_SHARED_LIBS)
    target_compile_definitions(${name} PRIVATE REEL_BUILDING_DLL)
  endif()
  if(REEL_SANITIZE AND module_PIXEL_LOOPS)
    # Clang's AddressSanitizer would else misalign the stack on which AVX-512 vectors are passed.
    target_compile_options(${name} PRIVATE -O1
      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-mllvm -asan-stack-dynamic-alloca=0>")
  endif()
  if(REEL_SANITIZE AND NOT CMAKE_UNITY_BUILD)
    # <reel/frame.hpp> gives nearly every file these anyway, so they hide no missing #include.
    target_precompile_headers(${name} PRIVATE <chrono> <functional> <optional> <string>)
  endif()
  reel_share_headers(${name})
  set_property(GLOBAL APPEND PROPERTY REEL_ALL_MODULES ${name})
endfunction()
