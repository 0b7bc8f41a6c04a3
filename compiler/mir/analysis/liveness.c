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

IdList *mir_users(Arena *arena, const MirFunction *function, const MirFlow *flow) {
    const uint32_t *counts = mir_use_counts(arena, function, flow);
    IdList *users = arena_take(arena, function->instructions.count * sizeof *users);
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        users[value] =
            (IdList){arena_take(arena, counts[value] * sizeof(MirValueId)), 0, counts[value]};
    }
    for (uint32_t position = 0; position < flow->count; position++) {
        IdList instructions = mir_block(function, flow->order[position])->instructions;
        for (uint32_t index = 0; index < instructions.count; index++) {
            MIR_FOR_EACH_USE(use, mir_instruction(function, instructions.items[index])) {
                users[*use].items[users[*use].count++] = instructions.items[index];
            }
        }
    }
    return users;
}

/* Values are traced in ascending order, so a repeat can only be the last item. */
static bool add_once(Arena *arena, IdList *live, MirValueId value) {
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
    const IdList *users = mir_users(arena, function, flow);
    IdList pending = {0};
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        if (ignored && ignored[value]) {
            continue;
        }
        for (uint32_t index = 0; index < users[value].count; index++) {
            VECTOR_PUSH(arena, &pending,
                        mir_instruction(function, users[value].items[index])->block);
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
