/* Who uses each value, and where it is live. Only reachable blocks count. Edge-args and
 * `return_env` are uses by their terminator. */
#pragma once

#include "compiler/mir/analysis/flow.h"

/* By value. */
uint32_t *mir_use_counts(Arena *arena, const MirFunction *function, const MirFlow *flow);

/* By block; each list ascends. */
typedef struct {
    IdList *live_in;  /* never a Phi of the block itself */
    IdList *live_out; /* live into a successor; an edge-arg only if it is also used later */
} MirLiveness;

/* Takes time and memory in step with the sum of the lists' lengths. Values for which `ignored` is
 * true, such as Consts that need no register, are left out; it may be NULL. */
MirLiveness mir_liveness(Arena *arena, const MirFunction *function, const MirFlow *flow,
                         const bool *ignored);

bool mir_is_live(IdList live, MirValueId value);
