/* In SSA form a value is live on the paths back from its uses to its definition. So each value is
 * traced alone, and there is no iteration and no table of all values by all blocks. */
#include "compiler/mir/analysis/liveness.h"

uint32_t *mir_use_counts(Arena *arena, const MirFunction *function, const MirFlow *flow) {
    uint32_t *counts = ARENA_ARRAY(arena, uint32_t, function->instructions.count);
    for (uint32_t position = 0; position < flow->count; position++) {
        IdList instructions = mir_block(function, flow->order[position])->instructions;
        for (uint32_t index = 0; index < instructions.count; index++) {
            MIR_FOR_EACH_USE(use, mir_instruction(function, instructions.items[index])) {
                counts[*use]++;
            }
        }
    }
    return counts;
}

typedef struct DistantUse {
    MirBlockId block;
    const struct DistantUse *next;
} DistantUse;

/* By value: a list of the blocks, other than its own, that use it. Most values have none. */
static const DistantUse **find_distant_uses(Arena *arena, const MirFunction *function,
                                            const MirFlow *flow) {
    const DistantUse **uses = ARENA_ARRAY(arena, const DistantUse *, function->instructions.count);
    for (uint32_t position = 0; position < flow->count; position++) {
        MirBlockId block = flow->order[position];
        IdList instructions = mir_block(function, block)->instructions;
        /* The entry has no block above it. */
        for (uint32_t index = 0; block != 0 && index < instructions.count; index++) {
            const MirInstruction *instruction =
                mir_instruction(function, instructions.items[index]);
            MIR_FOR_EACH_USE(use, instruction) {
                if (mir_instruction(function, *use)->block != block) {
                    DistantUse *added = arena_take(arena, sizeof *added);
                    *added = (DistantUse){block, uses[*use]};
                    uses[*use] = added;
                }
            }
        }
    }
    return uses;
}

/* Values are traced in ascending order, so a repeat can only be the last item. */
static inline bool add_once(Arena *arena, IdList *live, MirValueId value) {
    if (live->count > 0 && VECTOR_LAST(live) == value) {
        return false;
    }
    VECTOR_PUSH(arena, live, value);
    return true;
}

MirLiveness mir_liveness(Arena *arena, const MirFunction *function, const MirFlow *flow,
                         const bool *ignored) {
    MirLiveness liveness = {ARENA_ARRAY(arena, IdList, function->blocks.count),
                            ARENA_ARRAY(arena, IdList, function->blocks.count)};
    const DistantUse **uses = find_distant_uses(arena, function, flow);
    IdList pending = {0};
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        if (!uses[value] || (ignored && ignored[value])) {
            continue;
        }
        for (const DistantUse *use = uses[value]; use; use = use->next) {
            VECTOR_PUSH(arena, &pending, use->block);
        }
        MirBlockId home = mir_instruction(function, value)->block;
        while (pending.count > 0) {
            MirBlockId block = VECTOR_POP(&pending);
            if (block == home || !add_once(arena, &liveness.live_in[block], value)) {
                continue;
            }
            IdList predecessors = mir_block(function, block)->predecessors;
            for (uint32_t index = 0; index < predecessors.count; index++) {
                MirBlockId source = predecessors.items[index];
                if (mir_is_reachable(flow, source) &&
                    add_once(arena, &liveness.live_out[source], value)) {
                    VECTOR_PUSH(arena, &pending, source);
                }
            }
        }
    }
    return liveness;
}

bool mir_is_live(IdList live, MirValueId value) {
    uint32_t low = 0;
    uint32_t high = live.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (live.items[middle] < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < live.count && live.items[low] == value;
}
