/* Changes to MIR that exists. A terminator is changed only here, so that the cached successors and
 * predecessors stay true. Adding an instruction or a block moves the others: keep ids. */
#pragma once

#include "compiler/mir/builder.h"

static inline Arena *mir_arena(const MirModule *module) {
    return &module->compilation->arena;
}

/* Adds an instruction to the function, in no block yet. What it points to is not copied. */
static inline MirValueId mir_new_instruction(MirBuilder *builder, MirInstruction instruction) {
    VECTOR_PUSH(mir_arena(builder->module), &builder->function->instructions, instruction);
    VECTOR_LAST(&builder->function->instructions).block = NO_ID;
    return builder->function->instructions.count - 1;
}

/* Gives `instruction` its own copy of its operands, edges and `return_env`. */
void mir_unshare(Arena *arena, MirInstruction *instruction);

/* Puts an instruction at the end of the builder's block. A terminator's edges take effect. */
void mir_append(MirBuilder *builder, MirValueId value);
/* Puts an instruction just before the terminator of the builder's block. */
void mir_append_before_terminator(MirBuilder *builder, MirValueId value);

/* Takes the terminator and its edges off a block, which then needs another. */
MirValueId mir_take_terminator(MirFunction *function, MirBlockId block);
/* Empties a block that has a terminator. What is not appended again stays removed. */
IdList mir_take_instructions(MirFunction *function, MirBlockId block);
/* Drops from a block's list the instructions whose `block` was set to something else. */
void mir_sweep_block(MirFunction *function, MirBlockId block);

/* Replaces one edge of the builder's block. The edge's values are not copied. */
void mir_set_edge(MirBuilder *builder, uint32_t index, MirEdge edge);
/* Replaces the terminator of the builder's block by a Jump along one of its edges. */
void mir_keep_only_edge(MirBuilder *builder, uint32_t index);

/* Values to be replaced by others, in one sweep at the end of a pass. */
typedef struct {
    MirValueId *by; /* for each value below `count`: itself, or what replaces it */
    uint32_t count;
    bool any;
} MirReplacements;

MirReplacements mir_new_replacements(Arena *arena, const MirFunction *function);
/* Also marks `value` as removed. */
void mir_replace(MirReplacements *replacements, MirFunction *function, MirValueId value,
                 MirValueId by);

static inline MirValueId mir_replacement(const MirReplacements *replacements, MirValueId value) {
    MirValueId last = value;
    while (last < replacements->count && replacements->by[last] != last) {
        last = replacements->by[last];
    }
    while (value != last) {
        MirValueId next = replacements->by[value];
        replacements->by[value] = last;
        value = next;
    }
    return last;
}

static inline void mir_replace_uses(const MirReplacements *replacements,
                                    MirInstruction *instruction) {
    if (replacements->any) {
        MIR_FOR_EACH_USE(use, instruction) {
            *use = mir_replacement(replacements, *use);
        }
    }
}

/* Drops every instruction that is marked as removed, and the edge-args of the Phis among them. */
void mir_sweep(MirFunction *function);
/* Renames every use, and sweeps. Does nothing if nothing was replaced. */
void mir_apply_replacements(const MirReplacements *replacements, MirFunction *function);
