#!/usr/bin/env bash
# gen and fuzz: the same programs however they are shared out, findings, and resuming.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

hakodiff gen --seed 5 --count 40 --out whole
hakodiff gen --seed 5 --count 40 --shard 0/3 --out parts
hakodiff gen --seed 5 --count 40 --shard 1/3 --out parts
hakodiff gen --seed 5 --count 40 --shard 2/3 --out parts
diff -r whole parts || fail "shards do not add up to the whole"
hakodiff gen --seed 5 --first 17 | cmp - whole/5-000017.hako
expect 0 hakodiff check whole --no-db

bytes=$(cat whole/*.hako | wc -c)
for jobs in 1 3; do
  expect 0 hakodiff fuzz --seed 5 --count 40 -j $jobs --json --no-db
  stdout_json "last | .programs == 40 and .source_bytes == $bytes and .findings == 0"
done
expect 0 hakodiff fuzz --seed 6 --count 300 --corpus "$ROOT/corpus" --no-db
stdout_has 'ended normally'

expect 0 hakodiff fuzz --shard 0/2 --count 0 --no-db
stderr_has 'the same --seed'

expect 0 hakodiff fuzz --seed 5 --count 25
expect 0 hakodiff fuzz --count 40 --resume --json
stdout_json 'last | .seed == "5" and .programs == 15'

"$HAKODIFF" fuzz --seed 9 --json >stopped.json 2>log &
has_recorded() { [[ $(hakodiff history --runs --json | jq -s 'any(.seed == "9" and .programs > 0)') == true ]]; }
eventually has_recorded
kill -TERM $!
wait $!
next=$(jq .next_index stopped.json)
expect 0 hakodiff fuzz --seed 9 --resume --count $((next + 10)) --json
stdout_json 'last | .programs == 10'

# A method's failing input is shrunk, and the method is left whole in the original.
cat >parser.hako <<'HAKO'
static box Text {
  count(s) {
    local n = 0
    for i in 0..s.length() {
      if s.charAt(i) == "7" { n = n * 1 + 1 }
    }
    return n
  }
}
HAKO
stand_in adds 's/ \* / + /'
expect 0 hakodiff fuzz --entry Text.count parser.hako --seed 1 --count 50 --no-db
expect 1 hakodiff fuzz --entry Text.count parser.hako --seed 1 --count 4 -j 1 --json --external 'adds=./adds' --db entry.db
stdout_json '.[0].program == "Text.count(\"7\") in parser.hako" and (.[0].original | contains("charAt"))'
expect 2 hakodiff fuzz --entry Text.nope parser.hako --count 1 --no-db
