/* What is evident about a primitive operation from the kinds of its operands, and its MIR. */
#include "compiler/join/operation.h"

int operation_wanted_operands(const JoinOperation *operation) {
#define AS_COUNT(name, text, operand_count) operand_count,
    static const int own_operands[] = {JOIN_OPERATIONS(AS_COUNT)};
#undef AS_COUNT
    switch (operation->kind) {
    case OPERATION_BOX_CALL:
        return mir_selectors[operation->variant].operand_count;
    case OPERATION_EXTERN_CALL:
        return mir_externs[operation->variant].operand_count;
    default:
        return own_operands[operation->kind];
    }
}

KindSet binary_result_kinds(Operator operation, KindSet left, KindSet right) {
    if (operator_compares(operation)) {
        return KINDS_BOOL;
    }
    if (operation != OPERATOR_ADD) {
        /* No other operator mixes kinds: if it gives anything, it gives its operands' kind. */
        return left == KINDS_INT || right == KINDS_INT ? KINDS_INT : KINDS_NUMBER;
    }
    if (left == KINDS_STRING || right == KINDS_STRING) {
        return KINDS_STRING;
    }
    return left == KINDS_INT && right == KINDS_INT ? KINDS_INT : KINDS_ANY;
}

bool binary_is_inert(Operator operation, KindSet left, KindSet right) {
    if (operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL) {
        return true;
    }
    return left == KINDS_INT && right == KINDS_INT && operation != OPERATOR_DIVIDE &&
           operation != OPERATOR_REMAINDER;
}

KindSet operation_result_kinds(const JoinOperation *operation, const JoinValue *values) {
    const JoinValueId *operands = operation->operands;
    switch (operation->kind) {
    case OPERATION_CONST:
        return (KindSet)(1 << operation->constant.kind);
    case OPERATION_BINARY:
        return binary_result_kinds(operation->variant, values[operands[0]].kinds,
                                   values[operands[1]].kinds);
    case OPERATION_NEGATE:
        return values[operands[0]].kinds == KINDS_INT ? KINDS_INT : KINDS_NUMBER;
    case OPERATION_COMPLEMENT:
        return KINDS_INT;
    case OPERATION_NOT:
    case OPERATION_CHECK:
        return KINDS_BOOL;
    case OPERATION_SELECT:
        return values[operands[1]].kinds | values[operands[2]].kinds;
    case OPERATION_NEW_BOX:
        return KINDS_INSTANCE;
    case OPERATION_CAST:
        return operation->tested.kinds;
    default:
        return KINDS_ANY;
    }
}

bool operation_is_inert(const JoinOperation *operation, const JoinValue *values) {
    if (operation->kind == OPERATION_BINARY) {
        return binary_is_inert(operation->variant, values[operation->operands[0]].kinds,
                               values[operation->operands[1]].kinds);
    }
    return operation->kind == OPERATION_CONST || operation->kind == OPERATION_CHECK;
}

MirValueId operation_build(MirBuilder *builder, const JoinOperation *operation,
                           const MirValueId *operands) {
    uint32_t count = operation->operand_count;
    builder->span = operation->span;
    switch ((JoinOperationKind)operation->kind) {
    case OPERATION_CONST:
        return mir_build_const(builder, operation->constant);
    case OPERATION_BINARY:
        return mir_build_binary(builder, operation->variant, operands[0], operands[1]);
    case OPERATION_NEGATE:
        return mir_build_negate(builder, operands[0]);
    case OPERATION_NOT:
        return mir_build_not(builder, operands[0]);
    case OPERATION_COMPLEMENT:
        return mir_build_complement(builder, operands[0]);
    case OPERATION_SELECT:
        return mir_build_select(builder, operands[0], operands[1], operands[2]);
    case OPERATION_CALL:
        return mir_build_call(builder, operation->callee, operands, count);
    case OPERATION_BOX_CALL:
        return mir_build_box_call(builder, operation->variant, operation->name, operands, count);
    case OPERATION_EXTERN_CALL:
        return mir_build_extern_call(builder, operation->variant, operands, count);
    case OPERATION_NEW_BOX:
        return mir_build_new_box(builder, operation->box);
    case OPERATION_RAISE:
        return mir_build_raise(builder, operation->raise.kind, operation->raise.message);
    case OPERATION_CHECK:
        return mir_build_type_op(builder, TYPE_OP_CHECK, operands[0], operation->tested);
    case OPERATION_CAST:
        return mir_build_type_op(builder, TYPE_OP_CAST, operands[0], operation->tested);
    }
    return NO_ID;
}
