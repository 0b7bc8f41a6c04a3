/* Colours SSA values in an order in which definitions come before uses. A Phi and the values that
 * flow into it form a family with a home slot. Each takes that slot if it is free, so most edges
 * need no copy. Other values share a pool. */
#include "compiler/udon/emit/allocation.h"

#include "compiler/mir/analysis/liveness.h"

typedef struct {
    MirValueId relative; /* a union-find link */
    uint32_t home;       /* at a family's root, once it has one */
    bool in_family;
    /* In the current block. NO_ID if it outlives the block. */
    MirValueId last_user;
} ValueState;

typedef struct {
    Arena *arena;
    const CallGraph *graph;
    MirFunctionId id;
    const MirFunction *function;
    const uint32_t *use_counts;
    MirLiveness liveness;
    ValueState *values;
    IdList busy_in; /* by slot: the block in which it is now taken, or NO_ID */
    IdList pool;
    MirBlockId block;
    Allocation allocation;
} Allocator;

static ValueState *family_of(Allocator *allocator, MirValueId value) {
    ValueState *values = allocator->values;
    while (values[value].relative != value) {
        value = values[value].relative = values[values[value].relative].relative;
    }
    return &values[value];
}

static void join_families(Allocator *allocator, MirBlockId block) {
    MirEdges edges = mir_out_edges(allocator->function, block);
    for (const MirEdge *edge = edges.items; edges.count-- > 0; edge++) {
        const MirValueId *phis = mir_block(allocator->function, edge->target)->instructions.items;
        for (uint32_t index = 0; index < edge->args.values.count; index++) {
            MirValueId input = edge->args.values.items[index];
            ValueState *family = family_of(allocator, phis[index]);
            family->in_family = true;
            /* An input that lives on beside the Phi could never share its slot. */
            if (!mir_constant(allocator->function, input) &&
                !mir_is_live(allocator->liveness.live_in[edge->target], input)) {
                family_of(allocator, input)->relative = family->relative;
            }
        }
    }
}

static uint32_t add_slot(Allocator *allocator) {
    VECTOR_PUSH(allocator->arena, &allocator->busy_in, NO_ID);
    return allocator->allocation.slot_count++;
}

static bool is_busy(const Allocator *allocator, uint32_t slot) {
    return allocator->busy_in.items[slot] == allocator->block;
}

static uint32_t choose_slot(Allocator *allocator, MirValueId value) {
    ValueState *family = family_of(allocator, value);
    if (family->in_family) {
        if (family->home == NO_ID) {
            family->home = add_slot(allocator);
        }
        if (!is_busy(allocator, family->home)) {
            return family->home;
        }
    }
    for (uint32_t index = allocator->pool.count; index-- > 0;) {
        if (!is_busy(allocator, allocator->pool.items[index])) {
            return allocator->pool.items[index];
        }
    }
    VECTOR_PUSH(allocator->arena, &allocator->pool, add_slot(allocator));
    return VECTOR_LAST(&allocator->pool);
}

static void set_busy(Allocator *allocator, MirValueId value, MirBlockId block) {
    uint32_t place = allocator->allocation.place[value];
    if (place < IN_RESULT) {
        allocator->busy_in.items[place] = block;
    }
}

/* Whether the value's one use is as an operand of the next instruction that makes any code. */
static bool is_used_at_once(const Allocator *allocator, IdList values, uint32_t index) {
    MirValueId value = values.items[index];
    if (allocator->use_counts[value] != 1 ||
        mir_instruction(allocator->function, value)->opcode == MIR_PHI) {
        return false;
    }
    const MirInstruction *next = NULL;
    do {
        next = mir_instruction(allocator->function, values.items[++index]);
    } while (next->opcode == MIR_CONST);
    for (uint32_t operand = 0; operand < next->operand_count; operand++) {
        if (next->operands[operand] == value) {
            return true;
        }
    }
    return false;
}

static void find_last_users(Allocator *allocator, IdList values) {
    for (uint32_t index = 0; index < values.count; index++) {
        MIR_FOR_EACH_USE(use, mir_instruction(allocator->function, values.items[index])) {
            allocator->values[*use].last_user = values.items[index];
        }
    }
    IdList live_out = allocator->liveness.live_out[allocator->block];
    for (uint32_t index = 0; index < live_out.count; index++) {
        allocator->values[live_out.items[index]].last_user = NO_ID;
    }
}

static void note_saved_slots(Allocator *allocator, MirValueId call) {
    for (uint32_t slot = 0; slot < allocator->allocation.slot_count; slot++) {
        if (is_busy(allocator, slot)) {
            VECTOR_PUSH(allocator->arena, &allocator->allocation.saved[call], slot);
        }
    }
}

static void allocate_block(Allocator *allocator, MirBlockId block) {
    allocator->block = block;
    IdList live_in = allocator->liveness.live_in[block];
    for (uint32_t index = 0; index < live_in.count; index++) {
        set_busy(allocator, live_in.items[index], block);
    }
    IdList values = mir_block(allocator->function, block)->instructions;
    find_last_users(allocator, values);
    for (uint32_t index = 0; index + 1 < values.count; index++) {
        MirValueId value = values.items[index];
        const MirInstruction *instruction = mir_instruction(allocator->function, value);
        for (uint32_t operand = 0; operand < instruction->operand_count; operand++) {
            if (allocator->values[instruction->operands[operand]].last_user == value) {
                set_busy(allocator, instruction->operands[operand], NO_ID);
            }
        }
        uint32_t callee = call_graph_callee(allocator->graph, allocator->function, instruction);
        if (call_may_recurse(allocator->graph, allocator->id, callee)) {
            note_saved_slots(allocator, value);
        }
        if (allocator->use_counts[value] && instruction->opcode != MIR_CONST) {
            allocator->allocation.place[value] = is_used_at_once(allocator, values, index)
                                                     ? IN_RESULT
                                                     : choose_slot(allocator, value);
            set_busy(allocator, value, block);
        }
    }
}

Allocation allocate_slots(Arena *arena, const MirModule *module, const CallGraph *graph,
                          MirFunctionId id) {
    const MirFunction *function = module->functions.items[id];
    const MirFlow *flow = &graph->nodes.items[id].flow;
    uint32_t count = function->instructions.count;
    Allocator allocator = {
        arena,
        graph,
        id,
        function,
        mir_use_counts(arena, function, flow),
        .values = arena_take(arena, count * sizeof(ValueState)),
        .allocation = {.place = arena_take(arena, count * sizeof(uint32_t)),
                       .saved = ARENA_ARRAY(arena, IdList, count)},
    };
    bool *is_constant = arena_take(arena, count * sizeof(bool));
    for (MirValueId value = 0; value < count; value++) {
        is_constant[value] = mir_constant(function, value) != NULL;
        allocator.values[value] = (ValueState){.relative = value, .home = NO_ID};
        allocator.allocation.place[value] = NO_ID;
    }
    VECTOR_RESERVE(arena, &allocator.busy_in, 1);
    allocator.liveness = mir_liveness(arena, function, flow, is_constant);
    for (uint32_t position = 0; position < flow->count; position++) {
        join_families(&allocator, flow->order[position]);
    }
    for (uint32_t position = 0; position < flow->count; position++) {
        allocate_block(&allocator, flow->order[position]);
    }
    return allocator.allocation;
}
