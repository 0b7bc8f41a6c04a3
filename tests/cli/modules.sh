#!/usr/bin/env bash
# Imports: the places in errors, cycles, and manifests that are wrong.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

mkdir -p "app é/deep" lib
printf '\xef\xbb\xbf[module_roots]\r\nlib = "lib"\r\n' >hako.toml
printf 'using lib.second\nstatic box First {\n    divide(n) { return 1 / n }\n}\n' >lib/first.hako
printf 'using lib.first\nprint("second")' >lib/second.hako
main="app é/deep/main.hako"

printf 'using lib.first as F\r\nusing nowhere\r\nprint(F.divide(1))\r\nF.divide(0)' >"$main"
expect 1 hakodiff run "$main" --lane ref
stdout_is $'second\n1'
stderr_has "main.hako:2:7: warning: \`nowhere\` names no module"
stderr_has "lib/first.hako:3"

printf '\nprint(missing)\n' >lib/second.hako
expect 2 hakodiff run "$main" --lane ref
stderr_has "lib/second.hako:2:7: error: \`missing\` is not declared"

rm lib/second.hako
expect 2 hakodiff run "$main" --lane ref
stderr_has "lib/first.hako:1:7: error: cannot import \`lib.second\`"

printf '[modules]\nbroken =\n' >hako.toml
expect 2 hakodiff run "$main" --lane ref
stderr_has "hako.toml:2:"

echo 'using "itself.hako"
print("once")' >itself.hako
rm hako.toml
expect 0 hakodiff run itself.hako --lane ref
stdout_is once
