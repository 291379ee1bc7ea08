find_package(glm REQUIRED)

reel_add_module(reel_reader USES reel_gl reel_image)
target_link_libraries(reel_reader PRIVATE glm::glm)
