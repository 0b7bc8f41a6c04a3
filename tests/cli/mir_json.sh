#!/usr/bin/env bash
# MIR JSON: reading both versions, judging a file in its own numbers, and writing.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

# The Phis of block 20 swap their values, which is right only if they are assigned at once.
cat >swap.mir.json <<'END'
{"schema_version": "1.0", "functions": [
 {"name": "main", "params": [], "metadata": {"value_types": {"4": "i1"}}, "blocks": [
  {"id": 7, "instructions": [
   {"op": "const", "dst": 1, "value": {"type": "i64", "value": 1}},
   {"op": "const", "dst": 2, "value": {"type": "i64", "value": 2}},
   {"op": "const", "dst": 4, "value": {"type": "i64", "value": 1}},
   {"op": "jump", "target": 20}]},
  {"id": 20, "instructions": [
   {"op": "phi", "dst": 10, "incoming": [[1, 7], [11, 30]]},
   {"op": "phi", "dst": 11, "incoming": [[2, 7], [10, 30]]},
   {"op": "compare", "dst": 12, "operation": "<", "lhs": 10, "rhs": 11},
   {"op": "branch", "cond": 12, "then": 30, "else": 40}]},
  {"id": 30, "instructions": [{"op": "copy", "dst": 13, "src": 10}, {"op": "jump", "target": 20}]},
  {"id": 40, "instructions": [
   {"op": "mir_call", "dst": 14, "mir_call": {"args": [11],
    "callee": {"type": "Method", "box_name": "Main", "name": "negate", "receiver": null}}},
   {"op": "externcall", "dst": null, "func": "nyash.console.log", "args": [14]},
   {"op": "call", "dst": null, "callee": {"type": "Global", "name": "print"}, "args": [4]},
   {"op": "ret", "value": null}]}]},
 {"name": "Main.negate/1", "params": [0], "blocks": [{"id": 0, "instructions": [
  {"op": "unop", "dst": 1, "operation": "neg", "src": 0}, {"op": "ret", "value": 1}]}]}]}
END
expect 0 hakodiff run swap.mir.json
stdout_is $'-1\ntrue'
expect 0 hakodiff run swap.mir.json --entry Main.negate --args '[2.5]'
stdout_is "-2.5"

# judged STATUS EDIT REPORT
judged() {
  jq ".functions[0].blocks |= ($2)" swap.mir.json >edited.mir.json
  expect "$1" hakodiff verify edited.mir.json
  cat "$SCRATCH/stdout" "$SCRATCH/stderr" | grep -qF -- "$3" || fail "the report lacks: $3"
}
judged 1 '.[2].instructions[0].dst = 12' "[M1]: in main, block 30: value 12"
judged 1 '.[3].instructions[1].args = [13]' "[M2]: in main, block 40: value 13, defined in block 30"
judged 1 '.[2].instructions[0].src = 13' "[M2]: in main, block 30: value 13 is used before"
judged 1 '.[1].instructions[0].incoming[0][0] = 12' "[M2]: in main, block 20: value 12"
judged 1 'del(.[2].instructions[1])' "[M3]: in main, block 30"
judged 1 '.[2].instructions[1].target = 7' "[M3]: in main, block 30"
judged 1 'del(.[1].instructions[1].incoming[1])' "[M4]: in main, block 20: the Phi of value 11 has no input"
judged 1 '.[1].instructions[1].incoming += [[2, 7]]' "two inputs from block 7"
judged 1 '.[1].instructions[1].incoming += [[2, 40]]' "block 40, which is no predecessor"
judged 1 '.[2].instructions[1].target = 99' "[M5]: in main, block 30"
judged 1 '.[3].instructions[0].mir_call.args = []' "[M10]: in main, block 40"
judged 1 '.[0].instructions[0].value.value = "one"' "[M10]: in main, block 7"
judged 2 '.[1].instructions[2].lhs = "ten"' '$.functions[0].blocks[1].instructions[2].lhs: expected an id'
judged 2 '.[1].instructions[2].operation = "<>"' '$.functions[0].blocks[1].instructions[2]: "<>"'
judged 2 '.[2].instructions[0].op = "throw"' 'unknown operation "throw"'
cached() {
  jq ".cfg.functions = [{name: \"main\", blocks: [{id: 20, successors: $2}]}]" swap.mir.json >cached.mir.json
  expect "$1" hakodiff verify cached.mir.json
}
cached 0 '[40, 30]'
cached 1 '[30]'
stderr_has '[M5]: in main, block 20: its successors in "cfg" lack block 40'
cached 1 '[30, 40, 7]'
stderr_has 'are more than its terminator has'
echo '{"functions": [' >cut.mir.json
expect 2 hakodiff run cut.mir.json
stderr_has "invalid JSON"

