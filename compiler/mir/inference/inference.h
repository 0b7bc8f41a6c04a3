/* Whole-program type inference. It trusts no type that the module already has. */
#pragma once

#include "compiler/mir/types.h"

typedef struct {
    MirType type;      /* of no kind if the value never exists */
    uint32_t contents; /* the cell for what an Array, Map or Future among them holds, or 0 */
} MirInferred;

/* By function, then by value; NULL for a function that never runs. The whole result is NULL if the
 * types have not settled after work in step with the module's size. */
MirInferred **mir_infer(Arena *arena, const MirModule *module);
