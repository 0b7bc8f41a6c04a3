#!/usr/bin/env bash
# The corpus gives its expected results in every lane, and through every text form.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

expect 0 hakodiff check "$ROOT/corpus" --no-db --json
stdout_json 'length > 200 and all(.verdict == "agree" or .verdict == "empty")'
stdout_json 'map(select(.program | endswith(".hako"))) | all(.lanes | length == 9)'
expect 0 hakodiff check "$ROOT/corpus" --no-db --gc-stress
expect 0 hakodiff check "$ROOT/corpus" --no-db --no-shapes
expect 0 hakodiff check "$ROOT/corpus" --no-db --lanes via-uasm-text,via-mir-text,via-mir-json,via-program-json
