#!/usr/bin/env bash
# docs/limits.md: input just inside a limit works in each engine, and past one the message names it.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

# repeat COUNT TEXT, where @ in TEXT is the count so far and ^ the one before it.
repeat() {
  awk -v count="$1" -v text="$2" 'BEGIN {
    for (n = 1; n <= count; n++) { copy = text; gsub(/@/, n, copy); gsub(/\^/, n - 1, copy); printf "%s", copy }
  }'
}

# refuses MESSAGE ARGUMENT...
refuses() {
  expect 2 hakodiff "${@:2}"
  stderr_has "$1"
}

# nests LEVELS BEFORE OPENING MIDDLE CLOSING AFTER: prints 1 when nested that often, and is refused
# when nested three times as often.
nests() {
  local levels
  for levels in "$1" $(($1 * 3)); do
    echo "local x = [1][0] $2$(repeat "$levels" "$3")$4$(repeat "$levels" "$5")$6" >"$levels.hako"
  done
  echo 1 >"$1.out"
  expect 0 hakodiff check --no-db --lanes ref,structured-uasm,normalized-vm-opt "$1.hako"
  refuses "limit of 4000 levels" run "$levels.hako"
}

nests 3990 'print(' '' x '*x' ')'
nests 3990 'print(' '- ' x '' ')'
nests 3990 'print(' '' x '.toString()' ')'
nests 3990 'print(' '(' x ')' ')'
nests 3990 'print(' '[' x ']' '.length())'
nests 3990 '' 'if x == 0 {} else ' '{ print(x) }' '' ''
nests 1990 '' 'loop(x < 2) {' 'print(x) x = 2' '}' ''
nests 1990 'print(' 'match x { 0 => 0, _ => ' x '}' ')'

truncate -s 65M large.hako
refuses "limit of 64 MiB" run large.hako

echo "box B0 { m0() {} } $(repeat 2000 'box B@ from B^ { m@() {} } ')" >heirs.hako
refuses "limit of 1000000 ancestors and methods" run heirs.hako

for file in deep.program.json deep.mir.json; do
  repeat 3000 '[' >"$file"
  refuses "limit of 2048 levels" run "$file"
done
echo "print(1$(repeat 3000 +1))" >long.hako
refuses "limit of 2048 levels" emit long.hako --stage program-json

printf 'function main(0) {\nb0: v4194305 = const int 1\n}\n' >large.mir
refuses "v4194304" verify large.mir

{
  echo .data_start
  seq -f 'v%.0f:%%T,null' 1048577
} >large.uasm
refuses "limit of 1048576 slots" udon run large.uasm

refuses "1024" check --no-db -j 1025 long.hako

# A ring of imports ends where it began.
mkdir ring
awk 'BEGIN { for (n = 0; n < 500; n++) { file = "ring/" n ".hako"
  printf "using \"%d.hako\"\nlocal v%d = %d\n", (n + 1) % 500, n, n >file; close(file) } }'
echo 'print(v1 + v499)' >>ring/0.hako
expect 0 hakodiff run ring/0.hako
stdout_is 500
repeat 30000 '# padding\n' >ring/hako.toml
refuses "limit of 256 KiB" run ring/0.hako

printf '// one line\rprint(1)\r' >returns.hako
expect 0 hakodiff run returns.hako
stderr_has "a CR alone does not end a line"

echo 'local a = [] local first = a
for i in 0..50000 { a = [a] }
first.push(a)
print(("" + a).length())' >data.hako
echo 100007 >data.out
expect 0 hakodiff check --no-db data.hako

echo 'local text = "a" for i in 0..28 { text = text + text } print(text.indexOf("b"))' >grows.hako
expect 1 hakodiff run grows.hako --max-memory 1MiB
stderr_has "--max-memory"
echo 'loop { print(1) }' >prints.hako
expect 4 hakodiff check --no-db prints.hako --max-output 1KiB
expect 4 hakodiff check --no-db prints.hako --max-steps 1k

# overflows_ref LEVELS KIBIBYTES: 1,000 calls, each inside that many levels, under `ulimit -s`.
overflows_ref() (
  echo "function f(n) { return n ? $(repeat "$1" '1 + (')f(n - 1)$(repeat "$1" ')') : 0 } print(f(1000))" >stack.hako
  ulimit -s "$2"
  expect 0 hakodiff run stack.hako
  stdout_is "${1}000"
  expect 1 hakodiff run stack.hako --lane ref
  stderr_has "deeper than the stack of \`ref\` holds"
)
overflows_ref 2000 "$(ulimit -Hs)"
overflows_ref 200 8192
