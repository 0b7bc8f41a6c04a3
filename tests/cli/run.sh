#!/usr/bin/env bash
# run, emit and verify on one file.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

lanes=(ref {structured,normalized}-{vm,uasm}{,-opt})
cat >echo.hako <<'HAKO'
static box Main {
  twice(x) { return x + x }
  main(args) {
    print(args)
    return 300
  }
}
HAKO
printf 'print(1)\nlocal zero = 0\nprint(1 / zero)\n' >divide.hako
for lane in "${lanes[@]}"; do
  expect 44 hakodiff run echo.hako --lane "$lane" -- 'a b' --lane é
  stdout_is '[a b, --lane, é]'
  expect 1 hakodiff run divide.hako --lane "$lane"
  stdout_is 1
  stderr_has 'divide.hako:3'
  stderr_has 'div-zero'
  expect 0 hakodiff run echo.hako --lane "$lane" --entry Main.twice --args '["ab"]'
  stdout_is abab
done

printf 'print(1)\n\tprint("日本" + nope)\n' >undeclared.hako
expect 2 hakodiff run undeclared.hako
stdout_is ''
stderr_has 'undeclared.hako:2:15: error'
stderr_has $'\t               ^'

# Garbage alone never reaches the limit on live memory, and what is kept does.
echo 'for i in 0..300000 { local a = [i, "s" + i] } print("done")' >garbage.hako
echo 'local kept = [] loop { kept.push([1]) }' >hoard.hako
for lane in ref normalized-vm-opt structured-vm; do
  expect 0 hakodiff run garbage.hako --lane "$lane" --max-memory 1MiB
  expect 1 hakodiff run hoard.hako --lane "$lane" --max-memory 1MiB
  stderr_has 'out of memory'
done

expect 0 hakodiff run garbage.hako --stats
stderr_has 'bytes at peak'

echo 'loop { print("y") }' >yes.hako
(hakodiff run yes.hako 2>errors || true) | head -n 1 >/dev/null
[[ ! -s errors ]] || fail "a closed pipe was not quiet"

for stage in ast structured normalized mir bytecode uasm dot; do
  expect 0 hakodiff emit divide.hako --stage $stage
  [[ -n $(stdout) ]] || fail "--stage $stage printed nothing"
done
expect 0 hakodiff emit divide.hako --stage mir --each-pass
stdout_has '; after '
expect 0 hakodiff emit divide.hako --stage mir --lane structured-vm -o divide.mir
expect 1 hakodiff run divide.mir
stdout_is 1
expect 0 hakodiff verify divide.hako divide.mir
stdout_has 'divide.mir: ok'
sed '0,/const/{/const/d}' divide.mir >broken.mir
expect 2 hakodiff verify divide.hako undeclared.hako
hakodiff verify broken.mir >/dev/null 2>&1 && fail "MIR with a missing definition was accepted"
true
