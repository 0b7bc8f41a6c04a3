/* Edits of blocks and edges. Removal is in two steps, mark and sweep, so that a pass that removes
 * many instructions from one block still takes linear time. */
#include "compiler/mir/edit.h"

static void unshare_values(Arena *arena, IdList *values) {
    values->items = copy_ids(arena, values->items, values->count);
    values->capacity = values->count;
}

void mir_unshare(Arena *arena, MirInstruction *instruction) {
    instruction->operands = copy_ids(arena, instruction->operands, instruction->operand_count);
    if (instruction->opcode == MIR_JUMP || instruction->opcode == MIR_BRANCH) {
        uint32_t count = instruction->opcode == MIR_BRANCH ? 2 : 1;
        MirEdge *edges = arena_take(arena, count * sizeof *edges);
        for (uint32_t index = 0; index < count; index++) {
            edges[index] = instruction->edges[index];
            unshare_values(arena, &edges[index].args.values);
        }
        instruction->edges = edges;
    } else if (instruction->opcode == MIR_RETURN && instruction->return_env) {
        instruction->return_env = arena_copy(arena, instruction->return_env, sizeof(EdgeArgs));
        unshare_values(arena, &instruction->return_env->values);
    }
}

static void link_edge(MirBuilder *builder, uint32_t index, MirBlockId target) {
    mir_block(builder->function, builder->block)->successors[index] = target;
    /* A target that does not exist is for the verifier to report. */
    if (target < builder->function->blocks.count) {
        VECTOR_PUSH(mir_arena(builder->module), &mir_block(builder->function, target)->predecessors,
                    builder->block);
    }
}

static void unlink_edge(MirFunction *function, MirBlockId source, MirBlockId target) {
    IdList *predecessors = &mir_block(function, target)->predecessors;
    for (uint32_t index = predecessors->count; index-- > 0;) {
        if (predecessors->items[index] == source) {
            MirBlockId last = VECTOR_POP(predecessors);
            predecessors->items[index] = last;
            return;
        }
    }
}

void mir_append(MirBuilder *builder, MirValueId value) {
    MirBlock *block = mir_block(builder->function, builder->block);
    MirInstruction *instruction = mir_instruction(builder->function, value);
    instruction->block = builder->block;
    VECTOR_PUSH(mir_arena(builder->module), &block->instructions, value);
    if (mir_is_terminator(instruction)) {
        MirEdges edges = mir_out_edges(builder->function, builder->block);
        block->successor_count = edges.count;
        for (uint32_t index = 0; index < edges.count; index++) {
            link_edge(builder, index, edges.items[index].target);
        }
    }
}

void mir_append_before_terminator(MirBuilder *builder, MirValueId value) {
    IdList *instructions = &mir_block(builder->function, builder->block)->instructions;
    mir_instruction(builder->function, value)->block = builder->block;
    VECTOR_INSERT(mir_arena(builder->module), instructions, instructions->count - 1, value);
}

MirValueId mir_take_terminator(MirFunction *function, MirBlockId block) {
    MirBlock *source = mir_block(function, block);
    while (source->successor_count > 0) {
        unlink_edge(function, block, source->successors[--source->successor_count]);
    }
    MirValueId terminator = VECTOR_POP(&source->instructions);
    mir_instruction(function, terminator)->block = NO_ID;
    return terminator;
}

IdList mir_take_instructions(MirFunction *function, MirBlockId block) {
    IdList taken = mir_block(function, block)->instructions;
    mir_take_terminator(function, block);
    for (uint32_t index = 0; index < taken.count; index++) {
        mir_instruction(function, taken.items[index])->block = NO_ID;
    }
    mir_block(function, block)->instructions = (IdList){0};
    return taken;
}

void mir_sweep_block(MirFunction *function, MirBlockId block) {
    IdList *instructions = &mir_block(function, block)->instructions;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < instructions->count; index++) {
        if (mir_instruction(function, instructions->items[index])->block == block) {
            instructions->items[kept++] = instructions->items[index];
        }
    }
    instructions->count = kept;
}

void mir_set_edge(MirBuilder *builder, uint32_t index, MirEdge edge) {
    MirEdge *old = &mir_terminator(builder->function, builder->block)->edges[index];
    unlink_edge(builder->function, builder->block, old->target);
    *old = edge;
    link_edge(builder, index, edge.target);
}

void mir_keep_only_edge(MirBuilder *builder, uint32_t index) {
    MirValueId value = mir_take_terminator(builder->function, builder->block);
    MirInstruction *jump = mir_instruction(builder->function, value);
    jump->opcode = MIR_JUMP;
    jump->operand_count = 0;
    jump->edges += index;
    mir_append(builder, value);
}

MirReplacements mir_new_replacements(Arena *arena, const MirFunction *function) {
    uint32_t count = function->instructions.count;
    MirValueId *by = arena_take(arena, count * sizeof *by);
    for (MirValueId value = 0; value < count; value++) {
        by[value] = value;
    }
    return (MirReplacements){.by = by, .count = count};
}

void mir_replace(MirReplacements *replacements, MirFunction *function, MirValueId value,
                 MirValueId by) {
    replacements->by[value] = by;
    replacements->any = true;
    mir_instruction(function, value)->block = NO_ID;
}

static void sweep_edge(const MirFunction *function, MirEdge *edge) {
    const MirValueId *phis = mir_block(function, edge->target)->instructions.items;
    IdList *values = &edge->args.values;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < values->count; index++) {
        if (mir_instruction(function, phis[index])->block != NO_ID) {
            values->items[kept++] = values->items[index];
        } else if (index == 0) {
            edge->args.layout = LAYOUT_CARRIERS_ONLY; /* the result, if there was one, is gone */
        }
    }
    values->count = kept;
}

void mir_sweep(MirFunction *function) {
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        bool is_removed = mir_block(function, block)->instructions.count == 0;
        MirEdges edges = is_removed ? (MirEdges){0} : mir_out_edges(function, block);
        for (uint32_t index = 0; index < edges.count; index++) {
            sweep_edge(function, &edges.items[index]);
        }
    }
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        mir_sweep_block(function, block);
    }
}

void mir_apply_replacements(const MirReplacements *replacements, MirFunction *function) {
    if (!replacements->any) {
        return;
    }
    mir_sweep(function);
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        IdList instructions = mir_block(function, block)->instructions;
        for (uint32_t index = 0; index < instructions.count; index++) {
            mir_replace_uses(replacements, mir_instruction(function, instructions.items[index]));
        }
    }
}