# What upstream's VM provides, in each of its spellings.
cat >host.mir.json <<'END'
{"functions": [{"name": "main", "params": [], "blocks": [{"id": 0, "instructions": [
 {"op": "const", "dst": 1, "value": {"type": "string", "value": "key"}},
 {"op": "const", "dst": 2, "value": {"type": "i64", "value": 4}},
 {"op": "newbox", "dst": 3, "type": "ConsoleBox", "args": []},
 {"op": "externcall", "dst": 4, "func": "env.get", "args": [1]},
 {"op": "copy", "dst": 5, "src": 3},
 {"op": "mir_call", "dst": null, "mir_call": {"args": [5, 4],
  "callee": {"type": "Method", "box_name": "ConsoleBox", "name": "log", "receiver": 3}}},
 {"op": "mir_call", "dst": null, "mir_call": {"args": [1, 2], "callee": {"type": "Extern", "name": "env.set/2"}}},
 {"op": "call", "dst": 6, "callee": {"type": "Global", "name": "env.get/1"}, "args": [1]},
 {"op": "binop", "dst": 7, "operation": "+", "lhs": 6, "rhs": 2},
 {"op": "boxcall", "dst": null, "box": 3, "method": "setField", "args": [1, 7]},
 {"op": "field_get", "dst": 8, "box": 3, "field": "key"},
 {"op": "boxcall", "dst": null, "box": 3, "method": "warn", "args": [8]},
 {"op": "boxcall", "dst": 9, "box": 3, "method": "getField", "args": [1]},
 {"op": "externcall", "dst": null, "func": "nyash.console.log", "args": [9]},
 {"op": "newbox", "dst": 10, "type": "FileBox", "args": []},
 {"op": "ret", "value": 10}]}]}]}
END
expect 0 hakodiff verify host.mir.json
expect 0 hakodiff check host.mir.json --no-db
expect 1 hakodiff run host.mir.json
stdout_is $'[Console LOG] null\n[Console WARN] 44\n44'
stderr_has "no-method: there is no box FileBox"

cat >boxes.hako <<'END'
static box Counter {
    total
    add(amount) {
        me.total = me.total + amount
        return me.total
    }
}
static box Main {
    main() {
        Counter.total = 0.5
        local big = 10.0
        local index = 0
        loop(index < 9) {
            big = big * big
            index = index + 1
        }
        local items = [Counter.add(1), Counter.add(1) > 2.0, -0.0, big, big - big]
        local text = "  é12"
        local at = 0
        loop(at < text.length()) {
            local character = text.substring(at, at + 1)
            if character == " " || character == "é" { at = at + 1 } else { break }
        }
        print(at)
        print(items[1])
        print(items)
        return 3
    }
}
END
expect 3 hakodiff run boxes.hako --lane ref
printed=$(stdout)
for lane in structured-vm normalized-vm-opt; do
  expect 0 hakodiff emit boxes.hako --stage mir-json --lane "$lane" -o boxes.mir.json
  grep -q '"scan_forward/4"' boxes.mir.json || fail "the scan is not written as a function"
  expect 3 hakodiff run boxes.mir.json
  stdout_is "$printed"
done

# What the format has no instruction for is written with those that it has.
cat >plain.hako <<'END'
box Own { get(index) { return index } }
function leaf() { return 1 }
function down(count) { return count == 0 ? leaf() : down(count - 1) }
function main(args) {
    local table = %{}
    table[args[0]] = args
    args[1] = down(1021)
    new ConsoleBox().log(table["deep"])
    return args[0] == "deep" ? down(1022) : new Own()[0]
}
END
expect 0 hakodiff emit plain.hako --stage mir-json -o plain.mir.json
grep -q '"check_depth/0"' plain.mir.json || fail "no call was inlined"
! grep -E '"(method|func)": "(#|env)' plain.mir.json || fail "a name that only hakodiff knows"
expect 1 hakodiff run plain.mir.json -- deep
stdout_is "[Console LOG] [deep, 1]"
stderr_has "error: depth"
expect 1 hakodiff run plain.mir.json -- other
stdout_is "[Console LOG] null"
stderr_has "error: type"
