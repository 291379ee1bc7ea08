reel_add_module(reel_ffmpeg USES reel_packets PkgConfig::ReelFFmpeg)
