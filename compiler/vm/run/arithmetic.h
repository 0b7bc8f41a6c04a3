/* The fast paths of the operators. Each takes the operator as a constant, so it folds to one case.
 * They share no code with the runtime's generic operators, which are there to check them. */
#pragma once

#include "compiler/runtime/value_text.h"
#include "compiler/vm/run/machine.h"

FAST_PATH Go set_wrapped(const Cursor *cursor, uint64_t bits) {
    return set_result(cursor, value_int((int64_t)bits));
}

FAST_PATH Go on_integers(const Cursor *cursor, Operator operation, int64_t left, int64_t right) {
    uint64_t bits = (uint64_t)left;
    switch (operation) {
    case OPERATOR_ADD:
        return set_wrapped(cursor, bits + right);
    case OPERATOR_SUBTRACT:
        return set_wrapped(cursor, bits - right);
    case OPERATOR_MULTIPLY:
        return set_wrapped(cursor, bits * right);
    case OPERATOR_DIVIDE:
        return LIKELY(right > 0) ? set_wrapped(cursor, left / right) : GO_SLOW;
    case OPERATOR_REMAINDER:
        return LIKELY(right > 0) ? set_wrapped(cursor, left % right) : GO_SLOW;
    case OPERATOR_BIT_AND:
        return set_wrapped(cursor, bits & right);
    case OPERATOR_BIT_OR:
        return set_wrapped(cursor, bits | right);
    case OPERATOR_BIT_XOR:
        return set_wrapped(cursor, bits ^ right);
    case OPERATOR_SHIFT_LEFT:
        return set_wrapped(cursor, bits << (right & 63));
    default:
        return set_wrapped(cursor, left >> (right & 63));
    }
}

FAST_PATH Go on_floats(const Cursor *cursor, Operator operation, double left, double right) {
    switch (operation) {
    case OPERATOR_ADD:
        return set_result(cursor, value_float(left + right));
    case OPERATOR_SUBTRACT:
        return set_result(cursor, value_float(left - right));
    case OPERATOR_MULTIPLY:
        return set_result(cursor, value_float(left * right));
    case OPERATOR_DIVIDE:
        return LIKELY(right != 0) ? set_result(cursor, value_float(left / right)) : GO_SLOW;
    default:
        return GO_SLOW;
    }
}

FAST_PATH Go on_integer_constant(const Cursor *cursor, Operator operation, int64_t left) {
    const Instruction *pc = cursor->pc;
    if (operation != OPERATOR_DIVIDE && operation != OPERATOR_REMAINDER) {
        return on_integers(cursor, operation, left, pc->integer);
    }
    /* The constant is the divisor's reciprocal, c a shift, and d the divisor. */
    __extension__ typedef __int128 Wide;
    int64_t scaled = (int64_t)((Wide)pc->integer * left >> 64) + left;
    int64_t quotient = (scaled >> pc->c) - (left >> 63);
    return set_wrapped(cursor, operation == OPERATOR_DIVIDE ? quotient : left - quotient * pc->d);
}

/* `+` on anything but two Ints or two Floats. */
SIDE_PATH Go add_mixed(Runtime *runtime, const Value *left, const Value *right, Value *result) {
    if (left->kind == KIND_STRING || right->kind == KIND_STRING) {
        return left->kind == KIND_NULL || right->kind == KIND_NULL
                   ? GO_SLOW
                   : next_unless_stopped(
                         join_texts(runtime, value_load(left), value_load(right), result));
    }
    if (left->kind == KIND_FLOAT && right->kind == KIND_INT) {
        return store_result(result, value_float(left->real + (double)right->integer));
    }
    return left->kind == KIND_INT && right->kind == KIND_FLOAT
               ? store_result(result, value_float((double)left->integer + right->real))
               : GO_SLOW;
}

FAST_PATH Go on_any(const Cursor *cursor, Operator operation) {
    const Value *left = operand_b(cursor);
    const Value *right = operand_c(cursor);
    if (LIKELY(left->kind == right->kind)) {
        if (USUALLY(left->kind == KIND_INT)) {
            return on_integers(cursor, operation, left->integer, right->integer);
        }
        if (LIKELY(left->kind == KIND_FLOAT)) {
            return on_floats(cursor, operation, left->real, right->real);
        }
    }
    return operation == OPERATOR_ADD
               ? after_side_path(add_mixed(cursor->runtime, left, right, operand_a(cursor)))
               : GO_SLOW;
}

FAST_PATH Go on_real_constant(const Cursor *cursor, Operator operation) {
    const Value *left = operand_b(cursor);
    if (LIKELY(left->kind == KIND_FLOAT)) {
        return on_floats(cursor, operation, left->real, cursor->pc->real);
    }
    return operation == OPERATOR_ADD && left->kind == KIND_INT
               ? on_floats(cursor, operation, (double)left->integer, cursor->pc->real)
               : GO_SLOW;
}

#define INTEGER_FAST_PATHS(NAME)                                                                   \
    FAST_PATH Go do_##NAME(Cursor *cursor) {                                                       \
        return on_any(cursor, OPERATOR_##NAME);                                                    \
    }                                                                                              \
    FAST_PATH Go do_##NAME##_INT(Cursor *cursor) {                                                 \
        return on_integers(cursor, OPERATOR_##NAME, operand_b(cursor)->integer,                    \
                           operand_c(cursor)->integer);                                            \
    }                                                                                              \
    FAST_PATH Go do_##NAME##_INT_K(Cursor *cursor) {                                               \
        return on_integer_constant(cursor, OPERATOR_##NAME, operand_b(cursor)->integer);           \
    }                                                                                              \
    FAST_PATH Go do_##NAME##_K(Cursor *cursor) {                                                   \
        return LIKELY(operand_b(cursor)->kind == KIND_INT) ? do_##NAME##_INT_K(cursor) : GO_SLOW;  \
    }

#define NUMBER_FAST_PATHS(NAME)                                                                    \
    INTEGER_FAST_PATHS(NAME)                                                                       \
    FAST_PATH Go do_##NAME##_FLOAT(Cursor *cursor) {                                               \
        return on_floats(cursor, OPERATOR_##NAME, operand_b(cursor)->real,                         \
                         operand_c(cursor)->real);                                                 \
    }                                                                                              \
    FAST_PATH Go do_##NAME##_REAL_K(Cursor *cursor) {                                              \
        return on_real_constant(cursor, OPERATOR_##NAME);                                          \
    }

NUMBER_FAST_PATHS(ADD)
NUMBER_FAST_PATHS(SUBTRACT)
NUMBER_FAST_PATHS(MULTIPLY)
NUMBER_FAST_PATHS(DIVIDE)
INTEGER_FAST_PATHS(REMAINDER)
INTEGER_FAST_PATHS(BIT_AND)
INTEGER_FAST_PATHS(BIT_OR)
INTEGER_FAST_PATHS(BIT_XOR)
INTEGER_FAST_PATHS(SHIFT_LEFT)
INTEGER_FAST_PATHS(SHIFT_RIGHT)

FAST_PATH Go do_JOIN_K(Cursor *cursor) {
    Value left = value_load(operand_b(cursor));
    Value right = value_object(KIND_STRING, cursor->pc->object);
    return UNLIKELY(left.kind == KIND_NULL)
               ? GO_SLOW
               : next_unless_stopped(join_texts(cursor->runtime, left, right, operand_a(cursor)));
}
