#!/bin/bash
# Kills a campaign with SIGKILL at random moments. Every finding that it reported must be in a sound
# database. Usage: killed_campaign.sh [KILLS]
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

kills=${1:-4}
RANDOM=1
export TMPDIR=$SCRATCH # a killed campaign cannot tidy up

# A compiler that is always wrong. It gets a new name in each round, and so gives new findings.
stand_in='false {}'

reported_ids() { grep -Eoh '\b[0-9a-f]{12}\b' "$@" | sort -u || true; }

for ((round = 1; round <= kills; round++)); do
  # A fresh file now and then, so that some kills fall while it is being made.
  ((round % 10 != 1)) || rm -f hakodiff.db* round-*.log
  "$HAKODIFF" fuzz --seed "$round" -j 2 --lanes ref --external "bad$round=$stand_in" \
    >"round-$round.log" 2>&1 &
  campaign=$!
  if ((round % 2 == 0)); then
    # Half of the kills come close on the heels of a report.
    until [[ $(reported_ids "round-$round.log") ]]; do
      kill -0 $campaign || fail "the campaign ended: $(cat "round-$round.log")"
      sleep 0.005
    done
  else
    sleep "$(printf '0.%03d' $((RANDOM % (round % 10 == 1 ? 20 : 200))))"
  fi
  kill -KILL $campaign
  expect 137 wait $campaign

  : >stored
  if [[ -e hakodiff.db ]]; then
    expect 0 hakodiff sql 'PRAGMA integrity_check'
    stdout_is $'integrity_check\nok'
    expect 0 hakodiff history --json
    stdout | jq -r .id | sort >stored
  fi
  lost=$(reported_ids round-*.log | comm -23 - stored)
  [[ -z $lost ]] || fail "round $round lost $lost"
  for id in $(reported_ids "round-$round.log"); do
    expect 0 hakodiff show "$id"
    echo "$id" >>checked
  done
done
[[ -s checked ]] || fail "no campaign reported a finding"
echo "$kills kills; all $(wc -l <checked) reported findings were kept"
