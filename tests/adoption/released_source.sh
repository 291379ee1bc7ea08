#!/usr/bin/env bash
# The samples and the manual's examples of version 0.1.0 compile and run, unedited, on today's library.
# shellcheck source=tests/adoption/common.sh
source "$REEL_SOURCE/tests/adoption/common.sh"

release=560e6bd
if ! git -C "$REEL_SOURCE" cat-file -e "$release^{commit}"; then
  [[ -z ${CI:-} ]] || fail "CI needs a clone with its history"
  skip "this copy of the source has no history"
fi

# In the build folder, so that a second run compiles only what has changed.
tree="$REEL_BUILD/released"
mkdir -p "$tree"
git -C "$REEL_SOURCE" archive "$release" README.md docs samples tests/programs | tar -x -C "$tree"
write_examples "$tree"
for language in c cpp; do
  cat "all.$language" "$REEL_SOURCE/tests/adoption/released/examples_host.$language.in" >"$tree/all.$language"
done
quietly cmake -S "$REEL_SOURCE/tests/adoption/released" -B "$tree/build" -G Ninja \
  "-DRELEASE=$tree" "-DREEL_SOURCE=$REEL_SOURCE" "-DREEL_BUILD=$REEL_BUILD"
quietly cmake --build "$tree/build" --parallel "$(nproc)"
PATH="$tree/build/bin:$PATH"

run_all() {
  local sample language example
  settings-fields
  for sample in reel-minimal reel-minimal-c reel-sdl-gles reel-headless; do "$sample" "$sample.mp4"; done
  reel-reader >answers
  reel-reader-c c.png >>answers
  reel-game --autoplay --seconds 0.2 --size 160x90 --save-session run.txt --record game.mp4 --set mode=offline
  reel-trailer run.txt -o trailer.mp4 --seconds 0.1 --set size=160x90 --set profile=web
  for language in c cpp; do
    while read -r example; do
      mkdir -p "$example/clips"
      (cd "$example" && "examples-$language" "$example") || { head -1 "$example.$language"; return 1; }
    done < <(grep -oP '^void \Kblock\d+' "all.$language")
  done
}
quietly xvfb-run -a bash -ec "$(declare -f run_all); run_all"

for sample in reel-minimal reel-minimal-c reel-sdl-gles reel-headless game trailer; do
  (($(probe "$sample.mp4" nb_read_frames) > 5)) || fail "$sample has recorded too little"
done
expect "the readers' answers" "$(grep -cxE 'under the cursor: 2|the frame matches|red: 51' answers)" 3
