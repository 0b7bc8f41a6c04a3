/* Keeps what has an effect and all that it uses, and removes the rest. An edge-arg is used only if
 * its Phi is, so a cycle of dead Phis goes too. So do Barriers and Safepoints that M11 can spare.
 */
#include "compiler/mir/passes/pass.h"

typedef struct {
    const MirFunction *function;
    bool *live;
    uint32_t *slot; /* by value: its place in its block */
    MirValueId *pending;
    uint32_t pending_count;
} Marker;

static void mark(Marker *marker, MirValueId value) {
    if (!marker->live[value]) {
        marker->live[value] = true;
        marker->pending[marker->pending_count++] = value;
    }
}

static void mark_all(Marker *marker, const MirValueId *values, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        mark(marker, values[index]);
    }
}

static void mark_inputs(Marker *marker, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(marker->function, value);
    mark_all(marker, instruction->operands, instruction->operand_count);
    if (instruction->opcode == MIR_RETURN && instruction->return_env) {
        mark_all(marker, instruction->return_env->values.items,
                 instruction->return_env->values.count);
    } else if (instruction->opcode == MIR_PHI) {
        uint32_t count = mir_block(marker->function, instruction->block)->predecessors.count;
        for (uint32_t index = 0; index < count; index++) {
            MirInputs inputs = mir_inputs_from(marker->function, instruction->block, index);
            for (uint32_t arm = 0; arm < inputs.count; arm++) {
                mark(marker, inputs.args[arm]->values.items[marker->slot[value]]);
            }
        }
    }
}

static bool has_safepoint(const MirFunction *function, MirBlockId block) {
    uint32_t first = mir_phi_count(function, block);
    return mir_instruction(function, mir_block(function, block)->instructions.items[first])
               ->opcode == MIR_SAFEPOINT;
}

static bool needs_safepoint(const MirPass *pass, MirBlockId block) {
    return block == 0 || mir_starts_cycle(&pass->flow, pass->function, block);
}

/* Imported MIR may have them elsewhere, and then all stay. */
static bool safepoints_are_in_headers(const MirPass *pass) {
    for (uint32_t index = 0; index < pass->flow.count; index++) {
        MirBlockId block = pass->flow.order[index];
        if (needs_safepoint(pass, block) && !has_safepoint(pass->function, block)) {
            return false;
        }
    }
    return true;
}

static void mark_effects(Marker *marker, const MirPass *pass, MirBlockId block, bool in_headers) {
    const MirFunction *function = pass->function;
    IdList instructions = mir_block(function, block)->instructions;
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        const MirInstruction *instruction = mir_instruction(function, value);
        marker->slot[value] = index;
        bool stays;
        if (instruction->opcode == MIR_PHI) {
            stays = block == 0;
        } else if (instruction->opcode == MIR_SAFEPOINT) {
            stays = !in_headers || needs_safepoint(pass, block);
        } else if (instruction->opcode == MIR_BARRIER) {
            stays = mir_needs_barrier(function,
                                      mir_instruction(function, instructions.items[index + 1]));
        } else {
            stays = mir_effects(function, instruction) & ~(unsigned)(EFFECT_READS | EFFECT_MAKES);
        }
        if (stays) {
            mark(marker, value);
        }
    }
}

bool mir_remove_dead_code(MirPass *pass) {
    MirFunction *function = pass->function;
    uint32_t count = function->instructions.count;
    Marker marker = {.function = function,
                     .live = ARENA_ARRAY(pass->scratch, bool, count),
                     .slot = arena_take(pass->scratch, count * sizeof(uint32_t)),
                     .pending = arena_take(pass->scratch, count * sizeof(MirValueId))};
    bool in_headers = safepoints_are_in_headers(pass);
    for (uint32_t index = 0; index < pass->flow.count; index++) {
        mark_effects(&marker, pass, pass->flow.order[index], in_headers);
    }
    while (marker.pending_count > 0) {
        mark_inputs(&marker, marker.pending[--marker.pending_count]);
    }
    bool changed = false;
    for (MirValueId value = 0; value < count; value++) {
        if (!marker.live[value] && mir_instruction(function, value)->block != NO_ID) {
            mir_instruction(function, value)->block = NO_ID;
            changed = true;
        }
    }
    if (changed) {
        mir_sweep(function);
    }
    return changed;
}
