#!/usr/bin/env bash
# A finding goes through new, known, fixed and regressed, and the gate decides at each step.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

mkdir corpus
echo 'print(6 * 7)' >corpus/product.hako
echo 'print(1)' >corpus/one.hako
gate() {
  local status=$1
  shift
  expect "$status" hakodiff gate --count 0 --external 'theirs=./compiler' --branch main "$@"
}
status_is() {
  expect 0 hakodiff history --json --branch "${2:-main}"
  stdout_json "map(.status) == [\"$1\"]"
}
break_compiler() { stand_in compiler 's/ \* / + /'; }
mend_compiler() { stand_in compiler ''; }

break_compiler
gate 1 --junit results/gate.xml --markdown gate.md
status_is new
[[ $(xmllint --xpath 'count(//failure)' results/gate.xml) == 1 ]] || fail "JUnit does not hold one failure"
grep -q 'external' gate.md || fail "the summary lacks the finding"
gate 1
status_is known
gate 1 --bisect

# The stored reproducer fails the gate even when no given program shows the bug.
gate 1 corpus/one.hako
# It does not fail `check`, which says so.
expect 0 hakodiff check corpus/one.hako --external 'theirs=./compiler' --branch main
stdout_has 'still failing on replay: 1 known finding'
# A run without the lane says nothing of it.
expect 0 hakodiff gate --count 0 --branch main
status_is known

mend_compiler
gate 0 --branch topic
status_is fixed topic
break_compiler
gate 1
status_is known
mend_compiler
gate 0
status_is fixed
break_compiler
gate 1 corpus/one.hako
status_is regressed
expect 1 hakodiff check corpus/one.hako --external 'theirs=./compiler' --branch main --json
stdout_json 'map(.verdict) == ["agree"]'
stderr_has 'regressed finding'

# The baseline tolerates a finding, shows it, and needs no database.
gate 0 --update-baseline
cp hakodiff-baseline.json first.json
gate 0 --no-db
stdout_has 'baseline finding'
gate 0 --update-baseline -j 1 --no-db
cmp first.json hakodiff-baseline.json
echo 'print(6 / 2)' >corpus/quotient.hako
stand_in compiler 's/ [*/] / + /'
gate 1
mend_compiler
gate 0
stdout_has 'is fixed'
gate 0 --update-baseline
break_compiler
gate 1 --no-db

# A tolerated bug hides nothing else on its program: another compiler's, or a wrong expectation.
printf 'print(6 * 7)\nprint(9 / 3)\n' >both.hako
stand_in other ''
both=(both.hako --external other=./other --baseline both.json --no-db)
gate 0 "${both[@]}" --update-baseline
stand_in other 's, / , + ,'
gate 1 "${both[@]}" --junit both.xml
stdout_has 'findings that are not in the baseline: 1'
[[ $(xmllint --xpath 'count(//failure)' both.xml) == 1 ]] || fail "JUnit does not hold one failure"
stand_in other 's/ \* / + /'
gate 1 both.hako --external other=./other --db both.db
expect 0 hakodiff history --json --db both.db
stdout_json 'map(.lanes) | sort == [["other"], ["theirs"]]'
stand_in other ''
echo 5 >both.out
gate 1 "${both[@]}" --json
stdout_json 'length == 1 and (.[0].lanes | length == 11)'
stderr_has 'wrong in expectation'
gate 0 "${both[@]}" --update-baseline
gate 0 "${both[@]}"
# The entry for an expectation goes with its file.
rm both.out
echo 'print(1)' >both.hako
gate 0 "${both[@]}" --update-baseline
expect 0 jq -c '[.findings[].stage]' both.json
stdout_is '["external"]'

sed '/"id"/p' first.json >conflicted.json
gate 2 --baseline conflicted.json
stderr_has 'duplicate object key'
expect 2 hakodiff gate --baseline missing.json --no-db
expect 128 hakodiff gate --baseline missing.json --no-db --bisect
expect 128 hakodiff gate --cuont 0 --bisect
echo 'loop { }' >endless.hako
expect 4 hakodiff gate endless.hako --count 20 --max-steps 100k --no-db
expect 125 hakodiff gate endless.hako --count 20 --max-steps 100k --no-db --bisect
echo 'print(1)' >stated.hako
echo 2 >stated.out
expect 1 hakodiff gate stated.hako --no-db --markdown gate.md
grep -q 'Every lane agrees' gate.md || fail "the summary does not point at the expectation"
echo 'box Unused { }' >empty.hako
expect 2 hakodiff gate empty.hako --count 0 --no-db
stdout_has 'nothing was checked'
expect 0 hakodiff gate --count 50 --no-db --json
stdout_json 'length == 3 and all(.verdict == "agree" and (.lanes | length == 9))'

# The summary says how much a compiler left out.
printf '#!/bin/sh\ngrep -q 7 "$1" && exit 125\necho 1\n' >picky
chmod +x picky
expect 0 hakodiff gate corpus/{one,product}.hako --count 0 --no-db --external picky=./picky \
  --markdown gate.md --update-baseline --baseline new/folder/baseline.json
grep -q 'picky refused 1 of 2 programs' gate.md || fail "the summary lacks the refusals"

# A failed gate stops after the same round, and says the same, with any number of workers.
printf '#!/bin/sh\necho 1\n' >always-one
chmod +x always-one
for workers in 1 3; do
  expect 1 hakodiff gate corpus/one.hako --external one=./always-one --lanes ref --no-db -j $workers
  stdout >"with-$workers"
done
stdout_has '5 programs: '
cmp with-1 with-3

# Imported MIR has a lane under test for its reference, so what that lane once gave may be wrong.
jq -n '{hakodiff_baseline: 1, findings: [{
  id: "0123456789ab", signature: "1|wrong|vm||", verdict: "wrong", stage: "vm", dialect: false,
  lanes: ["normalized-uasm"], suffix: ".mir", options: "--lanes ref,normalized-uasm",
  expected: {lane: "normalized-vm", verdict: "agree", ending: "exit", status: 8, stdout: ""},
  reproducer: ["function main(0) {", "b0: safepoint", "v0 = const int 7", "return v0", "}"]}]}' >mir.json
expect 0 hakodiff gate corpus/one.hako --count 0 --no-db --baseline mir.json --update-baseline
[[ $(jq '.findings | length' mir.json) == 0 ]] || fail "a mended stand-in left its finding open"
