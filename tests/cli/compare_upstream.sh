#!/usr/bin/env bash
# The comparison with recorded results notices a changed file, a changed result and a hidden error.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

mkdir tree
echo 'print("a") return 1' >tree/prints.hako
echo 'box Silent {}' >tree/silent.hako
echo '1 / 0' >tree/fails.hako

# record NAME STDOUT STATUS [MORE_JSON]
record() {
  local hash
  hash=$(sha256sum "tree/$1.hako")
  echo "{\"path\": \"$1.hako\", \"sha256\": \"${hash%% *}\", \"stdout\": \"$2\", \"exit\": $3${4:-}}"
}
compare() { "$ROOT/scripts/compare-upstream.py" --hakodiff "$HAKODIFF" tree results.jsonl; }

{ record prints 'a\n' 1 && record silent '' 0 && record fails '' 0 ', "disputed": "x"'; } >results.jsonl
expect 0 compare
stdout_has "2 of 2 programs match"
stdout_has "1 of the 1 that print or exit non-zero"

{ record prints 'b\n' 1 && record silent '' 0 && record fails '' 1; } >results.jsonl
echo >>tree/silent.hako
expect 1 compare
stdout_has "prints.hako: ref: prints"
stdout_has "silent.hako: the file is not the recorded one"
stdout_has "0 of 3 programs match"

echo 'not JSON' >results.jsonl
expect 2 compare
