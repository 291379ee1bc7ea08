#!/usr/bin/env bash
# Each C and C++ example in the manual is a piece of a sample, or else compiles as a function's body.
# shellcheck source=tests/adoption/common.sh
source "$REEL_SOURCE/tests/adoption/common.sh"

write_examples "$REEL_SOURCE"
read -ra flags < <(pkg-config --cflags imgui sdl2)
flags+=(-fsyntax-only -Werror "-I$REEL_SOURCE"/{base,capture,encoder}/include)
cc -std=c99 -Wpedantic "${flags[@]}" all.c
c++ -std=c++20 "${flags[@]}" all.cpp
