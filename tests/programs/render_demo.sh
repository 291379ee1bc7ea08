#!/usr/bin/env bash
# Captions, keys, zooms, speeds and waits give exactly these pixels and frames, and the same hashes.
# shellcheck source=tests/programs/render_common.sh
source "$REEL_SOURCE/tests/programs/render_common.sh"
render+=(--headless 320x240)

# plays HABIT STEPS [ARGUMENTS...]
plays() {
  printf '%b' "$2" >input.txt
  renders --input input.txt "${@:3}" -- timed-program "$1"
}

# Keeps each pixel of out.mkv that is not black, as FRAME X Y COLOUR.
read_pixels() {
  ffmpeg -v error -i out.mkv -an -pix_fmt rgb24 -f rawvideo - | od -An -v -tx1 -w3 | tr -d ' ' |
    awk '$1 != "000000" { n = NR - 1; print int(n / 8192), n % 128, int(n / 128) % 64, $1 }' >pixels
}
frames_with() { awk -v colour="$1" '$4 == colour { print $1 }' pixels | uniq | xargs; }

# box FRAME COLOUR: the left, top, right and bottom of the pixels that match, but for a bar at the left edge.
box() {
  awk -v frame="$1" -v colour="$2" '$1 == frame && $2 > 1 && $4 ~ colour {
    if (!n++) { l = r = $2; t = $3 }
    if ($2 < l) l = $2; if ($2 > r) r = $2; b = $3
  } END { if (n) print l, t, r, b }' pixels
}
width() { box "$@" | awk '{ print $3 - $1 + 1 }'; }
middle() { box "$@" | awk '{ print ($1 + $3 + 1) / 2 }'; }

# One file is the whole demo. Its program draws only at its start.
cat >demo.toml <<'END'
program = ["timed-program", "on-demand"]
output = ["replaced.mp4", "replaced.gif"]
second = { profile = "readme" }
steps = '''
wait 1f
caption i
wait 1f
caption <b>i</b>
wait 1f
caption "א 🟥" at top
wait 1f
caption ببب
wait 1f
caption ب‌ب‌ب
wait 1f
caption 日本語 🟥
wait 1f
caption "a caption that is too long for one line" for 1f
wait 2f
'''
END
renders demo.toml
red='^[d-f].[2-5].[2-5].'
read_pixels
! grep -q font said || fail "a font is missing: $(<said)"
expect "the frames with a caption" "$(frames_with 141414)" "1 2 3 4 5 6 7"
expect "the caption's bottom" "$(box 1 . | cut -d' ' -f4)" 57
within "the caption's middle" "$(middle 1 .)" 63 65
within "the width of markup that stays text" "$(width 2 .)" $(($(width 1 .) + 35)) 116
expect "the top of a caption at the top" "$(box 3 . | cut -d' ' -f2)" 6
within "the place of an emoji that follows Hebrew" "$(middle 3 "$red")" 50 62
within "the width of Arabic letters that are joined" "$(width 4 .)" 15 $(($(width 5 .) - 5))
within "the width of a red emoji" "$(width 6 "$red")" 6 14
within "the height of a caption that wraps" "$(box 7 . | awk '{ print $4 - $2 + 1 }')" 20 26
expect "the program's own pixels" "$(grep -c '^[0-8] [01] .* ffffff' pixels)" $((9 * 64))

plays steady 'at 2f\nhold a for 2f\nat 20f\nclick 64 20\nat 28f\ncaption \xf4\x8f\xbf\xbd' --fps 10 --show-keys
read_pixels
grep -qF 'line 6: no font has' said || fail "a character with no font is told as: $(<said)"
expect "the frames with a key that is held, or a ring" "$(frames_with ffcc33)" "2 3 21 22"
expect "the frames with a key that was released" "$(frames_with e1e1e1)" "$(seq -s ' ' 4 13)"
expect "the ring" "$(box 21 ffcc33)" "57 13 70 26"

