#!/usr/bin/env bash
# An engine keeps to its limits, keeps what it learns, and leaves nothing behind.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

kept() { find "$1" -type f | wc -l; }

# The count is exact, over all workers and targets. Each of these starts from 17 seeds.
expect 0 fuzz --count 301 -j 2
stdout_json '.[-1] | .programs == 301 and .findings == 0 and .tokens > 0 and .source_bytes > 0'
(($(kept hakodiff-corpus/generator) > 17)) || fail "no input was kept"
first_night=$(kept hakodiff-corpus)
expect 0 fuzz --count 1 --target generator
(($(kept hakodiff-corpus) >= first_night)) || fail "inputs were lost"

expect 0 fuzz --count 30 --target all --engine-corpus 'all of thém' --no-db
stdout_json '.[-1].programs == 30'
[[ $(find 'all of thém' -mindepth 1 -type d | wc -l) == 10 ]] || fail "a target has no inputs"

expect 0 fuzz --time 1s --target fixtures
stdout_json '.[-1].seconds >= 1'

# The processes of a campaign are those that have its folder in their environment.
processes() { grep -lsF "TMPDIR=$TMPDIR/" /proc/[0-9]*/environ || true; }
is_fuzzing() { [[ -n $(processes) ]]; }
is_tidy() { [[ -z $(processes) && -z $(ls -A "$TMPDIR") ]]; }
for signal in TERM KILL; do
  "$HAKODIFF" fuzz --engine "$ENGINE" -j 2 --json >"$SCRATCH/stdout" 2>"$SCRATCH/stderr" &
  eventually is_fuzzing
  sleep 1
  kill "-$signal" $!
  if [[ $signal == TERM ]]; then
    wait $! || fail "SIGTERM gave status $?"
    stdout_json '.[-1].findings == 0'
    is_tidy || fail "something was left behind"
  fi
  eventually is_tidy
done
