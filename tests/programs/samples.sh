#!/usr/bin/env bash
# Each sample records a moving picture from a real window, through GLX or EGL.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

for sample in reel-minimal reel-minimal-c reel-sdl-gles; do
  xvfb-run -a "$sample" "$sample.mp4"
  expect "$sample's frame rate" "$(probe "$sample.mp4" r_frame_rate)" 60/1
  (($(distinct_frames "$sample.mp4") > 5)) || fail "$sample's picture does not move"
done

env -u DISPLAY reel-headless headless.mp4
expect "the headless video" "$(probe headless.mp4 width,height,nb_read_frames)" 640,360,120
(($(distinct_frames headless.mp4) > 100)) || fail "the headless picture does not move"

for convert in cpu gpu; do
  xvfb-run -a reel-game --autoplay --seconds 1 --size 320x180 --record "$convert.mp4" \
    --set mode=offline --set "convert=$convert"
  expect "the game's video" "$(probe "$convert.mp4" width,height,nb_read_frames)" 320,180,60
  (($(distinct_frames "$convert.mp4") > 30)) || fail "the game's picture does not move"
done

# What tools/demo records, as on a GPU: only YUV is read back, and the picture is the CPU's.
demo=(xvfb-run -a reel-game --autoplay --seconds 0.3 --size 320x180 --supersample --set mode=offline)
"${demo[@]}" --record software.mp4
force_gl_renderer=FakeGPU "${demo[@]}" --record like-a-gpu.mp4 >report.txt
expect "what was read back" "$(grep -oP 'read back +\K\d+' report.txt)" $((320 * 180 * 3 / 2 / 1000))
psnr=$(ffmpeg -i software.mp4 -i like-a-gpu.mp4 -lavfi psnr -f null - 2>&1 | grep -oP 'average:\K(\d+|inf)')
[[ $psnr == inf ]] || ((psnr >= 35)) || fail "the GPU's path gives another picture: $psnr dB"

sound_of() { ffmpeg -v error -i "file:$1" -vn -f s16le -; }
chapters_of() { ffprobe -v error -show_entries chapter_tags=title -of csv=p=0 "file:$1" | paste -sd,; }

# Offline, the sound is the same at any frame rate.
for fps in 4 10; do
  xvfb-run -a reel-game --autoplay --seconds 8 --size 160x90 --record "$fps.mkv" \
    --set mode=offline --set "fps=$fps" --set audio-codec=pcm
  sound_of "$fps.mkv" >"$fps.raw"
done
expect "the size of eight seconds of sound" "$(stat -c %s 4.raw)" $((8 * 48000 * 4))
cmp 4.raw 10.raw || fail "the game's sound depends on the frame rate"
(($(tr -d '\0' <4.raw | wc -c) > 1000000)) || fail "the game is silent"
expect "the recording's chapters" "$(chapters_of 4.mkv)" "Start,High score"

xvfb-run -a reel-game --autoplay --seconds 8 --size 160x90 --set mode=offline --set fps=4 --set replay=20
expect "the highlight's chapters" "$(chapters_of clips/highlight_*.mp4)" "Start,High score"

# In real time the sound comes from the audio callback, with a device or without.
for driver in dummy none; do
  SDL_AUDIODRIVER=$driver xvfb-run -a reel-game --seconds 1 --size 160x90 --record "$driver.mp4"
  (($(sound_of "$driver.mp4" | tr -d '\0' | wc -c) > 0)) || fail "no sound with driver $driver"
done