# The bar stops at 9. At 4x it is four pixels wide, and on the way its middle starts and ends slowly.
plays poll 'at 10f\nzoom 32x8+0+20 in 6f\nat 17f\nmove 20 24\ncursor on\nwait 1f\nzoom out in 0s\nwait 1f'
read_pixels
expect "the zoomed bar" "$(box 16 '^[89a-f]')" "36 0 39 63"
expect "the bar's way" "$(for frame in {9..15}; do middle "$frame" '^[89a-f]'; done | xargs)" \
  "9.5 10.5 13.5 19 26.5 34 38"
expect "the zoomed cursor" "$(awk '$1 == 17 && $2 > 45 && $4 == "ffffff" { print $2, $3; exit }' pixels)" "83 36"
expect "the bar after the zoom" "$(awk '$1 == 18 && $3 == 0 { print $2, $4 }' pixels)" "9 ffffff"
plays poll 'at 10f\nzoom 16x16+4+0 in 0s\nwait 1f\ncaption "Hi" for 2f' --crop 64x64+4+0 --filter nearest \
  --size 128x64
read_pixels
expect "the zoomed bar of a crop, between black bars" "$(box 10 .)" "52 0 55 63"
within "the middle of a caption in a crop" "$(middle 11 141414)" 63 65
expect "the frames of a timed caption at the script's end" "$(frames_with 141414)" "11 12"

steps='at 2f\nspeed 3\ncaption Hi\nhold a\nat 9f\nspeed 0.5\nzoom 64x64+0+0 in 1f\nat 11f\nspeed 1\nkeys on\nat 13f\n'
plays queue "$(printf '%b' "$steps" | grep -E '^(at|hold)')\nscreenshot whole.png\nscreenshot part.png region 8x4+10+0"
plain=$(figure '.frame_hashes[:13]')
plays queue "$steps"
expect "the hashes" "$(figure .frame_hashes)" "$plain"
expect "the frames at each speed" "$(bar_places out.mkv)" "0 1 2 5 8 9 9 10 10 11 12"
expect "the sound, which only the normal speed has" "$(stretches out.mkv)" "1:1-1469 6615:8085-9554"
plays steady 'speed 0.5\nwait 2f' --fps 30 --motion-blur 2 --shutter 360
expect "slow motion that is made of sub-frames" "$(bar_places out.mkv)" "0 1 2 3"

# The bar is at 13 in the pictures. Hidden or not, the input comes in the frame after the match.
steps='hide\nwait-for whole.png\nshow\nhold a\nwait 2f\ncompare whole.png region 100x64+28+0\nspeed 50\n'
steps+='wait-for part.png region 8x4+10+0\nspeed 1\nrelease a\nwait 2f\n'
while_busy plays input "$steps"
expect "the input after the waits" "$(xargs <printed)" "14:key65=1 char97 142:key65=0"
expect "the frames around the waits" "$(bar_places out.mkv)" "14 15 16 66 116 14 15"
for shard in 1 2; do
  quietly reel render -o "part-$shard.mkv" --shard $shard/2 --frames 7 --lossless --input input.txt \
    --headless 320x240 -- timed-program input
done
quietly reel join -o joined.mkv part-?.mkv
expect "the frames of their shards" "$(bar_places joined.mkv)" "14 15 16 66 116 14 15"

# The caption and the zoom end during the wait, and add nothing after it.
plays poll 'caption "a" for 1min\ncaption "b" for 5f\nzoom out in 4f\nwait-for still for 3f'
expect "the frames until the window is still" "$(bar_places out.mkv)" "$(seq -s ' ' 0 9) 9 9 9"

# fails TEXT STEPS [ARGUMENTS...]
fails() {
  printf '%b' "$2" >input.txt
  refused 125 "$1" "${render[@]}" --input input.txt "${@:3}" -- timed-program steady
}
fails 'line 2: wait-for timed out after 0.1 s: 4 pixels differ from "part.png"' \
  'wait 2f\nwait-for part.png region 8x4+50+0 timeout 6f\nwait 1s'
