#!/usr/bin/env bash
# Bad usage and bad input get a one-line cause and status 2, and change no file.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

refused() {
  local cause=$1 before
  shift
  before=$(find . -type f -exec cksum {} + | sort)
  expect 2 hakodiff "$@"
  stderr_has "$cause"
  [[ $(wc -l <"$SCRATCH/stderr") == 1 ]] || fail "the cause takes more than one line"
  [[ $(find . -type f -exec cksum {} + | sort) == "$before" ]] || fail "a file was changed"
}

echo 'print(1)' >one.hako
echo 'my notes' >notes.txt
sqlite3 other.db 'CREATE TABLE theirs (x)'
mkdir empty
refused 'missing.hako: No such file' check missing.hako
refused 'missing.hako: No such file' run missing.hako
refused 'empty holds no program' check one.hako empty
refused "did you mean 'structured-vm'" check one.hako --lanes structured-vn
refused "unknown lane 'jit'" run one.hako --lane jit
refused 'did you mean --lanes' check one.hako --lnaes ref
refused "did you mean 'check'" chekc one.hako
refused "'udon run' or 'udon externs'" udon
refused 'the command comes first' --db x.db history
refused "no folder 'corpus'" gate
refused 'folder of the database' check one.hako --db absent/x.db
refused 'needs a value' check one.hako --db
refused "unknown pass 'magic'" check one.hako --passes magic
refused 'whole number' check one.hako -j 0
refused 'duration' fuzz --time soon
refused 'I/N' fuzz --shard 2/2
refused '--stage must be' emit one.hako --stage llvm
refused 'no such program' check one.hako --external 'x=./nowhere {}'
refused 'already a lane' check one.hako --external 'ref=true'
refused 'notes.txt' check one.hako --db notes.txt
refused 'other.db' check one.hako --db other.db

truncate -s 65M huge.hako
expect 2 hakodiff run huge.hako
stderr_has 'over the limit'
iconv -t UTF-16 one.hako >wide.hako
expect 2 hakodiff run wide.hako
stderr_has 'UTF-16'
expect 2 hakodiff gate one.hako --no-db --baseline wide.hako
stderr_has 'UTF-16'
expect 2 hakodiff corpus fetch wide.hako
stderr_has 'UTF-16'

# Every command has help with an example, and is in the man page and the completions.
hakodiff help --format bash >completion.bash
hakodiff --help | sed -n 's/^  \([a-z][a-z ]\{13\}\).*/\1/p' >commands
(($(wc -l <commands) > 15)) || fail "the help lists too few commands"
while read -r -a command; do
  expect 0 hakodiff "${command[@]}" --help
  stdout_has 'Examples:'
  expect 0 hakodiff help --format man
  stdout_has ".SS \"${command[*]} "
done <commands
complete_words() {
  bash -c 'source completion.bash; COMP_WORDS=(hakodiff "$@"); COMP_CWORD=$#; _hakodiff; echo "${COMPREPLY[*]}"' - "$@"
}
[[ $(complete_words ch) == check && $(complete_words db m) == merge ]] || fail "commands do not complete"
[[ $(complete_words gate --ju) == --junit ]] || fail "options do not complete"
