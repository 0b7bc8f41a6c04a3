#!/usr/bin/env bash
# reduce, of a divergence and under a test.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

stand_in adds 's/ \* / + /'
cat >big.hako <<'HAKO'
function helper(first, second) {
  local total = 0
  for index in 0..3 {
    if index == 2 { continue }
    total += first * second
  }
  return total
}
local names = ["one", "two"]
print(names.length())
print(helper(4, 5) - 1)
print("the end")
HAKO
expect 0 hakodiff reduce big.hako --external 'adds=./adds' -o small.hako
stderr_has 'wrong in external'
[[ $(cat small.hako) == 'print(0 * 1)' || $(cat small.hako) == 'print(1 * 0)' ]] || fail "got $(cat small.hako)"

# It does not drift from one way of ending to another.
printf 'print(2 * 3)\nprint("padding")\nprint([] - 1)\n' >fails.hako
expect 0 hakodiff reduce fails.hako --external 'adds=./adds' -o small.hako
expect 1 hakodiff run small.hako
stderr_has 'type'

expect 2 hakodiff reduce big.hako
stderr_has "the verdict on big.hako is 'agree'"

expect 0 hakodiff reduce big.hako --test 'grep -q continue {}'
stdout_is $'loop {\n    continue\n}'
expect 0 hakodiff reduce big.hako --test 'sh -c "grep -q names.length big.hako"'
stdout_has 'names.length'
expect 2 hakodiff reduce big.hako --test 'grep -q absent'
stderr_has 'exits with 1'

# Text that does not parse is cut by lines and tokens.
printf 'one ((\ntwo ¤ three\nfour\n' >junk.hako
expect 0 hakodiff reduce junk.hako --test 'grep -q ¤'
stdout_is '¤'

# An interrupt keeps the best result so far.
cat >slow-test <<TEST
#!/bin/sh
grep -q continue "\$1" || exit 1
grep -q 'the end' "\$1" || { [ -e $PWD/smaller ] && touch $PWD/stuck && sleep 600; touch $PWD/smaller; }
TEST
chmod +x slow-test
"$HAKODIFF" reduce big.hako --test ./slow-test --timeout 600 -o partial.hako 2>/dev/null &
eventually test -e stuck
kill -TERM $!
wait $!
grep -q continue partial.hako || fail "the result is not interesting"
! grep -q 'the end' partial.hako || fail "the progress was lost"
# One that comes before any verdict does not pass for agreement.
printf '#!/bin/sh\ntouch %q\nsleep 600\n' "$PWD/started" >slow-compiler
chmod +x slow-compiler
"$HAKODIFF" reduce big.hako --external slow=./slow-compiler --timeout 600 -o whole.hako 2>/dev/null &
eventually test -e started
kill -TERM $!
wait $!
cmp big.hako whole.hako

expect 0 hakodiff reduce big.hako --test 'grep -q continue {}' --json --no-db -j 2 -o kept.hako
stdout | jq -j .reproducer | cmp - kept.hako