expect "the frames before the timeout" "$(figure .frames.encoded)" 8
expect "the picture of the difference" "$(probe part-difference.png width,height)" 8,4
fails 'line 1: the video ends before this step' 'wait-for still' --frames 3
fails 'line 1: a shard needs the length of the whole' 'wait-for still' --shard 1/2
echo text >text.png
fails 'line 1: cannot compare with "text.png": it is not a PNG' 'wait-for text.png'

# In real time. The program draws only for input, so Reel must make the frames that have a caption.
printf 'hide\nscreenshot first.png\nwait-for first.png\nwait-for still for 2f\nshow\nwait 2f\n' >input.txt
printf 'caption Hi\nwait 3f\n' >>input.txt
record=(reel record -o out.mkv --overwrite --lossless --no-sound --fps 10 --headless 320x240 --input input.txt)
quietly "${record[@]}" -- timed-program on-demand
read_pixels
expect "the recorded frames with a caption" "$(frames_with 141414), of $(probe out.mkv nb_read_frames)" "2 3 4, of 5"
echo 'speed 2' >input.txt
refused 125 'line 1: a video in real time cannot change its speed' "${record[@]}" -- true

# With no script the keys are the user's. glxgears asks for no releases, and a key must not stay held.
start_display
reel record -o own.mkv --lossless --no-sound --fps 10 --show-keys -- glxgears -geometry 128x64 >/dev/null &
eventually status_is '.frames.captured > 0'
shows() {
  reel ctl screenshot "$((++shot)).png" >/dev/null
  [[ $(ffmpeg -v error -i $shot.png -pix_fmt rgb24 -f rawvideo - | od -An -v -tx1 -w3) == *"$1"* ]]
}
shot=0
xdotool mousemove 20 20 keydown a
eventually shows 'ff cc 33'
xdotool keyup a
is_released() { ! shows 'ff cc 33'; }
eventually is_released
reel ctl stop
wait $!

# wrong TEXT TOML [FLAG...]
wrong() {
  printf '%b' "$2" >bad.toml
  refused 125 "$1" reel render bad.toml -o out.mp4 "${@:3}"
}
wrong 'bad.toml, line 5: "clik" is not a step' "\xef\xbb\xbfprogram = 'true'\r\nsteps = '''\r\nwait 1s\r\n\r\nclik\r\n'''\r\n"
wrong 'bad.toml, line 3: there is no picture' 'program = "true"\nsteps = ["wait 1s", "hide",\n"wait-for no.png"]'
wrong 'line 1: give the program and each argument as a list' 'program = "./game --level 2"'
wrong 'unknown key "step"; did you mean "steps"?' 'step = "wait 1s"'
wrong 'give steps or input, and not both' 'steps = "wait 1s"\ninput = "input.txt"'
wrong 'name the program' 'steps = "wait 1s"'
wrong 'line 1: the text holds a null character' 'program = "true\\u0000 or not"'
wrong 'the path is empty' 'program = "true"\nsteps = "wait 1s"' -o ""
wrong 'cannot write "rtmp...": a stream' 'program = "true"' -t 1 -o rtmp:/server.invalid/live/KEY
wrong 'bad.toml: it has over 4096 dots and brackets' "$(printf 'a.%.0s' {1..300000})a = 1"
dots=$(printf '.[%.0s' {1..5000})
wrong 'name the program' "title = \"\"\"\\\\\"$dots\"\"\"\" # $dots\njob = '$dots'"
wrong 'at most 1000 entries' "[metadata]\n$(printf 'k%d = 1\n' {1..1001})"
wrong "line 2: a marker's title may have at most" "program = 'true'\nsteps = 'marker $(printf '%02000d' 0)'"
