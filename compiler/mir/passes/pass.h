/* The passes. Each returns whether it changed anything.
 *
 * One rule keeps types and Barriers true in any order of passes: a value is replaced only by one
 * whose type is within its own. So a Phi that narrows its only input stays. */
#pragma once

#include "compiler/mir/analysis/flow.h"
#include "compiler/mir/edit.h"
#include "compiler/mir/effects.h"
#include "compiler/mir/types.h"
#include "compiler/runtime/runtime.h"

typedef struct {
    MirModule *module;
    Arena *scratch;   /* rewound after the pass */
    Runtime *runtime; /* made by the first fold that needs it */
    /* For a pass over one function, all of whose blocks are reachable when it starts. */
    MirFunction *function;
    MirFlow flow;
} MirPass;

/* Over one function. */
bool mir_remove_redundant_phis(MirPass *pass);
bool mir_devirtualise(MirPass *pass);
bool mir_fold_constants(MirPass *pass);
bool mir_simplify_cfg(MirPass *pass);
bool mir_number_values(MirPass *pass);
bool mir_hoist_invariants(MirPass *pass);
bool mir_remove_dead_code(MirPass *pass);

/* Over the module. */
bool mir_infer_types(MirPass *pass);
bool mir_inline_calls(MirPass *pass);
bool mir_drop_functions(MirPass *pass);

/* Turns to `function`, or back to it after its edges changed: finds its flow, and removes its
 * unreachable blocks. Returns whether there were any. */
bool mir_pass_enter(MirPass *pass, MirFunction *function);

static inline MirBuilder mir_pass_builder(const MirPass *pass, MirBlockId block) {
    return (MirBuilder){.module = pass->module, .function = pass->function, .block = block};
}

static inline bool mir_may_replace(const MirFunction *function, MirValueId value, MirValueId by) {
    return mir_type_within(mir_value_type(function, by), mir_value_type(function, value));
}

/* The args of the edges into a block from its `index`-th predecessor: two where both arms of a
 * Branch lead there. */
typedef struct {
    const EdgeArgs *args[2];
    uint32_t count;
} MirInputs;

static inline MirInputs mir_inputs_from(const MirFunction *function, MirBlockId block,
                                        uint32_t index) {
    MirEdges edges = mir_out_edges(function, mir_block(function, block)->predecessors.items[index]);
    MirInputs inputs = {0};
    for (uint32_t arm = 0; arm < edges.count; arm++) {
        if (edges.items[arm].target == block) {
            inputs.args[inputs.count++] = &edges.items[arm].args;
        }
    }
    return inputs;
}

/* Replaces each Phi of `block` whose inputs are all one value or itself. True if there was one. */
bool mir_replace_redundant_phis(MirFunction *function, MirBlockId block,
                                MirReplacements *replacements);
