#!/usr/bin/env bash
# The seeded faults still apply. Building and fuzzing them is `./dev faults`.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

expect 0 "$ROOT/scripts/faults.py" --check
stdout_has 'patches apply'
for class in $(seq -w 1 30); do
  compgen -G "$ROOT/tests/faults/F$class-*.patch" >/dev/null || fail "class F$class has no patch"
done

expect 2 "$ROOT/scripts/faults.py" --check F99
stderr_has 'no fault in tests/faults starts with F99'
