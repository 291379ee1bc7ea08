#!/usr/bin/env bash
# The demo file of docs/guides/demo-in-ci.md, rendered by its workflow's own commands, gives the videos that the
# guide describes.
# shellcheck source=tests/programs/render_common.sh
source "$REEL_SOURCE/tests/programs/render_common.sh"

guide="$REEL_SOURCE/docs/guides/demo-in-ci.md"
# shellcheck disable=SC2016
sed -n '/^```toml$/,/^```$/{/^```/!p}' "$guide" >demo.toml
sed -n '/- name: Render the demo$/,/- uses:/s/^ \{10\}//p' "$guide" >render.sh
quietly bash -e render.sh

expect "the site" "$(echo site/*)" "site/demo.gif site/demo.mp4 site/index.html"
expect "the MP4" "$(probe site/demo.mp4 codec_name,width,height,r_frame_rate,nb_read_frames)" h264,640,480,30/1,117
expect "the GIF" "$(probe site/demo.gif codec_name,width,height)" gif,320,240
within "the GIF's length" "$(duration site/demo.gif)" 3.8 4

# count FILE TIME CONDITION: the pixels of that frame, at 320x240, for which it holds. It may use x, y, r, g and b.
count() {
  ffmpeg -v error -i "$1" -an -vf "fps=30,trim=start=$2,scale=320:240" -frames:v 1 -pix_fmt rgb24 -f rawvideo - |
    od -An -v -tu1 -w3 |
    awk "{ x = (NR - 1) % 320; y = int((NR - 1) / 320); r = \$1; g = \$2; b = \$3 } $3 { ++n } END { print n + 0 }"
}
# The gears are pure red, green and blue, so only a label has all three.
caption='y < 40 && r > 150 && g > 150 && b > 150'
key='y > 200 && r > 150 && g > 150'
lit_face='r > 180 && g < 60'
for video in site/demo.mp4 site/demo.gif; do
  first=$(count $video 0.5 "$caption")
  within "the letters of the first caption in $video" "$first" 50 500
  within "the letters of the longer second caption in $video" "$(count $video 2 "$caption")" $((first * 3 / 2)) 1500
  expect "the keys before the first press in $video" "$(count $video 0.5 "$key")" 0
  within "the label of the arrow key in $video" "$(count $video 2 "$key")" 200 1500
  within "the red gear's face in the light in $video" "$(count $video 0.5 "$lit_face")" 8000 20000
  within "that face when it has turned away in $video" "$(count $video 3.5 "$lit_face")" 0 3000
done

# pictures FIRST END: how many different ones those frames have, between the caption and the keys.
pictures() {
  ffmpeg -v error -i site/demo.mp4 -an -vf "trim=start_frame=$1:end_frame=$2,crop=640:320:0:80,mpdecimate" \
    -fps_mode passthrough -f framemd5 - | grep -vc '^#'
}
expect "the pictures while the gears turn" "$(pictures 0 30)" 30
expect "the pictures after A has stopped them" "$(pictures 87 117)" 1
