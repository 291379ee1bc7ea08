# shellcheck shell=bash
# Sourced by each script that makes an image of the manual. It builds Reel, unless REEL_BUILT is set, puts its
# programs on the PATH, and leaves the script in the repository's root with a temporary folder in $work.
set -euo pipefail
cd "$(dirname "$0")/../.."
if [[ -z ${REEL_BUILT:-} ]]; then
  tools/setup --test
  cmake --preset release --log-level=WARNING
  cmake --build --preset release --parallel "$(nproc)"
fi
PATH="$PWD/build/release/bin:$PATH"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
