reel_add_module(reel_core PIXEL_LOOPS USES reel_base)
target_include_directories(reel_core PUBLIC ../include)
