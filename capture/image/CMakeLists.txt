reel_add_module(reel_image USES reel_core)
target_link_libraries(reel_image PRIVATE PkgConfig::ReelImages)
