#!/usr/bin/env bash
# The man page has every flag that --help has, and bash completes them.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

reel manual >reel.1
expect "groff's warnings" "$(groff -man -ww -z reel.1 2>&1)" ""
groff -man -Tascii -P-cbou reel.1 >manual.txt

# shellcheck source=/dev/null
source <(reel completion bash)
# offers WORDS...: what Tab offers for the last one.
offers() {
  COMP_WORDS=(reel "$@")
  COMP_CWORD=$#
  COMPREPLY=()
  _reel 2>/dev/null || true
  echo "${COMPREPLY[*]}"
}

expect "the subcommands" "$(offers '')" "$(reel --help | sed '1,/^Subcommands/d' | grep -oP '^  \K[a-z]+' | xargs)"
for subcommand in $(offers ''); do
  grep -q "^REEL ${subcommand^^}$" manual.txt || fail "the man page lacks reel $subcommand"
  offered=" $(offers "$subcommand" --) "
  flags=$(reel "$subcommand" --help | grep -oP '^  (-\w,)?\K--[a-z-]+(?= |$)') || fail "reel $subcommand lists no flag"
  for flag in $flags; do
    grep -qE -- "^ +(-\w, )?$flag( |$)" manual.txt || fail "the man page lacks $flag"
    [[ $offered == *" $flag "* ]] || fail "bash does not offer reel $subcommand $flag"
  done
done

touch 'a clip.mp4'
mkdir album
expect "the modes" "$(offers record --mode '')" "realtime offline"
expect "the modes after =" "$(offers record --mode = off)" offline
expect "the codecs" "$(offers record --codec h)" "h264 hevc"
expect "the choices of a flag that is no setting" "$(offers record --readback '')" "auto ring direct"
expect "the offers for a number" "$(offers record --fps '')" ""
expect "the outputs" "$(offers record -o 'a ')" "a clip.mp4"
expect "the folders" "$(offers record --clips a)" album
expect "the verbs" "$(offers ctl sa)" save
expect "the programs" "$(offers record -o x.mp4 -- glxgear | tr ' ' '\n' | grep -xm1 glxgears)" glxgears
