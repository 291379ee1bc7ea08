reel_add_module(reel_core USES reel_base)
target_include_directories(reel_core PUBLIC ../include)
