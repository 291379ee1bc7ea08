# The coverage-guided fuzzers. See README.md.
find_package(tomlplusplus REQUIRED)

# The modules that the parsers link, and the files of the command that read its input.
get_property(modules GLOBAL PROPERTY REEL_ALL_MODULES)
list(FILTER modules EXCLUDE REGEX "c_api|deck|reader|spirv|vulkan")
set(command_sources control.cpp options.cpp playback/script_plan.cpp program_audio.cpp
  render/digest.cpp render/render_plan.cpp render/request.cpp run_request.cpp)
list(TRANSFORM command_sources PREPEND "${PROJECT_SOURCE_DIR}/tools/reel/cli/")
add_library(reel_fuzzed STATIC EXCLUDE_FROM_ALL ${command_sources})
target_link_libraries(reel_fuzzed
  PUBLIC ${modules} reel_launch reel_script PRIVATE tomlplusplus::tomlplusplus)
target_include_directories(reel_fuzzed PUBLIC "${PROJECT_SOURCE_DIR}")
# clang-tidy sees these files with the command.
set_target_properties(reel_fuzzed PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# One program, so that the headers are compiled and checked once.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(reel-fuzz EXCLUDE_FROM_ALL ${sources})
target_link_libraries(reel-fuzz PRIVATE reel_fuzzed)
# Reel's connections go to fake_server.cpp, so no input can reach the network.
target_link_options(reel-fuzz PRIVATE -fsanitize=fuzzer "LINKER:--wrap=avio_open2,--wrap=avio_closep")
