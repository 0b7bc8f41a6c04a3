#include "oracle/triage/type_audit.h"

#include "compiler/mir/edit.h"

static void audit_value(MirBuilder *builder, MirValueId value) {
    MirInstruction *instruction = mir_instruction(builder->function, value);
    MirType claimed = instruction->type;
    MirType anything = {KINDS_ANY, NO_ID};
    bool is_evident = instruction->opcode == MIR_CONST || instruction->opcode == MIR_EXTERN_CALL;
    if (mir_gives_value(instruction) && !is_evident &&
        (claimed.kinds != KINDS_ANY || claimed.box != NO_ID)) {
        instruction->type = anything;
        builder->span = instruction->span;
        mir_build_type_op(builder, TYPE_OP_CAST, value, claimed);
    }
}

static void audit_block(MirBuilder *builder) {
    uint32_t phi_count = mir_phi_count(builder->function, builder->block);
    IdList instructions = mir_take_instructions(builder->function, builder->block);
    uint32_t audited = 0;
    for (uint32_t index = 0; index < instructions.count; index++) {
        for (; index >= phi_count && audited < index; audited++) {
            audit_value(builder, instructions.items[audited]);
        }
        mir_append(builder, instructions.items[index]);
    }
}

void audit_types(MirModule *module) {
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        MirBuilder builder = {module, module->functions.items[id]};
        for (; builder.block < builder.function->blocks.count; builder.block++) {
            if (mir_block(builder.function, builder.block)->instructions.count) {
                audit_block(&builder);
            }
        }
    }
}
