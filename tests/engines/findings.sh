#!/usr/bin/env bash
# Each kind of fault in faults.c becomes one finding, and the engine goes on after it.
# shellcheck source=lib.bash
source "$(dirname "$0")/lib.bash"

# A wrong result is reduced and blamed, and the ordinary `check` replays it.
expect 1 with_fault wrong --target generator --count 60
stdout_json '.[-1].programs == 60'
stdout_json '.[0] | .verdict == "wrong" and .stage == "vm" and (.reproducer | length < 200)'
echo 'print(1)' >fine.hako
expect 0 hakodiff check fine.hako
[[ $(status_of_findings) == fixed ]] || fail "check did not replay it"
rm -r hakodiff.db* hakodiff-corpus

# What only a sanitizer sees has its frames, and only a sanitized target may call it fixed.
printf 'box A { }\nbox B { }\nlocal a = new A()\nprint(new B() == a)\n' >boxes.hako
expect 1 with_fault back-end --target source --lanes structured-vm boxes.hako
stdout_json '.[0] | .verdict == "crash" and .stage == "vm" and (.reproducer | contains("print") | not)'
stdout_has 'AddressSanitizer'
stdout_has 'read_past_the_end'
expect 0 hakodiff check fine.hako
[[ $(status_of_findings) == new ]] || fail "check took it for fixed"
expect 0 fuzz --count 1
[[ $(status_of_findings) == fixed ]] || fail "the target did not replay it"
rm -r hakodiff.db* hakodiff-corpus

# No seed has this one: the engine must lose the line with the url.
expect 1 with_fault parser --target fixtures --count 1000
stdout_json '.[-1] | .programs == 1000 and .findings == 1'
stdout_json '.[0] | .lanes == ["fixtures"] and (.reproducer | length < 80)'
stdout_has 'read_past_the_end'
stdout | jq -js '.[0].reproducer' >reproducer
id=$(stdout | jq -rs '.[0].id')
expect 0 hakodiff show "$id"
stdout_has "hakodiff fuzz repro/$id.manifest --engine libfuzzer --target fixtures"
expect 1 with_fault parser --target fixtures reproducer
stdout_json ".[0] | .id == \"$id\" and .status == \"known\""

if [[ $ENGINE == libfuzzer ]]; then
  expect 1 with_fault leak --target baseline --count 100 --no-db
  stdout_has 'LeakSanitizer'
fi
[[ -z $(ls -A "$TMPDIR") ]] || fail "something was left behind"
