#!/usr/bin/env bash
# The shards, input scripts and settings files of version 0.1.0 still open. That version made the shards.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"
cp "$REEL_SOURCE"/tests/adoption/released/files/* .

shard() {
  reel render -o "shard-$1.mkv" --shard "$1/2" --frames 8 --size 32x32 --fps 29.97 --profile web \
    --no-sound --headless 320x320 -- glxgears 2>&1
}
reel join -o old.mp4 shard-1.mkv shard-2.mkv
expect "the joined shards" "$(probe old.mp4 r_frame_rate,nb_read_frames)" 30000/1001,8
[[ $(shard 1) == *"earlier run"* ]] || fail "a finished shard was made again"
rm shard-2.mkv
quietly shard 2
reel join -o mixed.mp4 shard-1.mkv shard-2.mkv
expect "an old shard joined to a new one" "$(probe mixed.mp4 nb_read_frames)" 8

quietly reel render --config settings.toml --input script.txt --headless 320x320 -- glxgears
for video in run.mkv run.mp4; do
  expect "$video" "$(probe "$video" width,height,r_frame_rate)" 64,48,30/1
done
expect "the script's screenshot" "$(probe jump.png width,height)" 300,300

# A default that a flag gives counts as set.
quietly reel render -o a.mkv -o b.mkv --frames 4 --fps 120 --profile archive --lossless=false \
  --second size=32x32 --headless 320x320 -- glxgears
expect "the archive that is not lossless" "$(probe a.mkv codec_name)" h264
expect "the later output's frames" "$(probe b.mkv nb_read_frames)" 4
printf 'profile = "archive"\nlossless = false\n' >lossy.toml
quietly reel render --config lossy.toml -o c.mkv --frames 2 --headless 320x320 -- glxgears
expect "the same from a file" "$(probe c.mkv codec_name)" h264
