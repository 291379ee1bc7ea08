reel_add_module(reel_audio USES reel_ffmpeg reel_packets)
