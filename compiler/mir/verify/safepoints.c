/* The collector must get a turn at the entry and in every cycle. */
#include "compiler/mir/verify/verifier.h"

/* The usual case, and a quick one to see. */
static bool back_edges_lead_to_safepoints(const Verifier *verifier) {
    for (uint32_t index = 0; index < verifier->flow->count; index++) {
        const MirBlock *block = mir_block(verifier->function, verifier->flow->order[index]);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            MirBlockId next = block->successors[edge];
            if (verifier->flow->position[next] <= index && !verifier->facts[next].has_safepoint) {
                return false;
            }
        }
    }
    return true;
}

/* Peels off the blocks that no cycle without a Safepoint leads to. Any that remain are a fault. */
bool verify_safepoints(Verifier *verifier, Arena *arena) {
    const MirFlow *flow = verifier->flow;
    verifier->block = 0;
    verifier->instruction = NULL;
    REQUIRE(verifier, verifier->facts[0].has_safepoint, "M11", "the entry has no Safepoint");
    if (back_edges_lead_to_safepoints(verifier)) {
        return true;
    }
    uint32_t *waiting = ARENA_ARRAY(arena, uint32_t, verifier->function->blocks.count);
    MirBlockId *ready = arena_take(arena, flow->count * sizeof *ready);
    uint32_t ready_count = 0;
    for (uint32_t index = 0; index < flow->count; index++) {
        const MirBlock *block = mir_block(verifier->function, flow->order[index]);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            waiting[block->successors[edge]]++;
        }
        if (verifier->facts[flow->order[index]].has_safepoint) {
            ready[ready_count++] = flow->order[index];
        }
    }
    for (uint32_t index = 0; index < ready_count; index++) {
        const MirBlock *block = mir_block(verifier->function, ready[index]);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            MirBlockId next = block->successors[edge];
            if (--waiting[next] == 0 && !verifier->facts[next].has_safepoint) {
                ready[ready_count++] = next;
            }
        }
    }
    for (uint32_t index = 0; ready_count < flow->count && index < flow->count; index++) {
        verifier->block = flow->order[index];
        verifier->instruction = mir_terminator(verifier->function, verifier->block);
        REQUIRE(verifier,
                waiting[verifier->block] == 0 || verifier->facts[verifier->block].has_safepoint,
                "M11", "a cycle has no Safepoint");
    }
    return true;
}
