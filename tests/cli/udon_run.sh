#!/usr/bin/env bash
# `udon run`: manifests, events, faults and its options.
# shellcheck source=tests/cli/lib.bash
source "$(dirname "$0")/lib.bash"

sample=$ROOT/tests/formats/heap-patches-v1
printed=$'True\né\n-9223372036854775808\n18446744073709551615\n0.1\n箱 "😀"\nSystem.Int64[]\nOrdinal'
expect 0 hakodiff udon run "$sample.uasm"
stdout_is "$printed"

# Saved by a Windows editor, the text still asks for its manifest.
{ printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$sample.uasm"; } >copy.uasm
expect 2 hakodiff udon run copy.uasm
stderr_has "patch error: the program needs its manifest"
stdout_is ""
expect 0 hakodiff udon run copy.uasm --patches "$sample.patches.json"
stdout_is "$printed"

refuses_manifest() {
  jq "$1" "$sample.patches.json" >copy.patches.json
  expect 2 hakodiff udon run copy.uasm
  stderr_has "patch error"
  stderr_has "$2"
  stdout_is ""
}
refuses_manifest '.patches[0].value = "false"' "does not belong to this program"
refuses_manifest 'del(.patches[1])' "does not belong to this program"
refuses_manifest '.patches[2].symbol = "gone"' "\`gone\` (i64, from sample.hako:4:9)"
refuses_manifest '.patches[2].value = "9223372036854775808"' "is not of that type"
refuses_manifest '.patches[1].type = "colour"' 'unknown type "colour"'
refuses_manifest '.version = 2' "has version 2"
refuses_manifest '[]' "is not a manifest"

cat >events.uasm <<'END'
.data_start
    self: %VRCUdonUdonBehaviour, this
    total: %SystemInt32, 40
    one: %SystemInt32, 1
    zero: %SystemInt32, null
.data_end
.code_start
    .export _onEnable
    .export _start
    .export bump
    .export divide
    .export spin
_onEnable:
    PUSH, "enabled"
    EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"
    JUMP, 0xFFFFFFFC
_start:
    PUSH, self
    PUSH, "bump"
    EXTERN, "VRCUdonCommonInterfacesIUdonEventReceiver.__SendCustomEvent__SystemString__SystemVoid"
bump:
    PUSH, total
    PUSH, one
    PUSH, total
    EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32"
    PUSH, total
    EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"
    JUMP, 0xFFFFFFFC
divide:
    PUSH, total
    PUSH, zero
    PUSH, total
    EXTERN, "SystemInt32.__op_Division__SystemInt32_SystemInt32__SystemInt32"
spin:
    JUMP, spin
.code_end
END
expect 0 hakodiff udon run events.uasm --count
stdout_is $'enabled\n41\n42'
stderr_has "instructions: 20"
expect 0 hakodiff udon run events.uasm --event _start --event bump
stdout_is $'enabled\n41\n42\n43'
expect 0 hakodiff udon run events.uasm --event bump --event bump --trace
stdout_is $'enabled\n41\n42\n43\n44'
stderr_has "0x00000030 (line 22) PUSH, total [slot 1] = Int32 42"
expect 1 hakodiff udon run events.uasm --event divide
stderr_has "DivideByZeroException"
stderr_has "at 0x00000080 (line 33) EXTERN, SystemInt32.__op_Division"
stderr_has "operand 2: zero [slot 3] = Int32 0"
expect 1 hakodiff udon run events.uasm --event spin --max-steps 1000
stderr_has "ran past --max-steps"
expect 2 hakodiff udon run events.uasm --event _interact
stderr_has "exports no event \`_interact\`"

sed 's/SystemInt32.__op_Division/SystemInt32.__op_Power/; s/SendCustomEvent/Teleport/' events.uasm >missing.uasm
expect 2 hakodiff udon run missing.uasm
stderr_has "__op_Power__"
stderr_has "__Teleport__"
stdout_is ""

sed 's/JUMP, spin/JUMP, spun/' events.uasm >typo.uasm
expect 2 hakodiff udon run typo.uasm
stderr_has "typo.uasm:35: assembly error: unknown label \`spun\`"

expect 0 hakodiff udon externs
stdout_has "SystemInt32.__op_Remainder__SystemInt32_SystemInt32__SystemInt32"
stdout_lacks "SystemInt64.__op_Remainder"
stdout | LC_ALL=C sort -cu
