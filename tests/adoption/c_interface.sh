#!/usr/bin/env bash
# The C interface only grows: each line of released_c_interface.txt is still true. For a release,
# copy c_interface.txt from the build folder over that file.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"
[[ $(getconf LONG_BIT) == 64 ]] || skip "the list has the layouts of a 64-bit machine"

describe() {
  cc -E -P -Iinclude include/reel/reel.h | python3 "$REEL_SOURCE/tests/adoption/describe_c_interface.py" >describe.cpp
  c++ -Iinclude describe.cpp -o describe
  ./describe
}
broken_by() { grep -vxFf "$1" "$REEL_SOURCE/tests/adoption/released_c_interface.txt" || true; }

cp -r "$REEL_SOURCE"/{base,capture,encoder}/include .
describe >"$REEL_BUILD/c_interface.txt"
expect "what has changed or gone" "$(broken_by "$REEL_BUILD/c_interface.txt")" ""

# The check itself notices each kind of change, and lets the statistics grow.
sed -i 's/reel_poll(reel_recorder\* recorder/&, int more/; /^REEL_API .* reel_detach(/d' include/reel/c/recorder.h
sed -i 's/^  int32_t x, y;/  int32_t y, x;/; s/^} reel_source;/int more; &/; s/^  REEL_RGBA8,/  REEL_BGRA8,/; t; s/^  REEL_BGRA8,/  REEL_RGBA8,/' include/reel/c/gl.h
sed -i 's/^} reel_stats;/uint64_t more; &/' include/reel/c/base.h
describe >changed.txt
expect "what the check notices" "$(broken_by changed.txt | grep -oP '^[\w.]+' | LC_ALL=C sort | xargs)" \
  "REEL_BGRA8 REEL_RGBA8 reel_detach reel_poll reel_source reel_source.x reel_source.y"
