/* The format has no scans, so a file carries each one that it uses as an ordinary function. */
#pragma once

#include "compiler/mir/mir.h"

static inline bool mir_is_scan(const MirInstruction *instruction) {
    return instruction->opcode == MIR_BOX_CALL && instruction->operation >= SELECTOR_SCAN_FORWARD;
}

/* A copy of `module` that also has those functions, whose ids go in `functions` by selector. */
MirModule mir_with_scan_functions(const MirModule *module, MirFunctionId functions[SELECTOR_COUNT]);
