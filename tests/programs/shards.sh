#!/usr/bin/env bash
# Four shards that GNU parallel runs, once joined, are the same as one run. A rerun skips them.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

settings=(size=128x72 fps=29.97 motion-blur=4 shutter=180 supersample=2)
shards() { PARALLEL_HOME="$work" parallel -j2 export-shard "$1-{}.mkv" 'shard={}/4' "${settings[@]}" "$2" ::: 1 2 3 4; }
frames() { ffmpeg -v error -i "$1" -an -f framemd5 - | grep -v '^#'; }
samples() { ffmpeg -v error -i "$1" -vn -f s16le - | md5sum; }

export-shard whole.mkv "${settings[@]}" lossless=true 2>/dev/null
shards exact lossless=true 2>/dev/null
reel join -o joined.mkv exact-*.mkv
expect "the number of frames" "$(frames joined.mkv | wc -l)" 60
expect "the picture" "$(frames joined.mkv)" "$(frames whole.mkv)"
expect "the sound" "$(samples joined.mkv)" "$(samples whole.mkv)"

truncate --size=-3000 exact-3.mkv
if reel join -o cut.mkv exact-*.mkv 2>refusal; then fail "a shard that is cut off was joined"; fi
grep -q 'exact-3.mkv.*unfinished' refusal || fail "the refusal is: $(<refusal)"
shards exact lossless=true 2>rerun
expect "the number of shards skipped" "$(grep -c 'earlier run' rerun)" 3
reel join -o joined.mkv --overwrite exact-*.mkv
expect "the picture after the rerun" "$(frames joined.mkv)" "$(frames whole.mkv)"

# The AAC is encoded once, from the same samples, so it is exactly that of a run with no joints.
export-shard whole.mp4 "${settings[@]}" 2>/dev/null
shards web crf=20 2>/dev/null
reel join -o joined.mp4 web-*.mkv
expect "the joined H.264" "$(probe joined.mp4 codec_name,r_frame_rate,duration,nb_read_frames)" \
  "$(probe whole.mp4 codec_name,r_frame_rate,duration,nb_read_frames)"
expect "the AAC" "$(samples joined.mp4)" "$(samples whole.mp4)"

# Another program's audio may be longer or shorter than its video.
for seconds in 3 0.5; do
  ffmpeg -v error -y -f lavfi -i testsrc2=s=96x64:r=10:d=1 -f lavfi -i "sine=r=48000:d=$seconds" other.mp4
  reel join -y -o fitted.mp4 other.mp4
  expect "the lengths after a join with $seconds s of audio" \
    "$(ffprobe -v error -show_entries stream=duration -of csv=p=0 fitted.mp4 | xargs printf '%.2f ')" "1.00 1.00 "
done
