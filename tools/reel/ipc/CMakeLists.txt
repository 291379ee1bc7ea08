# What the reel command and its shim in the program share. It uses only the system's libraries.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reel_ipc STATIC ${sources})
target_include_directories(reel_ipc PUBLIC
  "${PROJECT_SOURCE_DIR}/base/include" "${PROJECT_SOURCE_DIR}/capture/include")
reel_share_headers(reel_ipc)
