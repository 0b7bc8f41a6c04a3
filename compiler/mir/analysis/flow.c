/* Dominators by the iterative method of Cooper, Harvey and Kennedy. Without cycles one round is
 * enough, and with those that source programs make, the second only confirms the first. */
#include "compiler/mir/analysis/flow.h"

#include "compiler/support/id_map.h"

struct MirKeptFlow {
    MirFlow flow;
    uint32_t block_count;
    uint64_t successors[]; /* of the blocks in `flow.order` */
};

/* A depth-first search, which borrows two tables that are filled later. */
static void order_blocks(MirFlow *flow, const MirFunction *function) {
    MirBlockId *path = flow->preorder;
    uint32_t *edges_left = flow->dominated_count;
    uint32_t first = function->blocks.count;
    uint32_t depth = 1;
    path[0] = 0;
    edges_left[0] = mir_block(function, 0)->successor_count;
    flow->position[0] = 0;
    while (depth > 0) {
        MirBlockId block = path[depth - 1];
        if (edges_left[block] == 0) {
            flow->order[--first] = path[--depth];
            continue;
        }
        MirBlockId next = mir_block(function, block)->successors[--edges_left[block]];
        if (!mir_is_reachable(flow, next)) {
            flow->position[next] = 0;
            edges_left[next] = mir_block(function, next)->successor_count;
            path[depth++] = next;
        }
    }
    flow->order += first;
    flow->count = function->blocks.count - first;
    for (uint32_t index = 0; index < flow->count; index++) {
        flow->position[flow->order[index]] = index;
    }
}

static MirBlockId common_dominator(const MirFlow *flow, MirBlockId left, MirBlockId right) {
    while (left != right) {
        if (flow->position[left] > flow->position[right]) {
            left = flow->dominator[left];
        } else {
            right = flow->dominator[right];
        }
    }
    return left;
}

/* The highest of the common dominators of neighbours in the list is that of all. Neighbours are
 * close in the tree, so a block with thousands of predecessors stays cheap. */
static MirBlockId dominator_of_all(const MirFlow *flow, IdList blocks, bool *skipped_any) {
    MirBlockId highest = NO_ID;
    MirBlockId previous = NO_ID;
    for (uint32_t index = 0; index < blocks.count; index++) {
        MirBlockId block = blocks.items[index];
        if (flow->dominator[block] == NO_ID) {
            *skipped_any = true;
            continue;
        }
        MirBlockId common = previous == NO_ID ? block : common_dominator(flow, previous, block);
        if (highest == NO_ID || flow->position[common] < flow->position[highest]) {
            highest = common;
        }
        previous = block;
    }
    return highest;
}

static void find_dominators(MirFlow *flow, const MirFunction *function) {
    flow->dominator[0] = 0;
    bool skipped_any = false;
    bool changed;
    do {
        changed = false;
        for (uint32_t index = 1; index < flow->count; index++) {
            MirBlockId block = flow->order[index];
            MirBlockId dominator =
                dominator_of_all(flow, mir_block(function, block)->predecessors, &skipped_any);
            changed |= dominator != flow->dominator[block];
            flow->dominator[block] = dominator;
        }
    } while (changed && skipped_any);
}

static void number_tree(MirFlow *flow) {
    for (uint32_t index = 0; index < flow->count; index++) {
        flow->dominated_count[flow->order[index]] = 1;
    }
    /* First, how far each subtree ends from the end of its parent's; later siblings lie between. */
    for (uint32_t index = flow->count; index-- > 1;) {
        MirBlockId block = flow->order[index];
        uint32_t *parent_count = &flow->dominated_count[flow->dominator[block]];
        flow->preorder_position[block] = *parent_count - 1;
        *parent_count += flow->dominated_count[block];
    }
    flow->preorder_position[0] = 0;
    flow->preorder[0] = 0;
    for (uint32_t index = 1; index < flow->count; index++) {
        MirBlockId block = flow->order[index];
        MirBlockId parent = flow->dominator[block];
        uint32_t parent_end = flow->preorder_position[parent] + flow->dominated_count[parent];
        uint32_t position =
            parent_end - flow->preorder_position[block] - flow->dominated_count[block];
        flow->preorder_position[block] = position;
        flow->preorder[position] = block;
    }
}

MirFlow mir_flow(Arena *arena, const MirFunction *function) {
    size_t size = function->blocks.count * sizeof(uint32_t);
    MirFlow flow = {.order = arena_take(arena, size),
                    .preorder = arena_take(arena, size),
                    .position = memset(arena_take(arena, size), 0xFF, size),
                    .dominator = memset(arena_take(arena, size), 0xFF, size),
                    .preorder_position = arena_take(arena, size),
                    .dominated_count = arena_take(arena, size)};
    order_blocks(&flow, function);
    find_dominators(&flow, function);
    number_tree(&flow);
    return flow;
}

static inline uint64_t successors_of(const MirFunction *function, MirBlockId id) {
    const MirBlock *block = mir_block(function, id);
    return id_pair(block->successors[0] | -(uint32_t)(block->successor_count < 1),
                   block->successors[1] | -(uint32_t)(block->successor_count < 2));
}

static bool is_current(const MirKeptFlow *kept, const MirFunction *function) {
    if (!kept || kept->block_count != function->blocks.count) {
        return false;
    }
    uint64_t difference = 0;
    for (uint32_t index = 0; index < kept->flow.count; index++) {
        difference |= kept->successors[index] ^ successors_of(function, kept->flow.order[index]);
    }
    return difference == 0;
}

const MirFlow *mir_current_flow(const MirModule *module, MirFunction *function) {
    if (!is_current(function->kept_flow, function)) {
        Arena *arena = &module->compilation->arena;
        MirFlow flow = mir_flow(arena, function);
        MirKeptFlow *kept = arena_take(arena, sizeof *kept + flow.count * sizeof *kept->successors);
        kept->flow = flow;
        kept->block_count = function->blocks.count;
        for (uint32_t index = 0; index < flow.count; index++) {
            kept->successors[index] = successors_of(function, flow.order[index]);
        }
        function->kept_flow = kept;
    }
    return &function->kept_flow->flow;
}

bool mir_starts_cycle(const MirFlow *flow, const MirFunction *function, MirBlockId block) {
    IdList predecessors = mir_block(function, block)->predecessors;
    for (uint32_t index = 0; index < predecessors.count; index++) {
        MirBlockId source = predecessors.items[index];
        if (mir_is_reachable(flow, source) && flow->position[source] >= flow->position[block]) {
            return true;
        }
    }
    return false;
}
