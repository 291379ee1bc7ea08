#!/usr/bin/env bash
# Whatever encoders this FFmpeg has, each container's defaults give a file that plays.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

for extension in mp4 mkv mov webm; do
  record-charts "offline.$extension" 20
  check-charts "offline.$extension" 20
  command -v reel-game >/dev/null || continue

  SDL_AUDIODRIVER=dummy xvfb-run -a reel-game --seconds 0.5 --size 160x90 --record "live.$extension"
  expect "the player's complaints" \
    "$(ffmpeg -v error -i "live.$extension" -map 0:v -map 0:a -f null - 2>&1)" ""
  expect "the size of live.$extension" "$(probe "live.$extension" width,height)" 160,90
  echo "$extension: $(probe "live.$extension" codec_name,profile)"
done

command -v reel-game >/dev/null || skip "the rest needs the sample game"
xvfb-run -a reel-game --seconds 0.1 --size 160x90 --record web.mp4 --set mode=offline --set profile=web
expect "the frames for the web" "$(probe web.mp4 nb_read_frames)" 6
