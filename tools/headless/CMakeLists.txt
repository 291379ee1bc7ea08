# GL with no display, for the tests and the benchmark.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
add_library(reel_headless STATIC headless_context.cpp)
reel_share_headers(reel_headless)
target_link_libraries(reel_headless PUBLIC OpenGL::OpenGL OpenGL::EGL)
