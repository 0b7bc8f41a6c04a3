#!/usr/bin/env bash
# The optimiser: each pass in the manual changes a corpus program, and each is sound by itself.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

mapfile -t passes < <(sed -n '/^## Passes/,/^## Add/s/^| [^A-Z-]\([a-z-]*\). |.*/\1/p' "$ROOT/docs/mir.md")
[[ ${#passes[@]} == 10 ]] || fail "the manual lists ${#passes[@]} passes"

for program in "$ROOT"/corpus/programs/{passes,rewrites}/*.hako; do
  hakodiff emit "$program" --stage mir --each-pass
done >after_each_pass

for pass in "${passes[@]}"; do
  expect 0 grep -qx "; after $pass" after_each_pass
  expect 0 hakodiff check --no-db --passes "$pass" --lanes ref,normalized-vm-opt "$ROOT/corpus/programs/passes"
done
