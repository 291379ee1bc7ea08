reel_add_module(reel_export USES reel_recorder)
