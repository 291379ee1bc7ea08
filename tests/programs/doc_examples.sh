#!/usr/bin/env bash
# Each C and C++ example in the manual is a piece of a sample, or else compiles as a function's body.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

# Writes each block to a file whose first line tells the compiler where it is from.
awk '/^```c(pp)?$/ { block = "block" ++count "." substr($0, 4); print "#line", FNR + 1, "\"" FILENAME "\"" >block; next }
     /^```/ { block = "" }
     block { print >block }' "$REEL_SOURCE"/*.md "$REEL_SOURCE"/docs/*.md

cat "$REEL_SOURCE"/samples/*/*.c* | tr -d ' \n' >samples.txt
for language in c cpp; do
  cp "$REEL_SOURCE/tests/programs/doc_examples.h${language#c}" "all.$language"
  for block in block*."$language"; do
    ! grep -qF -e "$(tail -n +2 "$block" | tr -d ' \n')" samples.txt || continue
    printf 'void %s(void) {\n%s\n}\n' "${block%.*}" "$(sed 's/^#include.*//' "$block")" >>"all.$language"
  done
done

read -ra flags < <(pkg-config --cflags imgui sdl2)
flags+=(-fsyntax-only -Werror "-I$REEL_SOURCE"/{base,capture,encoder}/include)
cc -std=c99 -Wpedantic "${flags[@]}" all.c
c++ -std=c++20 "${flags[@]}" all.cpp
