/* The natural loops of a function. A cycle with two ways in, which only hand-written or imported
 * MIR can have, is not a loop. */
#pragma once

#include "compiler/mir/analysis/flow.h"

typedef struct {
    MirBlockId header;
    uint32_t parent; /* the loop around it, or NO_ID */
    uint32_t first;  /* its blocks, those of inner loops included, are layout[first ..] */
    uint32_t block_count;
} MirLoop;

typedef struct {
    VECTOR(MirLoop) all; /* an inner loop comes before the loops around it */
    /* The flow's reachable blocks, in a reverse postorder that keeps each loop in one piece. */
    MirBlockId *layout;
    /* By block. */
    uint32_t *innermost; /* or NO_ID */
    uint32_t *layout_position;
} MirLoops;

MirLoops mir_loops(Arena *arena, const MirFunction *function, const MirFlow *flow);

/* `block` must be reachable. */
static inline bool mir_loop_contains(const MirLoops *loops, const MirLoop *loop, MirBlockId block) {
    return loops->layout_position[block] - loop->first < loop->block_count;
}
