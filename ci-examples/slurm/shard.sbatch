#!/bin/bash
#SBATCH --job-name=hakodiff-shard
#SBATCH --open-mode=append
#
# One shard: shard.sbatch RESULTS SHARDS [FUZZ OPTION...]. Submitted by submit.sh.
#
# The database is on the node's own disk, as SQLite's log does not work over NFS. A whole copy is
# published every PUBLISH_SECONDS and at the end, so a lost node costs only the work since then.
set -euo pipefail

shard=$SLURM_ARRAY_TASK_ID
shards=$2
published=$1/shards/$SEED/$shard.db
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

publish() {
  "$HAKODIFF" db merge "$scratch/shard.db" --db "$scratch/copy.db" >/dev/null &&
    cp "$scratch/copy.db" "$published.part" &&
    mv "$published.part" "$published"
}

# Starting from the history, the shard replays its findings and steers away from them. A requeued
# shard also keeps what it had published, and resumes from there.
for earlier in "${published%/shards/*}/history.db" "$published"; do
  if [[ -e $earlier ]]; then
    cp "$earlier" "$scratch/earlier.db"
    "$HAKODIFF" db merge "$scratch/earlier.db" --db "$scratch/shard.db" >/dev/null
  fi
done

"$HAKODIFF" fuzz --seed "$SEED" --shard "$shard/$shards" --resume -j "${SLURM_CPUS_PER_TASK:-1}" \
  --db "$scratch/shard.db" "$@" &
campaign=$!
# On scancel, pre-emption or the time limit, the campaign ends cleanly and is published below.
trap 'kill -TERM "$campaign" 2>/dev/null || true' TERM

due=$((SECONDS + ${PUBLISH_SECONDS:-300}))
while kill -0 "$campaign" 2>/dev/null; do
  sleep 1 || true
  if ((SECONDS >= due)); then
    publish || echo "could not publish $published; will try again" >&2
    due=$((SECONDS + ${PUBLISH_SECONDS:-300}))
  fi
done

status=0
wait "$campaign" || status=$?
publish
# Status 1 means findings, which are the job's result and not its failure.
exit $((status == 1 ? 0 : status))
