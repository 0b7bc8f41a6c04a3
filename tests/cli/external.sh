#!/usr/bin/env bash
# Other compilers as lanes: each verdict, and what is left behind.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

export TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"
printf 'local a = 6\nlocal unused = "x"\nprint(a + 1)\nprint(a * 7)\n' >product.hako
verdict_of() {
  local status=$1 verdict=$2
  shift 2
  expect "$status" hakodiff check product.hako --no-db --json "$@"
  stdout_json ".[0].verdict == \"$verdict\""
}

stand_in right ''
stand_in adds 's/ \* / + /'
verdict_of 0 agree --external 'right=./right {}' --base "$HAKODIFF"
stdout_json '.[0].lanes | has("right") and has("base")'
verdict_of 1 wrong --external 'adds=./adds'
expect 0 hakodiff check /dev/stdin --no-db --external 'right=./right' <product.hako
expect 0 hakodiff check <(echo 'print(1)') --no-db --external 'right=./right'
verdict_of 1 wrong --external 'status=sh -c "echo 7; echo 42; exit 1"'
verdict_of 1 wrong --external 'endless=yes'
verdict_of 1 crash --external 'dies=sh -c "kill -SEGV \$\$"'
verdict_of 2 agree --external 'refuses=sh -c "exit 125"'
stderr_has 'refuses refused 1 of 1 program'
verdict_of 1 refused --external 'refuses=sh -c "exit 125"' --strict

# A reproducer leaves its boxes, and stays in Main.main only for a compiler that needs that.
printf 'box B { x: Any = 6 * 7 }\nstatic box Main { main() { print(new B().x) } }\n' >boxed.hako
expect 0 hakodiff reduce boxed.hako --external 'adds=./adds' --json
stdout_json '.[0].reproducer | test("^print\\(. \\* .\\)\n$")'
printf '#!/bin/sh\n! grep -q Main "$1" || exec %q "$1"\n' "$PWD/adds" >only-main
chmod +x only-main
expect 0 hakodiff reduce boxed.hako --external 'adds=./only-main' --json
stdout_json '.[0].reproducer | contains("Main") and contains(" * ") and (contains("box B") | not)'

# Our own failure to start it is no refusal.
TMPDIR=$SCRATCH/missing expect 3 hakodiff check product.hako --no-db --external 'right=./right'
stderr_has 'cannot make a folder in'
echo 'not a program' >garbled
chmod +x garbled
expect 3 hakodiff gate product.hako --count 0 --no-db --external 'garbled=./garbled'
stderr_has 'cannot run'

# No shell, a clean environment and a scratch folder.
SECRET=kept verdict_of 0 agree --external "clean=sh -c 'touch litter; echo \${SECRET:-7}; echo 42'"
expect 1 hakodiff check product.hako --no-db --json --external 'words=echo $(touch pwned) ; {}'
[[ ! -e litter && ! -e pwned ]] || fail "the command ran in our folder, or in a shell"

# What a command leaves running ends with it.
echo 'print(7)' >product.hako
verdict_of 0 agree --external "forks=sh -c 'sleep 600 & echo \$! >$PWD/pid; echo 7'"
is_gone() { [[ $(ps -o stat= -p "$(cat pid)") =~ ^Z?$ ]]; }
eventually is_gone
verdict_of 1 hang --external 'sleeps=sh -c "sleep 600"' --timeout 0.05

rm pid
"$HAKODIFF" check product.hako --no-db --external "waits=sh -c 'echo \$\$ >$PWD/pid; exec sleep 600'" &
eventually test -s pid
kill -TERM $!
wait $! && fail "an interrupted check reported success"
eventually is_gone
[[ -z $(ls -A "$TMPDIR") ]] || fail "a scratch folder was left behind"
