#!/usr/bin/env bash
# The settings page holds the table that `reel settings` prints, every link between pages works, and
# every test that tests/README.md names is one that CI runs and does not skip.
# shellcheck source=tests/programs/common.sh
source "$REEL_SOURCE/tests/programs/common.sh"

diff <(reel settings) <(sed -n '/^| Key | Values/,/^$/{/^|/p}' "$REEL_SOURCE/docs/settings.md") ||
  fail "docs/settings.md is out of date; paste in the output of 'reel settings'"

# The names that GitHub gives a page's headings.
anchors_in() {
  # shellcheck disable=SC2016
  sed -n '/^```/,/^```/!s/^#\+ //p' "$1" | tr '[:upper:]' '[:lower:]' | tr -cd 'a-z0-9 _\n-' | tr ' ' -
}

mapfile -t manual < <(find "$REEL_SOURCE/docs" "$REEL_SOURCE/README.md" -name '*.md')
links=0
for page in "${manual[@]}" "$REEL_SOURCE"/{CHANGELOG,CONTRIBUTING,tests/README}.md; do
  while IFS='#' read -r file anchor; do
    target=$(dirname "$page")/${file:-$(basename "$page")}
    [[ -e $target ]] || echo "$page links to $file, which does not exist"
    [[ -z $anchor ]] || grep -qxF -e "$anchor" <(anchors_in "$target") ||
      echo "$page links to $file#$anchor, which is no heading"
    links=$((links + 1))
  done < <(grep -oP '[\w`.]\]\(\K(?!https?:)[^) ]+(?=\))' "$page")
done >broken.txt
expect "the broken links" "$(<broken.txt)" ""
((links > 0)) || fail "no link was found"

# shellcheck disable=SC2016
named=$(grep -ohP '`\K(\w+Test\.\w+|\w+\.sh)(?=`)' "$REEL_SOURCE/tests/README.md" | sort -u)
[[ -n $named ]] || fail "no page names a test"
# The commands that ctest runs hold the name of each script, and their flags that of each case.
find "$REEL_BUILD/tests" \( -name CTestTestfile.cmake -o -path '*/flags/*.txt' \) \
  -exec grep -hE '^(add_test|--gtest_filter)' {} + |
  grep -oP '\w+Test\.\w+|\w+\.sh' >tests.txt
expect "the tests that a page names and that ctest does not run" "$(grep -vxFf tests.txt <<<"$named" || true)" ""

# ctest has run each test that can skip itself before this one. Another machine may lack what CI has.
[[ -n ${CI:-} ]] || exit 0
for test in $named; do
  result="$REEL_BUILD/test-results/$test.json"
  if grep -qs '"result": "SKIPPED"' "$result"; then fail "a page names $test, which was skipped"; fi
done
