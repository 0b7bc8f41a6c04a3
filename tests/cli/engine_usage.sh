#!/usr/bin/env bash
# What `fuzz --engine` says before any engine starts. tests/engines runs the real ones.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

expect 0 hakodiff fuzz --engine native --count 1
expect 2 hakodiff fuzz --engine honggfuzz
stderr_has 'native, libfuzzer or afl'
expect 2 hakodiff fuzz --target source
stderr_has 'need --engine'
expect 2 hakodiff fuzz --engine afl --target source,yaml
stderr_has "unknown target 'yaml'; the targets are generator,source,"
expect 2 hakodiff fuzz --engine afl --external other=true
stderr_has 'need --engine native'
expect 2 hakodiff fuzz --engine afl --target mir missing.mir
stderr_has missing.mir

expect 3 env PATH=/nowhere "$HAKODIFF" fuzz --engine afl
stderr_has 'apt-get install afl++'
mkdir bin
cp "$HAKODIFF" bin/hakodiff
expect 3 bin/hakodiff fuzz --engine libfuzzer
stderr_has 'cmake --build build --target engines'
