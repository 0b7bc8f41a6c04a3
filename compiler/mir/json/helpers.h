/* The format has no indexing, scans, text of a value or depth check. A file carries each one that
 * it uses as an ordinary function, which any reader can run. */
#pragma once

#include "compiler/mir/mir.h"

/* A selector, or the depth check. */
typedef uint32_t MirHelper;
enum { HELPER_CHECK_DEPTH = SELECTOR_COUNT, HELPER_COUNT };

/* NO_ID if the instruction needs none. */
MirHelper mir_helper_for(const MirInstruction *instruction);

/* A copy of `module` that also has those functions, whose ids go in `functions`. */
MirModule mir_with_helpers(const MirModule *module, MirFunctionId functions[HELPER_COUNT]);
