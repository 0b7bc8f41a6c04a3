/* Turns a method call whose receiver's box is known into a Call. A receiver that may also be null
 * is cast first, which raises the same `type` error on the same line. */
#include "compiler/mir/passes/pass.h"

static MirFunctionId known_callee(const MirPass *pass, const MirInstruction *call) {
    if (!mir_is_box_call(call, SELECTOR_METHOD)) {
        return NO_ID;
    }
    MirType receiver = mir_value_type(pass->function, call->operands[0]);
    if (receiver.box == NO_ID || (receiver.kinds & ~KINDS_NULL) != KINDS_INSTANCE ||
        ((receiver.kinds & KINDS_NULL) && builtin_find(KIND_NULL, call->name->text))) {
        return NO_ID;
    }
    MirFunctionId callee = mir_find_method(pass->module, receiver.box, call->name);
    bool fits = callee != NO_ID &&
                pass->module->functions.items[callee]->parameter_count == call->operand_count;
    return fits ? callee : NO_ID;
}

static void make_direct(MirBuilder *builder, MirValueId value, MirFunctionId callee) {
    MirFunction *function = builder->function;
    IdList *earlier = &mir_block(function, builder->block)->instructions;
    if (earlier->count > 0 &&
        mir_instruction(function, VECTOR_LAST(earlier))->opcode == MIR_BARRIER) {
        mir_instruction(function, VECTOR_POP(earlier))->block = NO_ID;
    }
    MirValueId receiver = mir_instruction(function, value)->operands[0];
    MirType type = mir_value_type(function, receiver);
    if (type.kinds & KINDS_NULL) {
        builder->span = mir_instruction(function, value)->span;
        receiver =
            mir_build_type_op(builder, TYPE_OP_CAST, receiver, (MirType){KINDS_INSTANCE, type.box});
    }
    MirInstruction *call = mir_instruction(function, value);
    call->opcode = MIR_CALL;
    call->callee = callee;
    call->operands[0] = receiver;
}

static bool has_known_callee(const MirPass *pass, MirBlockId block) {
    IdList instructions = mir_block(pass->function, block)->instructions;
    for (uint32_t index = 0; index < instructions.count; index++) {
        if (known_callee(pass, mir_instruction(pass->function, instructions.items[index])) !=
            NO_ID) {
            return true;
        }
    }
    return false;
}

bool mir_devirtualise(MirPass *pass) {
    bool changed = false;
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        MirBuilder builder = mir_pass_builder(pass, pass->flow.order[position]);
        if (!has_known_callee(pass, builder.block)) {
            continue;
        }
        IdList instructions = mir_take_instructions(pass->function, builder.block);
        for (uint32_t index = 0; index < instructions.count; index++) {
            MirValueId value = instructions.items[index];
            MirFunctionId callee = known_callee(pass, mir_instruction(pass->function, value));
            if (callee != NO_ID) {
                make_direct(&builder, value, callee);
            }
            mir_append(&builder, value);
        }
        changed = true;
    }
    return changed;
}
