/* Drops the functions that nothing can call and the methods that nothing looks up, and numbers the
 * functions that are left. */
#include "compiler/mir/analysis/call_graph.h"
#include "compiler/mir/passes/pass.h"

static bool drop_methods(MirBox *box, const MirCallNode *names, const MirFunctionId *new_ids) {
    uint32_t count = box->methods.count;
    box->methods.count = 0;
    for (uint32_t index = 0; index < count; index++) {
        MirMethod method = box->methods.items[index];
        if (names[method.name->id].is_reached) {
            box->methods.items[box->methods.count++] =
                (MirMethod){method.name, new_ids[method.function]};
        }
    }
    return box->methods.count != count;
}

static void renumber_callees(MirFunction *function, const MirFunctionId *new_ids) {
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        MirInstruction *call = mir_instruction(function, value);
        if (call->opcode == MIR_CALL && call->block != NO_ID) {
            call->callee = new_ids[call->callee];
        }
    }
}

bool mir_drop_functions(MirPass *pass) {
    MirModule *module = pass->module;
    MirCallGraph graph = mir_call_graph(pass->scratch, module);
    uint32_t count = module->functions.count;
    MirFunctionId *new_ids = ARENA_ARRAY(pass->scratch, MirFunctionId, count);
    module->functions.count = 0;
    for (MirFunctionId id = 0; id < count; id++) {
        if (graph.nodes[id].is_reached) {
            new_ids[id] = module->functions.count;
            module->functions.items[module->functions.count++] = module->functions.items[id];
        }
    }
    bool changed = module->functions.count != count;
    for (MirFunctionId id = 0; changed && id < module->functions.count; id++) {
        renumber_callees(module->functions.items[id], new_ids);
    }
    module->start = new_ids[module->start];
    for (MirBoxId box = 0; box < module->boxes.count; box++) {
        changed |= drop_methods(&module->boxes.items[box], graph.nodes + count, new_ids);
    }
    return changed;
}
