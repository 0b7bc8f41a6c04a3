/* Threads edges past blocks that only pass values on, and then joins blocks that always run
 * together. Threading is what removes the Bool Phis of `&&`, `||` and `!`. A block with a Safepoint
 * is never passed by, so each cycle keeps its own. */
#include "compiler/mir/passes/pass.h"

typedef struct {
    MirPass *pass;
    MirFunction *function;
    bool *is_exporter; /* by block: one of its values is used in another block */
    bool *is_header;   /* by block: a cycle starts there */
    uint32_t *slot;    /* by value: its place in its block */
    bool changed;
} Simplifier;

static void survey(Simplifier *simplifier) {
    const MirFunction *function = simplifier->function;
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        simplifier->is_header[block] = mir_starts_cycle(&simplifier->pass->flow, function, block);
        IdList instructions = mir_block(function, block)->instructions;
        for (uint32_t index = 0; index < instructions.count; index++) {
            simplifier->slot[instructions.items[index]] = index;
            MIR_FOR_EACH_USE(use, mir_instruction(function, instructions.items[index])) {
                const MirInstruction *source = mir_instruction(function, *use);
                simplifier->is_exporter[source->block] |= source->block != block;
            }
        }
    }
}

static bool can_be_passed(const Simplifier *simplifier, MirBlockId block) {
    const MirFunction *function = simplifier->function;
    const MirBlock *passed = mir_block(function, block);
    if (simplifier->is_exporter[block] ||
        mir_phi_count(function, block) + 1 != passed->instructions.count) {
        return false;
    }
    /* The one way into a loop stays, as the place to hoist to. */
    const MirFlow *flow = &simplifier->pass->flow;
    return passed->successor_count != 1 ||
           flow->position[passed->successors[0]] <= flow->position[block] ||
           !simplifier->is_header[passed->successors[0]];
}

/* What `value`, used in the edge's target, is for one who comes along that edge. */
static MirValueId along(const Simplifier *simplifier, const MirEdge *edge, MirValueId value) {
    return mir_instruction(simplifier->function, value)->block == edge->target
               ? edge->args.values.items[simplifier->slot[value]]
               : value;
}

/* The terminator of the edge's target, as it would read in the edge's source. */
static MirInstruction terminator_along(const Simplifier *simplifier, const MirEdge *edge) {
    MirInstruction copy = *mir_terminator(simplifier->function, edge->target);
    mir_unshare(mir_arena(simplifier->pass->module), &copy);
    MIR_FOR_EACH_USE(use, &copy) {
        *use = along(simplifier, edge, *use);
    }
    return copy;
}

/* The edge by which the target is then left, or NO_ID if that is not known. */
static uint32_t known_exit(const Simplifier *simplifier, const MirEdge *edge) {
    const MirInstruction *terminator = mir_terminator(simplifier->function, edge->target);
    if (terminator->opcode != MIR_BRANCH) {
        return terminator->opcode == MIR_JUMP ? 0 : NO_ID;
    }
    const MirConstant *constant =
        mir_constant(simplifier->function, along(simplifier, edge, terminator->operands[0]));
    return constant && constant->kind == KIND_BOOL ? !constant->integer : NO_ID;
}

static void thread_edges(Simplifier *simplifier, MirBlockId source, MirBlockId passed) {
    MirBuilder builder = mir_pass_builder(simplifier->pass, source);
    MirEdges edges = mir_out_edges(simplifier->function, source);
    for (uint32_t index = 0; index < edges.count; index++) {
        const MirEdge *edge = &edges.items[index];
        if (edge->target != passed) {
            continue;
        }
        uint32_t exit = known_exit(simplifier, edge);
        if (exit != NO_ID) {
            mir_set_edge(&builder, index, terminator_along(simplifier, edge).edges[exit]);
            simplifier->changed = true;
        } else if (edges.count == 1) {
            MirValueId copy = mir_new_instruction(&builder, terminator_along(simplifier, edge));
            mir_take_terminator(simplifier->function, source);
            mir_append(&builder, copy);
            simplifier->changed = true;
        }
    }
}

/* Backwards, so that a chain of such blocks is passed in one step. */
static void thread_jumps(Simplifier *simplifier) {
    const MirPass *pass = simplifier->pass;
    for (uint32_t position = pass->flow.count; position-- > 1;) {
        MirBlockId block = pass->flow.order[position];
        if (can_be_passed(simplifier, block)) {
            IdList predecessors = mir_block(pass->function, block)->predecessors;
            const MirBlockId *sources =
                arena_copy(pass->scratch, predecessors.items, predecessors.count * sizeof *sources);
            for (uint32_t index = predecessors.count; index-- > 0;) {
                thread_edges(simplifier, sources[index], block);
            }
        }
    }
}

/* The test itself may raise `type`, so its kind must be known. */
static bool branch_is_needless(const MirFunction *function, const MirInstruction *branch) {
    if (branch->opcode != MIR_BRANCH || branch->edges[0].target != branch->edges[1].target ||
        (mir_effects(function, branch) & EFFECT_MAY_TRAP)) {
        return false;
    }
    IdList left = branch->edges[0].args.values;
    IdList right = branch->edges[1].args.values;
    return left.count == 0 || memcmp(left.items, right.items, left.count * sizeof *left.items) == 0;
}

static bool absorb_successor(MirBuilder *builder, MirReplacements *replacements) {
    MirFunction *function = builder->function;
    const MirInstruction *jump = mir_terminator(function, builder->block);
    if (jump->opcode != MIR_JUMP ||
        mir_block(function, jump->edges->target)->predecessors.count != 1) {
        return false;
    }
    IdList values = jump->edges->args.values;
    const MirValueId *phis = mir_block(function, jump->edges->target)->instructions.items;
    for (uint32_t slot = 0; slot < values.count; slot++) {
        if (!mir_may_replace(function, phis[slot],
                             mir_replacement(replacements, values.items[slot]))) {
            return false;
        }
    }
    mir_take_terminator(function, builder->block);
    IdList absorbed = mir_take_instructions(function, jump->edges->target);
    for (uint32_t index = 0; index < absorbed.count; index++) {
        if (index < values.count) {
            mir_replace(replacements, function, absorbed.items[index], values.items[index]);
        } else {
            mir_append(builder, absorbed.items[index]);
        }
    }
    return true;
}

static void join_blocks(Simplifier *simplifier) {
    MirFunction *function = simplifier->function;
    const MirPass *pass = simplifier->pass;
    MirReplacements replacements = mir_new_replacements(pass->scratch, function);
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        MirBuilder builder = mir_pass_builder(pass, pass->flow.order[position]);
        while (mir_block(function, builder.block)->instructions.count > 0) {
            if (branch_is_needless(function, mir_terminator(function, builder.block))) {
                mir_keep_only_edge(&builder, 0);
            } else if (!absorb_successor(&builder, &replacements)) {
                break;
            }
            simplifier->changed = true;
        }
    }
    mir_apply_replacements(&replacements, function);
}

bool mir_simplify_cfg(MirPass *pass) {
    MirFunction *function = pass->function;
    Simplifier simplifier = {
        .pass = pass,
        .function = function,
        .is_exporter = ARENA_ARRAY(pass->scratch, bool, function->blocks.count),
        .is_header = ARENA_ARRAY(pass->scratch, bool, function->blocks.count),
        .slot = arena_take(pass->scratch, function->instructions.count * sizeof(uint32_t))};
    survey(&simplifier);
    thread_jumps(&simplifier);
    if (simplifier.changed) {
        mir_pass_enter(pass, function);
    }
    join_blocks(&simplifier);
    return simplifier.changed;
}
