/* Narrows each value's type to what whole-program inference finds. */
#include "compiler/mir/inference/inference.h"
#include "compiler/mir/passes/pass.h"

bool mir_infer_types(MirPass *pass) {
    const MirModule *module = pass->module;
    MirInferred **inferred = mir_infer(pass->scratch, module);
    bool changed = false;
    for (MirFunctionId id = 0; inferred && id < module->functions.count; id++) {
        const MirFunction *function = module->functions.items[id];
        for (MirValueId value = 0; inferred[id] && value < function->instructions.count; value++) {
            MirType *type = &mir_instruction(function, value)->type;
            MirType met = mir_type_meet(*type, inferred[id][value].type);
            /* A value that never exists keeps its type, so that back ends see no empty one. */
            if (met.kinds != 0 && !mir_type_within(*type, met)) {
                *type = met;
                changed = true;
            }
        }
    }
    return changed;
}
