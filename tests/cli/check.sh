#!/usr/bin/env bash
# check: verdicts, expectations, statuses and the record of a run.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

mkdir programs
printf 'print("a")\nprint("b")\nreturn 3\n' >programs/good.hako
printf 'a\nb\n' >programs/good.out
echo 3 >programs/good.exit
expect 0 hakodiff check programs --json
stdout_json 'length == 1 and .[0].verdict == "agree" and (.[0].lanes | all(.stdout == "a\nb\n" and .status == 3))'

# A changed expectation names its line, is listed, and is fixed by putting it right.
printf 'a\nc\n' >programs/good.out
expect 1 hakodiff check programs
stdout_has 'output line 2 is "c", not "b"'
expect 0 hakodiff history --json
stdout_json 'length == 1 and .[0].stage == "expectation" and .[0].status == "new"'
printf 'a\nb\n' >programs/good.out
expect 0 hakodiff check programs
expect 0 hakodiff history --json
stdout_json '.[0].status == "fixed"'
echo 4 >programs/good.exit
expect 1 hakodiff check programs --no-db
echo 3 >programs/good.exit

# Files as people save them; but a carriage return that the program prints counts.
printf '\xef\xbb\xbfa\r\nb' >programs/good.out
expect 0 hakodiff check programs --no-db
printf 'print("a\\r")\nprint("b")\n' >cr.hako
for saved in 'a\r\nb\n' 'a\r\r\nb\r\n' 'a\r\nb\r\n'; do
  printf '%b' "$saved" >cr.out
  expect 0 hakodiff check cr.hako --no-db
done
printf 'a\nb\n' >cr.out
expect 1 hakodiff check cr.hako --no-db
mkdir 'programs/más allá'
ln -s .. 'programs/más allá/loop'
printf '\xef\xbb\xbf// 日本語\r\n\tprint("é")' >'programs/más allá/one two.hako'
expect 0 hakodiff check programs --no-db --json
stdout_json 'length == 2 and .[1].lanes.ref.stdout == "é\n"'

# One bad program does not stop the others, and the gravest status wins.
echo 'loop { }' >programs/endless.hako
echo 'loop { print("again") }' >programs/noisy.hako
echo 'box Unused { }' >programs/empty.hako
expect 4 hakodiff check programs --no-db --max-steps 100k --max-output 1k
echo 'print(' >programs/invalid.hako
expect 2 hakodiff check programs --no-db --max-steps 100k --json -j 3
stdout_json 'map(.verdict) == ["empty", "inconclusive", "agree", "invalid", "agree", "inconclusive"]'
stderr_has 'invalid.hako:'
echo 2 >programs/invalid.exit
expect 0 hakodiff check programs/invalid.hako --no-db
echo wrong >programs/noisy.out
expect 1 hakodiff check programs --no-db --max-steps 100k

expect 2 hakodiff check 'programs/más allá/one two.hako' --lanes ref --no-db
stderr_has 'nothing to compare with'

# A worker that dies is replaced, and its program still gets a verdict in every lane.
echo 'local i = 0 loop(i < 3000000) { i += 1 } print(i)' >slow.hako
"$HAKODIFF" check slow.hako programs/good.hako --no-db -j 1 --json >survived.json &
eventually pkill -KILL -P $!
wait $!
jq -es 'map(.verdict) == ["agree", "agree"]' survived.json >/dev/null || fail "a program was lost"
