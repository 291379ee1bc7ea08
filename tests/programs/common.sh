# shellcheck shell=bash
# Sourced by each script: it works in a folder of its own, with the built programs on the path.
set -euo pipefail
PATH="$REEL_BUILD/bin:$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

skip() {
  echo "SKIPPED: $*" >&2
  exit 77
}

# expect WHAT ACTUAL EXPECTED
expect() {
  [[ "$2" == "$3" ]] || fail "$1 is '$2', not '$3'"
}

# probe FILE ENTRIES: the video stream's entries, separated by commas.
probe() {
  ffprobe -v error -select_streams v -count_frames -show_entries "stream=$2" -of csv=p=0 "file:$1"
}

# The number of different pictures in a video.
distinct_frames() {
  ffmpeg -v error -i "file:$1" -an -vf mpdecimate -fps_mode passthrough -f framemd5 - | grep -vc '^#'
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || fail "$*"$'\n'"$output"
}
