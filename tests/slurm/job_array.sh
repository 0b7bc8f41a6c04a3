#!/bin/bash
# Runs ci-examples/slurm on a one-node cluster of its own, bound to loopback. It is not part of the
# suite: it needs root, two CPUs, Debian's slurmctld, slurmd, slurm-client and munge, and a host name
# that resolves to 127.0.0.1.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/../cli/lib.bash"

host=$(hostname -s)
[[ $(getent ahostsv4 "$host") == 127.* ]] || fail "$host does not resolve to loopback"
cluster=$SCRATCH/cluster
mkdir "$cluster"
export SLURM_CONF=$cluster/slurm.conf HAKODIFF PUBLISH_SECONDS=1
cat >"$SLURM_CONF" <<CONF
ClusterName=hako
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$cluster/munge.sock
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$host Default=YES State=UP
CONF

daemons=()
start() {
  "$@" >"$cluster/$1.log" 2>&1 &
  daemons+=($!)
}
stop_cluster() {
  scancel --partition=all || true
  kill "${daemons[@]}"
  wait
  rm -rf "$SCRATCH"
}
eventually() {
  for _ in {1..240}; do
    "$@" 2>/dev/null && return
    sleep 0.5
  done
  tail -n 20 "$cluster"/*.log results/logs/* >&2
  fail "timed out waiting for: $*"
}
has_ended() { [[ -z $(squeue --noheader --jobs "$1") ]]; }
node_is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }

chmod 755 "$SCRATCH" # munged insists that everyone can reach its socket
mungekey --create --keyfile "$cluster/munge.key"
start munged --foreground --key-file "$cluster/munge.key" --socket "$cluster/munge.sock" \
  --pid-file "$cluster/munged.pid" --seed-file "$cluster/munge.seed"
trap stop_cluster EXIT
eventually test -S "$cluster/munge.sock"
start slurmctld -D -c
start slurmd -D
eventually node_is_idle

# A night in which all goes well.
expect 0 env SEED=1 "$ROOT/ci-examples/slurm/submit.sh" results 3 5 --count 300
read -r _ merge < <(stdout)
eventually has_ended "$merge"
expect 0 cat results/logs/1-merge.log
stdout_has '3 of 3 shards finished'
expect 0 hakodiff sql --json --db results/history.db 'SELECT sum(programs) AS programs FROM runs'
stdout_json '.[0].programs == 300'
[[ -s results/site/index.html ]] || fail "there is no report"

# A night in which shard 2 never starts, shard 0 is killed outright, and shard 1 is cancelled.
expect 0 env SEED=2 TMPDIR="$cluster" "$ROOT/ci-examples/slurm/submit.sh" results 3 5
read -r array merge < <(stdout)
scancel "${array}_2"
has_progress() {
  hakodiff history --runs --json --db "results/shards/2/$1.db" |
    jq -es 'any(.seed == "2" and .programs > 0)' >/dev/null
}
eventually has_progress 0
eventually has_progress 1
read -ra processes < <(scontrol listpids "$(squeue --noheader --jobs "${array}_0" --format %A)" |
  awk 'NR > 1 { print $1 }' | xargs)
kill -KILL "${processes[@]}" 2>/dev/null || true # one may just have ended
scancel "${array}_1"
eventually has_ended "$merge"
expect 0 cat results/logs/2-merge.log
stdout_has 'shard 0/3 is unfinished'
stdout_has 'shard 1/3 is unfinished'
stdout_has 'shard 2/3 is missing'
stdout_lacks 'seed 1'
expect 0 hakodiff history --runs --json --db results/history.db
stdout_json 'length == 5 and all(.programs > 0)'
echo "The job array works."
