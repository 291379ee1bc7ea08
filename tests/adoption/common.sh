# shellcheck shell=bash
# Builds other projects on Reel, and checks what they record.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

# configure PROJECT FOLDER [CMAKE-ARGUMENTS...]: from a copy, so that it is outside the checkout.
configure() {
  cp -r "$REEL_SOURCE/tests/adoption/$1" .
  quietly cmake -S "$1" -B "$2" -G Ninja "-DREEL_SOURCE=$REEL_SOURCE" "${@:3}"
}

# try_host FOLDER [CMAKE-ARGUMENTS...]
try_host() {
  configure host "$@"
  quietly cmake --build "$1"
  rm -f host.mp4
  "$1/host" host.mp4 >host.log
  expect "the host's video" "$(probe host.mp4 width,height,nb_read_frames)" 64,64,30
  (($(distinct_frames host.mp4) > 5)) || fail "the host's picture does not move"
  grep -q '\[info\] from Reel: ' host.log || fail "Reel's messages did not reach the host's spdlog"
}

# try_screenshot PROGRAM: one that has only the capture library.
try_screenshot() {
  rm -f window.png
  expect "the pixel that it read" "$(xvfb-run -a "$1" window.png)" "red: 51"
  expect "its screenshot" "$(probe window.png codec_name,width,height)" png,320,180
  expect "the FFmpeg that it loads" "$(ldd "$1" | grep -E 'lib(av|sw)' || true)" ""
}

try_charts() {
  rm -f charts.mp4
  "$1" charts.mp4 150
  check-charts charts.mp4 150
}

# try_pkg_config PREFIX
try_pkg_config() {
  local flags libdir
  libdir=$(dirname "$(dirname "$(find "$1" -name reel.pc)")")
  read -ra flags < <(PKG_CONFIG_PATH="$libdir/pkgconfig:${PKG_CONFIG_PATH:-}" \
    pkg-config --cflags --libs reel egl opengl)
  cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$REEL_SOURCE/tests/programs/record_charts.c" \
    "${flags[@]}" "-Wl,-rpath,$libdir" -o record
  try_charts ./record
}

# try_command PREFIX
try_command() {
  rm -f gears.mp4
  "$1/bin/reel" record -o gears.mp4 -t 0.5 --headless 320x320 --no-sound -- glxgears
  expect "the command's video" "$(probe gears.mp4 width,height)" 300,300
}

# try_installed BUILD: installs it, moves it, and uses it in every way.
try_installed() {
  rm -rf moved
  quietly cmake --install "$1" --prefix "$work/first"
  mv first moved
  expect "the files that name a build or source folder" \
    "$(grep -rIlF -e "$1" -e "$REEL_SOURCE" -e "$work" moved || true)" ""
  try_pkg_config "$work/moved"
  try_host cpp-build -DWAY=find_package "-DCMAKE_PREFIX_PATH=$work/moved"
  configure c_host c-build "-DCMAKE_PREFIX_PATH=$work/moved"
  quietly cmake --build c-build
  try_charts c-build/record
  expect "the Reel that Reel::load links" "$(ldd c-build/record-on-demand | grep libreel || true)" ""
  [[ -z $(find moved -name libreel.so) ]] || try_charts c-build/record-on-demand
  try_screenshot c-build/screenshot
  try_command "$work/moved"
}

# Turns demangled functions into the lines of exported_symbols.txt.
sorted_short_names() {
  sed -E 's/\[abi:cxx11\]//
          s/std::__cxx11::basic_string<char, [^>]*>, [^>]*> >/std::string/g
          s/std::basic_string_view<char, [^>]*> >/std::string_view/g' | LC_ALL=C sort -u
}

# all_headers "HEADER...": a source file that includes these, and then every public header.
all_headers() {
  local header
  for header in $1 $(find "$REEL_SOURCE"/{base,capture,encoder}/include -type f -printf '%P\n' | sort); do
    echo "#include <$header>"
  done
}

# expect_no_macro_clash "HEADER..." COMPILER [FLAGS...]: after these headers, Reel's own come out of
# the preprocessor as they do alone. A linker would miss a changed return type or inline function.
expect_no_macro_clash() {
  local before
  for before in "" "$1"; do
    all_headers "$before" |
      "${@:2}" -std=c++20 -E "-I$REEL_SOURCE"/{base,capture,encoder}/include -isystem /usr/include/imgui -xc++ - |
      awk '/^# [0-9]+ "/ { ours = $3 ~ /include\/reel\//; next } ours' | grep -vx 'using Status = Result<void>;' |
      grep -oE '\w+|[^[:space:]]' >"tokens${before:+-after}.txt"
  done
  grep -qx Recorder tokens.txt || fail "the preprocessor gave none of Reel's headers"
  diff -U3 tokens.txt tokens-after.txt || fail "a macro of $1 changes Reel's headers"
}

# run_after_headers "HEADER..." [FLAGS...]: a program that includes these first links and records.
run_after_headers() {
  expect_no_macro_clash "$1" c++ "${@:2}"
  all_headers "$1" | cat - "$REEL_SOURCE/tests/adoption/after_headers.cpp" >after.cpp
  c++ -std=c++20 "${@:2}" "-I$REEL_SOURCE"/{base,capture,encoder}/include -isystem /usr/include/imgui after.cpp \
    "-L$REEL_BUILD/lib" "-Wl,-rpath,$REEL_BUILD/lib" -lreel -o after
  rm -f after.mkv
  ./after
  expect "the video after $1" "$(probe after.mkv nb_read_frames)" 1
}

# write_examples TREE: all.c and all.cpp, with a function for each example in the manual of TREE that
# is not a piece of one of its samples.
write_examples() {
  local language block pages
  mapfile -t pages < <(find "$1/docs" -name '*.md' | sort)
  # Each block's first line tells the compiler where it is from.
  awk '/^```c(pp)?$/ { block = "block" ++count "." substr($0, 4); print "#line", FNR + 1, "\"" FILENAME "\"" >block; next }
       /^```/ { block = "" }
       block { print >block }' "$1"/*.md "${pages[@]}"

  cat "$1"/samples/*/*.c* | tr -d ' \n' >samples.txt
  for language in c cpp; do
    cp "$1/tests/programs/doc_examples.h${language#c}" "all.$language"
    for block in block*."$language"; do
      ! grep -qF -e "$(tail -n +2 "$block" | tr -d ' \n')" samples.txt || continue
      printf 'void %s(void) {\n%s\n}\n' "${block%.*}" "$(sed 's/^#include.*//' "$block")" >>"all.$language"
    done
    grep -q '^void block' "all.$language" || fail "the manual has no example in $language"
  done
}
