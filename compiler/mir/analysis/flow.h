/* The order of a function's blocks, and their dominators. Blocks that the entry does not reach are
 * in neither order, though they may be among a block's predecessors. */
#pragma once

#include "compiler/mir/mir.h"

typedef struct {
    uint32_t count;       /* of reachable blocks */
    MirBlockId *order;    /* reverse postorder; a then arm comes before its else arm */
    MirBlockId *preorder; /* of the dominator tree; here too only a cycle's edge goes backwards */
    /* By block. The entry is its own dominator. */
    uint32_t *position; /* in `order`, or NO_ID if unreachable */
    MirBlockId *dominator;
    uint32_t *preorder_position;
    uint32_t *dominated_count; /* itself included */
} MirFlow;

MirFlow mir_flow(Arena *arena, const MirFunction *function);

/* The same, kept with the function. It is found again only if an edge differs from those that it
 * was found for: they are compared on each call, so no pass has to say what it changed. */
const MirFlow *mir_current_flow(const MirModule *module, MirFunction *function);

static inline bool mir_is_reachable(const MirFlow *flow, MirBlockId block) {
    return flow->position[block] != NO_ID;
}

/* Both must be reachable. A block dominates itself. */
static inline bool mir_dominates(const MirFlow *flow, MirBlockId above, MirBlockId below) {
    return flow->preorder_position[below] - flow->preorder_position[above] <
           flow->dominated_count[above];
}

/* Whether an edge comes back to this reachable block. Every cycle has such a block. */
bool mir_starts_cycle(const MirFlow *flow, const MirFunction *function, MirBlockId block);
