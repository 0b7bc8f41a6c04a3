#!/usr/bin/env bash
# The manual's examples give what it shows.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

PATH=$(dirname "$HAKODIFF"):$PATH python3 "$ROOT/tests/cli/manual.py" "$ROOT"
