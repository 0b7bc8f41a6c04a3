#!/usr/bin/env bash
# What `cmake --install` puts in place works outside the checkout.
# shellcheck disable=SC2016 source=lib.bash
source "$(dirname "$0")/lib.bash"

prefix=$SCRATCH/my\ prefix
share=$prefix/share
# Naming the component spares the install_manifest.txt of a real installation.
expect 0 cmake --install "$(dirname "$HAKODIFF")" --prefix "$prefix" --component Unspecified
HAKODIFF=$prefix/bin/hakodiff

expect 0 hakodiff check "$share/hakodiff/corpus/programs/errors"
expect 0 hakodiff fuzz --count 20
expect 0 hakodiff report --out site
grep -q '2 runs' site/index.html || fail "the report lacks the runs"
grep -q '^\.TH HAKODIFF 1' "$share/man/man1/hakodiff.1" || fail "there is no man page"
[[ -s $share/doc/hakodiff/docs/gate.md ]] || fail "there is no manual"
[[ $(head -n 1 "$share/zsh/site-functions/_hakodiff") == '#compdef hakodiff' ]] ||
  fail "zsh would not load the completions"

expect 0 bash -c 'source "$1"; complete -p hakodiff' - "$share/bash-completion/completions/hakodiff"
if command -v fish >/dev/null; then
  offers() { HOME=$SCRATCH fish --no-config -c 'source $argv[1]; complete -C $argv[2]' \
    "$share/fish/vendor_completions.d/hakodiff.fish" "hakodiff $1" | cut -f 1; }
  [[ $(offers 'db m') == merge && $(offers 'run x --lan') == --lane ]] || fail "fish does not complete"
  [[ -z $(offers 'udon run --lan') ]] || fail "fish takes 'udon run' for 'run'"
fi
