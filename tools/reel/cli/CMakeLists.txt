find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(ReelText REQUIRED IMPORTED_TARGET pangocairo>=1.44)
# The work is all in the library, and the parsers take long to optimise.
add_compile_options("$<$<CONFIG:Release>:-O1>")
set(CMAKE_UNITY_BUILD ON)

# It links the library's modules, since it shares logic with them that libreel does not export.
set(shared command_line.cpp ctl.cpp options.cpp terminal.cpp)
add_library(reel_cli STATIC ${shared})
target_link_libraries(reel_cli
  PUBLIC reel_launch reel_internals fmt::fmt PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)
reel_share_headers(reel_cli)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources ${shared} main/ctl.cpp)
add_executable(reel_subcommands ${sources})
target_link_libraries(reel_subcommands PRIVATE
  reel_cli reel_script nlohmann_json::nlohmann_json PkgConfig::ReelText ${CMAKE_DL_LIBS})
set_target_properties(reel_subcommands PROPERTIES OUTPUT_NAME reel)

add_executable(reel-ctl main/ctl.cpp)
target_link_libraries(reel-ctl PRIVATE reel_cli)
target_link_options(reel-ctl PRIVATE LINKER:--as-needed)

# Without BUILD_WITH_INSTALL_RPATH, CMake pads the path with empty entries, which mean the current folder.
set_target_properties(reel_subcommands reel-ctl PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/reel"
  INSTALL_RPATH "$ORIGIN/.." BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS reel_subcommands reel-ctl DESTINATION "${CMAKE_INSTALL_LIBDIR}/reel")

add_executable(reel_command main/dispatch.c)
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(reel_command PRIVATE REEL_BIN_TO_LIB="${bin_to_lib}")
set_target_properties(reel_command PROPERTIES OUTPUT_NAME reel)
add_dependencies(reel_command reel_subcommands reel-ctl)
if(TARGET reel_shim)
  add_dependencies(reel_command reel_shim)
endif()
install(TARGETS reel_command)
include(ShellHelp.cmake)
