# Sourced by the tests of the real engines. HAKODIFF is an instrumented build with faults.c in it.
# shellcheck source=../cli/lib.bash
source "$(dirname "${BASH_SOURCE[0]}")/../cli/lib.bash"

ENGINE=$1
export TMPDIR=$SCRATCH/tmp
mkdir "$TMPDIR"

fuzz() { hakodiff fuzz --engine "$ENGINE" --seed 1 -j 1 --json "$@"; }
with_fault() { SEEDED_FAULT=$1 fuzz "${@:2}"; }
status_of_findings() { hakodiff history --json | jq -rs 'map(.status) | unique | join(" ")'; }
