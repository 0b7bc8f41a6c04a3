/* Removes each Phi that can only ever be one other value. */
#include "compiler/mir/passes/pass.h"

/* A round frees the Phis of one more level of nested loops. Those left over are merely copies. */
enum { MOST_ROUNDS = 8 };

static MirValueId only_input(const MirFunction *function, MirBlockId block, uint32_t slot,
                             const MirReplacements *replacements) {
    const MirBlock *target = mir_block(function, block);
    MirValueId only = NO_ID;
    for (uint32_t index = 0; index < target->predecessors.count; index++) {
        MirInputs inputs = mir_inputs_from(function, block, index);
        for (uint32_t arm = 0; arm < inputs.count; arm++) {
            MirValueId input = mir_replacement(replacements, inputs.args[arm]->values.items[slot]);
            if (input == target->instructions.items[slot] || input == only) {
                continue;
            }
            if (only != NO_ID) {
                return NO_ID;
            }
            only = input;
        }
    }
    return only;
}

bool mir_replace_redundant_phis(MirFunction *function, MirBlockId block,
                                MirReplacements *replacements) {
    const MirValueId *phis = mir_block(function, block)->instructions.items;
    bool changed = false;
    for (uint32_t slot = 0; mir_instruction(function, phis[slot])->opcode == MIR_PHI; slot++) {
        if (mir_instruction(function, phis[slot])->block == NO_ID) {
            continue;
        }
        MirValueId input = only_input(function, block, slot, replacements);
        if (input != NO_ID && mir_may_replace(function, phis[slot], input)) {
            mir_replace(replacements, function, phis[slot], input);
            changed = true;
        }
    }
    return changed;
}

bool mir_remove_redundant_phis(MirPass *pass) {
    MirReplacements replacements = mir_new_replacements(pass->scratch, pass->function);
    bool changed = true;
    for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
        changed = false;
        for (uint32_t index = 1; index < pass->flow.count; index++) {
            changed |=
                mir_replace_redundant_phis(pass->function, pass->flow.order[index], &replacements);
        }
    }
    mir_apply_replacements(&replacements, pass->function);
    return replacements.any;
}
