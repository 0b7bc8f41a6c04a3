#!/usr/bin/env bash
# --hakorune, on a stand-in: its messages, blame, the dialect rule, and each command.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

# make_upstream FILE UNDECLARES
make_upstream() {
  printf '#!/usr/bin/env bash\nHAKODIFF=%q UNDECLARES=%q\nsource %q\n' \
    "$HAKODIFF" "$2" "$ROOT/tests/cli/hakorune_stand_in.bash" >"$1"
  chmod +x "$1"
}
make_upstream upstream .
upstream=(--hakorune ./upstream --lanes structured-vm)

# program NAME STATEMENTS
program() { printf 'static box Main {\n  main() {\n    %s\n    return 0\n  }\n}\n' "$2" >"$1.hako"; }
# judged STATUS NAME STATEMENTS
judged() {
  program "$2" "$3"
  expect "$1" hakodiff check "$2.hako" "${upstream[@]}" --db "$2.db" --json
}
# found NAME FILTER: the program gave one finding, and FILTER holds for it.
found() {
  expect 0 hakodiff sql 'SELECT * FROM findings' --db "$1.db" --json
  stdout_json "length == 1 and (.[0] | $2)"
}
blamed() { found "$1" ".stage == \"external\" and (.signature | contains(\"hakorune:$2|\"))"; }

judged 0 right 'print(6 + 7)'
stdout_json '[.[0].lanes | to_entries[] | select(.key | startswith("hakorune")) | .value.verdict]
  == ["agree", "agree", "agree", "agree", "agree"]'

# Status 1 is a result, a run-time error or a refusal.
judged 0 one 'if true { return 1 }'
stdout_json '.[0].lanes.hakorune | .ending == "exit" and .status == 1'
program fails 'print(1 / 0)'
expect 0 hakodiff check fails.hako --hakorune ./upstream --lanes hakorune --no-db --json
stdout_json '.[0].lanes.hakorune.ending == "error"'
judged 0 refused 'loop(false) { continue }'
stderr_has 'hakorune refused 1 of 1 program'
expect 2 hakodiff check refused.hako --hakorune ./upstream --lanes hakorune,hakorune-fast --no-db
expect 1 hakodiff check refused.hako --hakorune ./upstream --lanes hakorune --no-db --strict

judged 1 panics '"".replace(0, 0)'
found panics '.verdict == "crash" and (.signature | contains("src/helpers.rs"))'
judged 1 hangs '"".trim()'
found hangs '.verdict == "hang"'

# A bug in several modes is one finding, and is blamed on the first part that is wrong.
judged 1 lowering 'print(0 * 1)'
blamed lowering lowering
stdout_json '.[0].lanes == "hakorune,hakorune-no-opt,hakorune-fast,hakorune-mir-json"'
judged 1 unverified '"".lastIndexOf(0)'
blamed unverified lowering
stdout_json '.[0].verdict == "invariant"'
judged 1 optimiser 'print(1 << 1)'
blamed optimiser optimiser
judged 1 vm 'print(1 ^ 1)'
blamed vm vm
judged 1 fast 'print(1 % 1)'
blamed fast fast-vm
judged 1 tree 'print(0 & 1)'
blamed tree program-json

# Where a second bug spoils the MIR, the reduction drops that bug and the blame that it gave.
judged 1 entangled 'if false { print(0 * 1) } print(1 ^ 1)'
blamed entangled vm

# A loop's recipe is part of the blame. The reduction does not leave a template for another recipe.
judged 1 general 'local i = 0 loop(i < 1) { print(i >= 0) i = 1 }'
found general '.signature | endswith("|loop,recipe:generic_loop_v1")'
program template 'local i = 0 loop(i < 1) { if i > 5 { break } print(i >= 0) i = 1 }'
expect 0 hakodiff reduce template.hako --hakorune ./upstream --lanes hakorune
stdout_has 'break'
stderr_has 'loop planned as loop_break'

# Programs that miss a catalogued bug by one trait are one finding beside it.
shadowing() { program "$1" "local x = 0 local i = 0 loop(i < 1) { local x = $2 i = 1 } print(x)"; }
shadowing exact 5
shadowing float 1.5
shadowing bits '2 | 4'
expect 1 hakodiff check exact.hako float.hako bits.hako --hakorune ./upstream --lanes hakorune --db near.db
stdout_has 'resembles shadow_leaks_out_of_loop'
expect 0 hakodiff sql 'SELECT signature, hits FROM findings' --db near.db --json
stdout_json 'map([(.signature | split("|")[1]), .hits]) | sort == [["catalogued", 1], ["resembles", 2]]'

# A panic beside a catalogued bug's trigger is a bug of its own.
judged 1 scoped 'local x = 7 local i = 0 loop(i < 1) { local x = 7 i = 1 }'
found scoped '.signature | contains("src/scope.rs")'

# Where two lowerings fail alike, the default's is blamed, and is the one that must have the bug.
program alike 'local x = 0 local i = 0 loop(i < 1) { local x = 5 i = 1 } print(x & 5)'
expect 1 hakodiff check alike.hako --hakorune ./upstream --lanes hakorune-program-json --no-db
stdout_has 'resembles shadow_leaks_out_of_loop'

