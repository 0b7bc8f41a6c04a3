#!/bin/bash
# history, show, sql, annotate, export and db merge, on the sample database of version 1.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

sample=$ROOT/tests/formats/results-v1.db
cp "$sample" hakodiff.db

# lists 'PREFIX...' OPTION...: history gives exactly the findings whose ids start so, in order.
lists() {
  expect 0 hakodiff history --json "${@:2}"
  stdout_json "map(.id[:3]) | join(\" \") == \"$1\""
}
shows_no_escape() { stdout_lacks $'\e' && iconv -f UTF-8 -t UTF-8 "$SCRATCH/stdout" >/dev/null; }

lists '3fa 77c 3fb'
stdout_json 'map(.status) == ["regressed", "new", "known"] and map(.hits) == [2, 90, 1200]'
stdout_json '.[0] | .verdict == "wrong" and .lanes == ["normalized-vm-opt"]
  and .stage == "pass:fold" and .reproducer == "print(1 + 2)\n"'
lists '3fa 77c' --status new --status regressed
lists '3fb' --lane structured-uasm,ref
lists '' --lane normalized-vm
lists '3fa 77c' --stage pass
lists '77c' --stage pass:gvn
lists '3fb' --verdict crash
lists '3fa 3fb' --until 2025-03-01
lists '' --until '2025-03-01 01:59'
lists '3fb' --since 2025-03-02 --until 2025-03-03
lists '' --since 1h
lists '3fb' --commit bbbb
lists '3fa 3fb' --run monday
lists '3fb' --branch '<i>fix</i>' --status fixed
lists '' --branch mian
stderr_has "no run is on the branch 'mian'"
lists '' --lane mien
stderr_has "no run has the lane 'mien'"
lists '' --commit eeee
stderr_has "no run is at the commit 'eeee'"
lists '3fa' -n 1
lists '3fa 3fb' --compare monday tuesday
stdout_json 'map(.change) == ["went", "stayed"]'
lists '3fa 77c 3fb' --compare thursday cccc
stdout_json 'map(.change) == ["unchecked", "unchecked", "went"]'
expect 0 hakodiff history --compare tuesday thursday
stdout_has 'appeared  3fa9c0ffee01  regressed'
expect 0 hakodiff history --runs --json --branch main
stdout_json 'map([.label, .findings]) == [["thursday", 3], ["tuesday", 1], ["monday", 2]]'
expect 0 hakodiff history --runs
shows_no_escape
for mistake in --status=open --verdict=bad --stage=gvn --since=yesterday --run=sunday --compare; do
  expect 2 hakodiff history "$mistake"
done
expect 2 hakodiff history --db absent.db
[[ ! -e absent.db ]] || fail "history made a database"

expect 0 hakodiff show 3FA
for part in 'regressed on main' 'print(1 + 2)' 'v3 = binop add' 'v3 = const 4' '\x1b[31m' \
  'First seen    2025-03-01 02:00:00 UTC at aaaa1111' 'main: passed in 1 run' \
  'Came back     after bbbb2222 and by dddd4444 on main' \
  'Last seen     2025-03-04 02:00:00 UTC at dddd4444' \
  'hakodiff check repro/3fa9c0ffee01.hako --lanes ref,normalized-vm-opt'; do
  stdout_has "$part"
done
shows_no_escape
expect 0 hakodiff show 3fb
stdout_lacks 'Came back'
expect 0 hakodiff show 3fb --json
stdout_json '.[0] | (.branches | map(.status)) == ["fixed", "known"] and .outcomes[1].code == "SIGSEGV"'
expect 2 hakodiff show 3f
stderr_has ambiguous
expect 2 hakodiff show 99

for view in runs run_lanes run_verdicts run_features findings statuses sightings outcomes annotations; do
  expect 0 hakodiff sql --json "SELECT * FROM $view"
  stdout_json 'length > 0'
  for column in $(stdout | jq -r 'keys[]' | sort -u); do
    grep "^| \`$view\`" "$ROOT/docs/database.md" | grep -qF "\`$column\`" ||
      fail "$view.$column is not in the manual"
  done
done
expect 0 hakodiff sql "SELECT 1 AS a, 2.5 AS a, NULL AS b, char(27) AS c; -- a comment"
stdout_is $'a  a    b  c\n1  2.5     \\x1b'
for statement in 'DELETE FROM run' 'DELETE FROM run RETURNING id' 'SELECT 1; DELETE FROM run' \
  "ATTACH 'other.db' AS other" "VACUUM INTO 'other.db'" 'PRAGMA user_version = 9' \
  'PRAGMA journal_mode = DELETE' 'SELEC 1' '' "SELECT json('{')"; do
  expect 2 hakodiff sql "$statement"
done
if [[ $(ls) != hakodiff.db ]] || ! cmp -s "$sample" hakodiff.db; then
  fail "reading changed a file"
fi

expect 0 hakodiff export 3fa
stdout_has '# Finding 3fa9c0ffee01'
stdout_has $'````\n'
shows_no_escape
expect 0 hakodiff export 3fb --corpus 'my tests' --name seven
[[ $(cat 'my tests'/seven.{hako,out,exit}) == $'print(3)\nreturn 7\n3\n7' ]] || fail "a wrong test"
expect 2 hakodiff export 3fa --corpus 'my tests' --name seven
expect 0 hakodiff export 3fa --corpus 'my tests' --name seven --force
[[ ! -e 'my tests/seven.exit' ]] || fail "the old status was kept"

expect 0 hakodiff annotate 77c --duplicate-of 3fa --note "it's the same; DROP TABLE run"
expect 2 hakodiff annotate 3fa --duplicate-of 77c
expect 2 hakodiff annotate 3fa
expect 0 hakodiff db merge "$sample" hakodiff.db --db merged.db
stdout_has 'hakodiff.db: added 0 runs, 0 findings and 2 annotations'
expect 0 hakodiff show 77c --db merged.db
stdout_has "it's the same; DROP TABLE run"
stdout_has 'Duplicate of  3fa9c0ffee01'
expect 0 hakodiff annotate 77c --not-duplicate
expect 0 hakodiff db merge hakodiff.db merged.db --db merged.db
expect 0 hakodiff history --db merged.db
stdout_lacks duplicate
echo text >notes.txt
expect 2 hakodiff db merge hakodiff.db notes.txt --db unmade.db
stderr_has 'notes.txt is not a hakodiff database'
[[ ! -e unmade.db ]] || fail "a refused merge made a database"

# The commands that `show` suggests do reproduce a finding, even one about a wrong expectation.
echo 'print(1)' >one.hako
echo 2 >one.out
expect 1 hakodiff check one.hako --db 'my own.db'
id=$(hakodiff history --json --db 'my own.db' | jq -r .id)
expect 0 hakodiff show "$id" --db 'my own.db'
expect 1 eval "$(stdout | tail -n 2)"
stdout_has "$id"
expect 0 hakodiff export "$id" --db 'my own.db'
stdout_has "\`$id.out\`:"
