#!/usr/bin/env bash
# What `emit --stage uasm` saves runs with no compile, and never without its own manifest.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

echo 'print([1.5, true, "😀".length(), 9007199254740993])' >one.hako
echo 'print([2.5, true, "😀".length(), 9007199254740993])' >two.hako
expect 0 hakodiff emit one.hako --stage uasm -o one.uasm
expect 0 hakodiff emit two.hako --stage uasm -o two.uasm
expect 0 hakodiff udon run one.uasm
stdout_is '[1.5, true, 1, 9007199254740993]'

expect 0 hakodiff emit one.hako --stage uasm
stdout | cmp - one.uasm
stdout_has 'do_print:'
stdout_lacks 'do_split_1:'

# A failure leaves the earlier files.
cp one.uasm saved.uasm
cp one.patches.json saved.patches.json
echo 'print(' >broken.hako
expect 2 hakodiff emit broken.hako --stage uasm -o one.uasm
cmp one.uasm saved.uasm
cmp one.patches.json saved.patches.json
mkdir blocked.patches.json
expect 3 hakodiff emit one.hako --stage uasm -o blocked.uasm
[[ ! -e blocked.uasm ]] || fail "the text was saved without its manifest"

cp two.patches.json one.patches.json
expect 2 hakodiff udon run one.uasm
stderr_has 'patch error'
stdout_is ''
rm one.patches.json
expect 2 hakodiff udon run one.uasm
stderr_has 'patch error'
stdout_is ''

printf 'print("before")\nprint(1 / 0)\nprint("after")\n' >fails.hako
expect 0 hakodiff emit fails.hako --stage uasm -o fails.uasm
expect 1 hakodiff udon run fails.uasm
stdout_is 'before'
stderr_has 'fails.hako:2: error: div-zero'

echo 'static box Main { main(args) { print(args) return args[1].length() } }' >arguments.hako
expect 2 hakodiff run arguments.hako --lane structured-uasm -- '' 'a😀'
stdout_is '[, a😀]'
