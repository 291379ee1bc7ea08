reel_add_room(reel_media USES reel_core)
