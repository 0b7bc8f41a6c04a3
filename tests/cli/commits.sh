#!/usr/bin/env bash
# A compiler in a git repository: a bug's status at each commit, and finding where it came back.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init -q -b main
git config user.name test
git config user.email test@example.org
day=0
# commit TAG SED_SCRIPT: each is a day after the last.
commit() {
  stand_in compiler "$2"
  git add compiler
  GIT_COMMITTER_DATE="$((1700000000 + ++day * 86400)) +0000" git commit -q --allow-empty -m "$1"
  git tag "$1"
}
check() { expect "$1" hakodiff check product.hako --external mine=./compiler "${@:2}"; }
status_is() {
  expect 0 hakodiff history --json --branch main
  stdout_json "map(.status) == [\"$1\"]"
}
bug='s/ \* / + /'
echo 'print(6 * 7)' >product.hako

commit broken "$bug"
check 1
commit mended ''
check 0
status_is fixed

# The bug at an old commit is neither a regression nor "fixed".
git checkout -q broken
check 1 --branch main
stdout_has 'known finding'
status_is fixed
git checkout -q main

commit harmless ''
commit culprit "$bug"
commit later "$bug"
check 1
status_is regressed
id=$(hakodiff history --json | jq -r .id)
expect 0 hakodiff show "$id"
stdout_has "Came back     after $(git rev-parse --short=10 mended) and by $(git rev-parse --short=10 later) on main"

# A commit goes by any name that git has for it.
for option in commit run; do
  expect 0 hakodiff history --json --lane mine --$option later
  stdout_json 'length == 1'
  [[ ! -s $SCRATCH/stderr ]] || fail "a warning about names that the history has"
done
expect 0 hakodiff history --json --compare mended HEAD
stdout_json 'map(.change) == ["appeared"]'

expect 0 hakodiff export "$id" --corpus repro
expect 0 git bisect start later mended
expect 0 git bisect run "$HAKODIFF" gate repro --external mine=./compiler --count 0 --no-db \
  --baseline /dev/null --bisect
stdout_has "$(git rev-parse culprit) is the first bad commit"
