# Sourced by each command-line test, which then runs in an empty scratch folder.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
HAKODIFF=$(realpath "${HAKODIFF:-$ROOT/build/hakodiff}")
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT
mkdir "$SCRATCH/work"
cd "$SCRATCH/work"

hakodiff() { "$HAKODIFF" "$@"; }

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
  tail -n 40 "$SCRATCH/stdout" "$SCRATCH/stderr" >&2
  exit 1
}

# expect STATUS COMMAND...: runs it, and keeps its output for the assertions below.
expect() {
  local wanted=$1 status=0
  shift
  "$@" >"$SCRATCH/stdout" 2>"$SCRATCH/stderr" || status=$?
  [[ $status == "$wanted" ]] || fail "$* exited with $status, not $wanted"
}

stdout() { cat "$SCRATCH/stdout"; }
stdout_is() { [[ $(stdout) == "$1" ]] || fail "stdout is not: $1"; }
stdout_has() { grep -qF -- "$1" "$SCRATCH/stdout" || fail "stdout lacks: $1"; }
stdout_lacks() { ! grep -qF -- "$1" "$SCRATCH/stdout" || fail "stdout has: $1"; }
stderr_has() { grep -qF -- "$1" "$SCRATCH/stderr" || fail "stderr lacks: $1"; }
# stdout_json FILTER: jq's FILTER holds for the array of objects on stdout.
stdout_json() { jq -es "$1" "$SCRATCH/stdout" >/dev/null || fail "stdout does not satisfy: $1"; }

# stand_in NAME SED_SCRIPT: makes ./NAME, a compiler that misreads its program in that way.
stand_in() {
  printf '#!/usr/bin/env bash\nsed -e %q "$%d" >misread.hako\nexec %q run misread.hako --lane ref --max-steps 100000\n' \
    "$2" 1 "$HAKODIFF" >"$1"
  chmod +x "$1"
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
  for _ in $(seq 1200); do
    "$@" && return
    sleep 0.05
  done
  fail "never came true: $*"
}
