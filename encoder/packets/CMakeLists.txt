reel_add_module(reel_packets USES reel_core)
