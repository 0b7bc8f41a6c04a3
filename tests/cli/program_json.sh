#!/usr/bin/env bash
# Program JSON: fixtures, chosen entries, round trips, refusals and malformed files.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

run() { hakodiff run --lane ref "$@"; }

expect 0 run "$ROOT/corpus/fixtures/atoi.program.json" --args '["123abc", 6]'
stdout_is 123
expect 0 run "$ROOT/corpus/fixtures/parse_number.program.json" --args '["x=042,", 2]'
stdout_is "[042, 5]"
expect 0 hakodiff check --no-db "$ROOT"/corpus/fixtures/{atoi,parse_number}.program.json --args '["907 ", 1]'
expect 2 run "$ROOT/corpus/fixtures/atoi.program.json" --args '[1]'
stderr_has "takes 2 arguments, but was given 1"
expect 0 run "$ROOT/corpus/fixtures/atoi.program.json"
stderr_has "the program has no body; --args calls"

echo 'box Pair { birth() { me.n = 1 } add(a, m) { return a[0] + m.k + me.n } }
static box Main { main(n) { return n ? me.main(n - 1) + 2 : 0 } }' >entries.hako
expect 0 run entries.hako --entry Pair.add --args '[[0.5], {"k": 2}]'
stdout_is 3.5
expect 0 run entries.hako --entry Main.main --args '[3]'
stdout_is 6
expect 2 run entries.hako --entry Pair.missing
stderr_has Pair.missing

# Each corpus program is refused by name, or reads back with the same result.
written=0
for program in "$ROOT"/corpus/programs/{language,tier2}/*.hako; do
  status=$(cat "${program%.hako}.exit" 2>/dev/null || echo 0)
  [[ $status != 2 ]] || continue
  if hakodiff emit "$program" --stage program-json -o copy.program.json 2>refusal; then
    expect "$status" run copy.program.json
    stdout_is "$(cat "${program%.hako}.out")"
    written=$((written + 1))
  else
    grep -q "Program JSON cannot express" refusal || fail "$program: $(cat refusal)"
  fi
done
((written >= 40)) || fail "only $written programs could be written"

echo 'static box S { f() { return } }
local x = 0.0
{ local x = x + 1 local S = 5 print(-x + -S) }
print([-x, !x, ~1, S.f(), match "2" { 2 => "int", _ => "text" }])' >traps.hako
expect 0 hakodiff emit traps.hako --stage program-json -o traps.program.json
expect 0 run traps.program.json
stdout_is $'-6\n[-0, true, -2, null, text]'

echo 'box Own { get(i) { return i } }
local a = [1]
for i in 0..3 { a[i] = i a[i] += 10 i = 7 if a[0] { continue } }
print([a, null?.f(1 / 0), a?.size(), match a[1] { Int(n) if n > 11 => 0, Int(n) => n, _ => 1 }])
print(new Own()[0])' >rewritten.hako
expect 0 hakodiff emit rewritten.hako --stage program-json -o rewritten.program.json
expect 1 run rewritten.program.json
stdout_is "[[10, 11, 12], null, 3, 11]"
stderr_has "error: type"

jq -n 'def int: {type: "Int", value: .}; def map_of(args): {type: "Call", name: "map.of", args: [args]};
  {version: 0, kind: "Program", body: [{type: "Print", expr: {type: "Method", method: "values", recv:
    map_of({type: "Str", value: "a"}, (1 | int), (7 | int), map_of((2, 3, 2, 4) | int))}}]}' >keys.program.json
expect 0 hakodiff run keys.program.json
stdout_is "[MapBox(size=1), 1]"

echo 'box Own { is(name) { return true } } print([1][0])' >own_is.hako
expect 2 hakodiff emit own_is.hako --stage program-json
stderr_has "beside a method named \`is\`"

write_body() { echo "{\"version\": 0, \"kind\": \"Program\", \"body\": [$1]}" >body.program.json; }
two='{"type": "Int", "value": 2}'

write_body '{"type": "If", "cond": '"$two"', "then": [{"type": "Local", "name": "in", "expr": '"$two"'}]},
  {"type": "Return", "expr": {"type": "Match", "scrutinee": {"type": "Var", "name": "in"},
   "arms": [{"label": "2", "expr": {"type": "Int", "value": 7}}], "else": '"$two"'}}'
expect 7 run body.program.json

write_body '{"type": "Print", "expr": {"type": "Binary", "op": "**", "lhs": '"$two"', "rhs": '"$two"'}}'
expect 2 run body.program.json
stderr_has "\$.body[0].expr.op: unknown operator \`**\`"
write_body '{"type": "Throw"}'
expect 2 run body.program.json
stderr_has "\`Throw\` is unsupported"
write_body '{'
expect 2 run body.program.json
stderr_has "malformed JSON"

# An empty body runs nothing, whatever other routine is named `main`.
expect 0 hakodiff check "$ROOT/corpus/programs/regressions/main_in_plain_box.hako" --no-db \
  --lanes via-program-json
