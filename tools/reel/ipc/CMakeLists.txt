# What the reel command and its shim in the program share. It uses only the system's libraries.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reel_link STATIC ${sources})
target_include_directories(reel_link PUBLIC
  "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/capture/include")
