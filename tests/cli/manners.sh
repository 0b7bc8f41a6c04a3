#!/usr/bin/env bash
# Closed pipes, full disks and terminals.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

mkdir programs
for number in $(seq 200); do
  echo "print($number)" >"programs/$number.hako"
done

# Work that a closed pipe cut short is quiet, and is no success.
into_head() { "$@" | head -c 1; }
for command in 'check programs --json' 'gate programs --json'; do
  read -r -a words <<<"$command"
  expect 141 into_head hakodiff "${words[@]}"
  [[ ! -s $SCRATCH/stderr ]] || fail "$command was not quiet"
done

expect 141 into_head hakodiff sql --json \
  'WITH RECURSIVE n (x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT x FROM n'
[[ ! -s $SCRATCH/stderr && ! -e hakodiff.db-wal ]] || fail "sql did not end quietly and cleanly"

# A campaign with nothing to print notices too.
both_into_head() { timeout 60 "$@" 2>&1 | head -n 1; }
expect 141 both_into_head "$HAKODIFF" fuzz -j 1 --no-db

# A report on stdout joins what is there.
for name in - /dev/stdout; do
  expect 0 hakodiff gate programs/1.hako --count 0 --markdown "$name"
  stdout_has '1 program: 1 agree'
  stdout_has '## hakodiff gate: passed'
done
# As from a variable that is not set.
for option in db junit baseline; do
  expect 2 hakodiff gate programs --$option ''
  stderr_has "--$option needs a path"
done

# Ctrl-\ kills the supervisor alone, and its workers clean up.
mkdir temporary
printf '#!/bin/sh\ntouch "%s/started"\nexec sleep 100\n' "$PWD" >slow
chmod +x slow
(ulimit -c 0 && TMPDIR=$PWD/temporary exec setsid env --default-signal=QUIT \
  "$HAKODIFF" check programs/1.hako --no-db --external slow=./slow) &
eventually test -e started
kill -QUIT -- -$!
expect 131 wait $!
eventually rmdir temporary 2>/dev/null

into_full_disk() { "$@" >/dev/full; }
for command in 'check programs --json' 'verify programs' 'history --runs' 'gen --count 9' \
  'gate programs/1.hako --count 0' 'run programs/1.hako' 'emit programs/1.hako --stage mir'; do
  read -r -a words <<<"$command"
  expect 3 into_full_disk hakodiff "${words[@]}"
  stderr_has 'No space left on device'
done
echo 2 >programs/1.out
expect 3 hakodiff gate programs/1.hako --count 0 --junit /dev/full
expect 3 hakodiff emit programs/1.hako --stage mir -o /dev/full
with_little_room() { (ulimit -f 20 && "$@"); }
expect 3 with_little_room hakodiff check programs/2.hako --db small.db
stderr_has 'may be full'
expect 0 hakodiff check programs/2.hako --db small.db

on_terminal() { python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' env "$@" </dev/null; }
check=("$HAKODIFF" check programs/1.hako --no-db)
expect 0 on_terminal -u NO_COLOR TERM=xterm "${check[@]}"
stdout_has $'\e[1;31mwrong'
for plain in NO_COLOR=1 TERM=dumb; do
  expect 0 on_terminal "$plain" "${check[@]}"
  stdout_has 'wrong: '
  stdout_lacks $'\e[1;'
done
expect 1 "${check[@]}"
stdout_lacks $'\e'
