/* The language's rules on kinds, stated for sets of kinds. */
#include "compiler/mir/types.h"

enum { KINDS_NOT_NULL = KINDS_ANY & ~KINDS_NULL };

MirType mir_type_without(MirType type, MirType tested) {
    KindSet excluded = tested.kinds;
    if (tested.box != NO_ID && tested.box != type.box) {
        excluded &= (KindSet)~KINDS_INSTANCE;
    }
    return mir_type_meet(type, mir_type_of(KINDS_ANY & ~excluded));
}

KindSet mir_partner_kinds(Operator operation, KindSet kinds) {
    switch (operation) {
    case OPERATOR_ADD:
        return (kinds & KINDS_NUMBER ? KINDS_NUMBER : 0) |
               (kinds & KINDS_STRING ? KINDS_NOT_NULL : 0) |
               (kinds & KINDS_NOT_NULL ? KINDS_STRING : 0);
    case OPERATOR_SUBTRACT:
    case OPERATOR_MULTIPLY:
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        return kinds & KINDS_NUMBER;
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL:
        return KINDS_ANY;
    default:
        return kinds & (operator_compares(operation) ? KINDS_NUMBER | KINDS_STRING : KINDS_INT);
    }
}

static KindSet binary_kinds(Operator operation, KindSet left, KindSet right) {
    KindSet usable_left = left & mir_partner_kinds(operation, right);
    if (operator_compares(operation)) {
        return usable_left ? KINDS_BOOL : 0;
    }
    if (operation != OPERATOR_ADD) {
        return usable_left;
    }
    KindSet usable = usable_left | (right & mir_partner_kinds(operation, left));
    bool adds_numbers = (left & KINDS_NUMBER) && (right & KINDS_NUMBER);
    return (left & right & KINDS_INT) | (adds_numbers ? usable & KINDS_FLOAT : 0) |
           (usable & KINDS_STRING);
}

const Builtin *mir_called_builtin(const MirInstruction *call, ValueKind receiver) {
    const Builtin *builtin = builtin_find(receiver, call->name->text);
    uint32_t argument_count = call->operand_count - 1;
    bool fits = builtin && argument_count >= builtin->least_arguments &&
                argument_count <= builtin->most_arguments;
    return fits ? builtin : NULL;
}

static KindSet method_kinds(const MirInstruction *call, KindSet receivers) {
    if (receivers & KINDS_INSTANCE) {
        return KINDS_ANY;
    }
    KindSet result = 0;
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        const Builtin *builtin = receivers >> kind & 1 ? mir_called_builtin(call, kind) : NULL;
        result |= builtin ? builtin->result : 0;
    }
    return result;
}

static KindSet box_call_kinds(const MirInstruction *call, const MirType *operands) {
    switch ((MirSelector)call->operation) {
    case SELECTOR_METHOD:
        return method_kinds(call, operands[0].kinds);
    case SELECTOR_SET_FIELD:
    case SELECTOR_SET_INDEX:
        return KINDS_NULL;
    case SELECTOR_TEXT:
        return KINDS_STRING;
    case SELECTOR_SCAN_FORWARD:
    case SELECTOR_SCAN_BACKWARD:
        return KINDS_INT;
    case SELECTOR_ACCUMULATE:
        return operands[4].kinds & operands[5].kinds & KINDS_NUMBER;
    default:
        return KINDS_ANY;
    }
}

static MirType extern_call_type(const MirInstruction *call) {
    switch ((MirExtern)call->operation) {
    case EXTERN_NEW_BOX:
        return (MirType){KINDS_INSTANCE, call->new_box};
    case EXTERN_NEW_ARRAY:
    case EXTERN_ARGUMENTS:
        return mir_type_of(KINDS_ARRAY);
    case EXTERN_NEW_MAP:
        return mir_type_of(KINDS_MAP);
    case EXTERN_NEW_FUTURE:
        return mir_type_of(KINDS_FUTURE);
    case EXTERN_RAISE:
    case EXTERN_EXIT:
        return mir_type_of(0);
    default:
        return mir_type_of(KINDS_NULL);
    }
}

MirType mir_result_type(const MirInstruction *instruction, const MirType *operands) {
    switch (instruction->opcode) {
    case MIR_CONST:
        return mir_constant_type(instruction->constant);
    case MIR_BINOP:
    case MIR_COMPARE:
        return mir_type_of(
            binary_kinds(instruction->operation, operands[0].kinds, operands[1].kinds));
    case MIR_BOX_CALL:
        return mir_type_of(box_call_kinds(instruction, operands));
    case MIR_EXTERN_CALL:
        return extern_call_type(instruction);
    case MIR_TYPE_OP:
        return instruction->operation == TYPE_OP_CHECK
                   ? mir_type_of(KINDS_BOOL)
                   : mir_type_meet(operands[0], instruction->tested);
    default:
        return mir_type_of(mir_gives_value(instruction) ? KINDS_ANY : KINDS_NULL);
    }
}

MirType mir_evident_type(const MirFunction *function, const MirInstruction *instruction) {
    MirType operands[MIR_TYPED_OPERANDS] = {0};
    for (uint32_t index = 0; index < instruction->operand_count && index < MIR_TYPED_OPERANDS;
         index++) {
        /* An importer may name a value before it has read it. */
        MirValueId operand = instruction->operands[index];
        operands[index] = operand < function->instructions.count ? mir_value_type(function, operand)
                                                                 : mir_type_of(KINDS_ANY);
    }
    MirType type = mir_result_type(instruction, operands);
    return type.kinds ? type : mir_type_of(KINDS_NULL);
}