# So too where both print without end, and are stopped at different lines.
program endless 'print(4242)'
expect 1 hakodiff check endless.hako --hakorune ./upstream --lanes hakorune-program-json --no-db
stdout_has "upstream's vm"

# A compile error is a refusal, unless only the layout brings it about.
judged 2 unsupported 'nowait  a = 1'
stdout_json '.[0].lanes.hakorune.verdict == "refused"'
program undeclared $'\nlocal y'
program assigned $'local y = 1 {\nlocal y = 2 } print(y)'
# by_layout BINARY SIGNATURES [OPTION]
by_layout() {
  rm -f layout.db*
  expect 1 hakodiff check undeclared.hako assigned.hako --hakorune "$1" --lanes hakorune --db layout.db "${@:3}"
  stdout_has "upstream's front-end"
  expect 0 hakodiff sql 'SELECT signature FROM findings' --db layout.db --json
  stdout_json "map(.signature | split(\"|\")[3]) | sort == $2"
}
# The catalogue joins the two symptoms, but not for a binary that is right on its reproducer.
by_layout ./upstream '["unindented_local_becomes_assignment"]'
by_layout ./upstream '["rejects the layout", "wrong"]' --no-catalogue
make_upstream other_bug y
by_layout ./other_bug '["rejects the layout", "wrong"]'

for reproducer in "$ROOT"/corpus/programs/upstream-bugs/*.hako; do
  name=$(basename "$reproducer" .hako)
  (($(wc -l <"$reproducer") <= 20)) || fail "$name is too long"
  grep -qF "\`$name\`" "$ROOT/docs/hakorune.md" || fail "$name is not in the manual"
done

# Dialect is shown and not counted, unless the reduced program does without it.
judged 0 dialect 'print(new MapBox().get(0))'
found dialect '.is_dialect == 1 and (.signature | contains("missing-key"))'
judged 1 hidden 'local m = new MapBox().get(0) print(0 * 1)'
found hidden '.is_dialect == 0'
# Nor does dialect mask a bug, wherever in the program it is, and however often.
missing='print(new MapBox().get(0))'
for masked in "$missing print(0 * 1)" "print(0 * 1) $missing" \
  "$missing local i = 0 loop(i < 2) { $missing print(0 * 1) i = i + 1 } $missing" \
  "local m = new MapBox() local v = m.get(0) if true { print(v) print(0 * 1) }" \
  "print(0 * 1) local v = new MapBox().get(0) print(v) if v != null { print(v.length()) }" \
  "print(0 * 1) local m = new MapBox() m.set(1, m.get(0)) print(m.get(1))" \
  "$missing print(0 * 1) local a = 5 a.absent() a.unknown()"; do
  rm -f masked.db*
  judged 1 masked "$masked"
  blamed masked lowering
done
# Running off the end of the entry excuses only the status that it gives.
# unended STATUS STATEMENTS
unended() {
  printf 'static box Main {\n  main() {\n    %s\n  }\n}\n' "$2" >unended.hako
  rm -f unended.db*
  expect "$1" hakodiff check unended.hako "${upstream[@]}" --db unended.db
}
unended 0 'local z = 7'
found unended '.signature | contains("entry-result")'
unended 1 'print(1 % 1) local z = 7'
blamed unended fast-vm
for result in 'if true { return 1 ^ 1 }' 'if true { return 1 ^ 1 } return' '1 ^ 1'; do
  unended 1 "$result"
  blamed unended vm
done
program panics_too 'new MapBox().get("".replace(0, 0))'
expect 1 hakodiff check panics_too.hako --hakorune ./upstream --lanes hakorune --no-db

# Without its guard, the reducer would drop `set` and keep only the missing key.
program drifts 'local m = new MapBox() m.set(0, 1) print(m.get(0) ^ 1)'
expect 0 hakodiff reduce drifts.hako --hakorune ./upstream --lanes hakorune
stdout_has '^'
stdout_has 'return 0'
stderr_has "upstream's vm"

gate() { hakodiff gate vm.hako "${upstream[@]}" --count 0 --no-db "$@"; }
expect 1 gate
expect 0 gate --update-baseline
expect 0 gate
rm hakodiff-baseline.json

# A campaign takes its programs from the upstream dialect.
printf '#!/bin/sh\ncat "$3" >>%q\necho "MIR compilation error: [plan/freeze]" >&2\nexit 1\n' "$PWD/given" >refuser
chmod +x refuser
expect 2 hakodiff fuzz --hakorune ./refuser --lanes hakorune --seed 1 --count 3 -j1 --no-db
hakodiff gen --upstream-dialect --seed 1 --count 3 --out dialect
cat dialect/*.hako | cmp - given || fail "fuzz gave it other programs"

# It learns what is refused; the gate does not.
expect 2 hakodiff fuzz --hakorune ./refuser --lanes hakorune --seed 1 --count 60 -j1 --no-db
stderr_has 'steering kept'
expect 2 hakodiff gate right.hako --hakorune ./refuser --lanes hakorune --count 60 -j1 --no-db
stderr_has 'hakorune refused 61 of 61'

expect 2 hakodiff check right.hako --hakorune ./missing
stderr_has 'no such program'
