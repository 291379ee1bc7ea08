#!/usr/bin/env bash
# Each public header compiles alone, brings in no other library, and stands a host's macros.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

strict=(-fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
read -ra imgui < <(pkg-config --cflags-only-I imgui | sed 's/-I/-isystem/g')
includes=()
# The capture headers come first, since they must do without the others.
for half in base capture encoder; do
  includes+=("-I$REEL_SOURCE/$half/include")
  while read -r header; do
    echo "#include <$header>" | tee -a all.cpp >alone
    case $header in
      *.h) cc -std=c99 "${strict[@]}" "${includes[@]}" -xc alone ;;
      *) c++ -std=c++20 "${strict[@]}" "${includes[@]}" "${imgui[@]}" -xc++ alone ;;
    esac
  done < <(find "$REEL_SOURCE/$half/include" -type f -printf '%P\n')
done

# The panel is made to be compiled with the host's Dear ImGui.
expect "the other libraries' headers" "$(grep -rhE '^# *include' "$REEL_SOURCE"/{base,capture,encoder}/include |
  grep -vE '<(reel/.*|[a-z_]+|std(def|int)\.h)>' | sort -u)" "#include <imgui.h>"

# Xlib defines Status, None and others; Qt takes three words.
c++ -std=c++20 "${strict[@]}" "${includes[@]}" "${imgui[@]}" -fno-exceptions -fno-rtti \
  -include GL/glx.h -Dsignals=public -Dslots= -Demit= all.cpp

echo "#include <reel/reel.hpp>" >old.cpp
first_error=$(c++ -std=c++17 -fsyntax-only -Wfatal-errors "${includes[@]}" old.cpp 2>&1 || true)
grep -qF -- "-std=c++20" <<<"$first_error" || fail "C++17 is refused with: $first_error"
