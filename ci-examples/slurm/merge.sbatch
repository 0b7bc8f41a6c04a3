#!/bin/bash
#SBATCH --job-name=hakodiff-merge
#SBATCH --time=30
#
# Merges a campaign's shards into RESULTS/history.db, and writes RESULTS/site:
# merge.sbatch RESULTS. Submitted by submit.sh as a singleton, so two merges never overlap.
set -euo pipefail
shopt -s nullglob

results=$1
shards=("$results/shards/$SEED"/*.db)
if ((${#shards[@]} == 0)); then
  echo "every shard is missing; see $results/logs" >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
history=$scratch/history.db

if [[ -e $results/history.db ]]; then
  cp "$results/history.db" "$history"
fi
"$HAKODIFF" db merge "${shards[@]}" --db "$history"
cp "$history" "$results/history.db.part"
mv "$results/history.db.part" "$results/history.db"
rm -r "$results/shards/$SEED"

"$HAKODIFF" report --out "$results/site" --db "$history"
"$HAKODIFF" history --status new,regressed --db "$history"
