#!/bin/bash
# Submits a campaign as a Slurm job array, and a job that merges the shards once all have ended.
# Prints the ids of the two jobs.
#
#   submit.sh RESULTS SHARDS MINUTES [FUZZ OPTION...]
#
# RESULTS is a folder that every node sees. HAKODIFF (default: hakodiff on PATH), SEED (default: the
# time) and CPUS (for each shard, default 1) come from the environment, as do sbatch's own settings
# such as SBATCH_PARTITION.
set -euo pipefail

if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 RESULTS SHARDS MINUTES [FUZZ OPTION...]" >&2
  exit 2
fi
here=$(dirname "$(realpath "$0")")
results=$(realpath -m "$1")
shards=$2
minutes=$3
shift 3

if ! program=$(command -v "${HAKODIFF:-hakodiff}"); then
  echo "$0: cannot find hakodiff; set HAKODIFF to its path" >&2
  exit 2
fi
HAKODIFF=$(realpath "$program")
SEED=${SEED:-$(date +%s)}
export HAKODIFF SEED
mkdir -p "$results/shards/$SEED" "$results/logs"

# In sbatch's pattern for a log's name, % is special.
logs=${results//%/%%}/logs

# The job's limit leaves time to finish the last reduction. --parsable prints ID or ID;CLUSTER.
array=$(sbatch --parsable --export=ALL --array="0-$((shards - 1))" --cpus-per-task="${CPUS:-1}" \
  --time=$((minutes + 10)) --output="$logs/$SEED-%a.log" \
  "$here/shard.sbatch" "$results" "$shards" --time "${minutes}m" "$@")
merge=$(sbatch --parsable --export=ALL --dependency="afterany:${array%%;*},singleton" \
  --output="$logs/$SEED-merge.log" "$here/merge.sbatch" "$results")
echo "${array%%;*} ${merge%%;*}"
