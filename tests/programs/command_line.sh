#!/usr/bin/env bash
# The command takes flags and values as people type them, and answers in the same terms.
# shellcheck source=tests/programs/render_common.sh
source "$REEL_SOURCE/tests/programs/render_common.sh"
start_display

refused 1 'unknown subcommand "recrod"; did you mean "record"?' reel recrod -o out.mp4 -- true
refused 1 'did you mean "ctl stop"?' reel stop
refused 1 'unknown subcommand "dance"; see reel --help' reel dance
refused 1 'did you mean "screenshot"?' reel ctl screnshot
expect "reel help render" "$(reel help render)" "$(reel render --help)"

slip() { refused 125 "$1" reel render -o out.mp4 "${@:2}" -- true; }
slip 'unknown option --framerate; did you mean --fps?' --framerate 30
slip 'unknown option --banana; see reel render --help' --banana
slip 'unknown option --microphone; reel record has it' --microphone
slip 'reel: --fps cannot be "0"' --fps 0
slip 'reel: --skip: "soon" is not a time' --skip soon
slip '--quality and --crf say the same thing' --quality 50 --crf 20
slip '--output-alpha needs an alpha channel; set --alpha' --output-alpha straight
refused 125 'so they need --mode offline' reel record -o out.mp4 --motion-blur 2 -- true
printf 'fps = 30\nbitrat = "1M"\n' >bad.toml
slip 'bad.toml, line 2: unknown key "bitrat"; did you mean "bitrate"?' --config bad.toml
echo precious >there.mp4
refused 125 'choose another name, or set --overwrite' reel render -o there.mp4 -- true

# The time in frames comes before the rate that it depends on.
reel render -o there.mp4 -y -t=3f --title -alpha --skip 00:00:00.2 -fps 10fps --size 144p --codec H265 \
  --preset ultrafast --no-audio -- timed-program steady 2>said
expect "the video" "$(probe there.mp4 codec_name,width,height,nb_read_frames)" hevc,256,144,3
expect "a value that looks like a flag" \
  "$(ffprobe -v error -show_entries format_tags=title -of csv=p=0 there.mp4)" -alpha
expect "the progress" "$(grep -o 'frame [0-9]* of [0-9]*' said | uniq | xargs)" \
  "frame 1 of 3 frame 2 of 3 frame 3 of 3"

printf 'output = ["~/a.mkv", "~/b.gif"]\ntime = 00:00:00.5\nfps = 10\ncontact-sheet = "~/sheet.png"\n' >reel.toml
printf 'input = "~/input.txt"\ncursor = true\n[second]\ncolors = 8\n' >>reel.toml
printf 'move 100 10\nscreenshot ~/shot.png\n' >~/input.txt
reel render --config reel.toml --headless 320x240 -- timed-program steady 2>said
expect "the frames by a settings file" "$(probe ~/a.mkv nb_read_frames)" 5
expect "the screenshot" "$(probe ~/shot.png width,height)" 128,64
sized() { stat -c '%n %s' "$1" | awk '{ print $1, $2 < 1000 ? "(" $2 " bytes)" : sprintf("(%.1f kB)", $2 / 1000) }'; }
expect "the last line" "$(tail -n 1 said)" "reel: wrote $(sized ~/a.mkv), $(sized ~/b.gif), $(sized ~/sheet.png)"
# The second picture starts at 140, 6.
expect "the cursor on the contact sheet" \
  "$(ffmpeg -v error -i ~/sheet.png -vf format=gray,crop=3:1:241:21 -f rawvideo - | od -An -tu1 | xargs)" "255 255 255"

mkdir clips
reel render -o clips --frames 2 --profile readme --colors 16 -- timed-program steady 2>said
expect "the video in a folder" "$(probe clips/timed-program_2*.gif nb_read_frames)" 1
reel record --no-sound -t 2f -- timed-program on-demand 2>said
dated=(timed-program_[0-9][0-9][0-9][0-9]-??-??_??-??-??.mp4)
expect "the video with no -o" "$(probe "${dated[0]}" nb_read_frames)" 2
grep -qF "recorded $(sized "${dated[0]}")" said || fail "its name is told as: $(<said)"

# `reel ctl` starts at once only for as long as it loads none of the large libraries.
expect "the large libraries of reel ctl" \
  "$(LD_DEBUG=files reel ctl --help 2>&1 | grep -cE 'file=lib(avcodec|pulse|xcb|pango)' || true)" 0
[[ $(LD_DEBUG=files reel --version 2>&1) == *file=libavcodec* ]] || fail "the loader lists no library"
