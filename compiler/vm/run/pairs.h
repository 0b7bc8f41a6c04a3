/* Fused instructions. Dispatch costs more than most fast paths do, so two common instructions in a
 * row share one handler. Both stay in the code, each with its own operands and origin, so a jump to
 * the second and a slow path in either need nothing special. */
#pragma once

#include "compiler/vm/opcodes.h"

// clang-format off
#define BEFORE_ANY_COMMON(X, FIRST)                                                                \
    X(FIRST, MOVE) X(FIRST, LOAD) X(FIRST, ADD) X(FIRST, ADD_K) X(FIRST, SUBTRACT)                 \
    X(FIRST, MULTIPLY) X(FIRST, GET) X(FIRST, GET_FIELD) X(FIRST, SET) X(FIRST, SET_FIELD)         \
    X(FIRST, IF_LESS) X(FIRST, IF_LESS_K) X(FIRST, IF_AT_MOST) X(FIRST, IF_EQUAL)                  \
    X(FIRST, IF_EQUAL_K) X(FIRST, RETURN)

#define BEFORE_INTEGER_WORK(X, FIRST)                                                              \
    X(FIRST, MULTIPLY_K) X(FIRST, DIVIDE_K) X(FIRST, REMAINDER_K) X(FIRST, BIT_AND_K)              \
    X(FIRST, BIT_XOR)

#define BEFORE_INTEGER_USE(X, FIRST)                                                               \
    BEFORE_INTEGER_WORK(X, FIRST) X(FIRST, ADD) X(FIRST, ADD_K) X(FIRST, GET) X(FIRST, IF_EQUAL_K)

#define BEFORE_FLOAT_WORK(X, FIRST)                                                                \
    X(FIRST, ADD_FLOAT) X(FIRST, SUBTRACT_FLOAT) X(FIRST, MULTIPLY_FLOAT) X(FIRST, MULTIPLY_REAL_K)

#define PAIRS(X)                                                                                   \
    BEFORE_ANY_COMMON(X, MOVE) BEFORE_ANY_COMMON(X, LOAD) BEFORE_ANY_COMMON(X, ADD)                \
    BEFORE_ANY_COMMON(X, ADD_K) BEFORE_ANY_COMMON(X, SUBTRACT) BEFORE_ANY_COMMON(X, MULTIPLY)      \
    BEFORE_ANY_COMMON(X, GET) BEFORE_ANY_COMMON(X, GET_FIELD)                                      \
    BEFORE_INTEGER_WORK(X, ADD) BEFORE_INTEGER_WORK(X, ADD_K) BEFORE_INTEGER_WORK(X, MULTIPLY)     \
    BEFORE_INTEGER_USE(X, MULTIPLY_K) BEFORE_INTEGER_USE(X, DIVIDE_K)                              \
    BEFORE_INTEGER_USE(X, REMAINDER_K) BEFORE_INTEGER_USE(X, BIT_AND_K)                            \
    BEFORE_FLOAT_WORK(X, ADD_FLOAT) BEFORE_FLOAT_WORK(X, SUBTRACT_FLOAT)                           \
    BEFORE_FLOAT_WORK(X, MULTIPLY_FLOAT) BEFORE_FLOAT_WORK(X, MULTIPLY_REAL_K)                     \
    X(ADD_INT_K, IF_LESS_INT) X(ADD_INT_K, IF_LESS_INT_K) X(ADD_INT, ADD_INT_K)                    \
    X(MULTIPLY_INT_K, ADD_INT) X(SHIFT_LEFT_K, BIT_XOR) X(SHIFT_RIGHT_K, BIT_XOR)                  \
    X(SHIFT_RIGHT_K, BIT_AND_K) X(BIT_AND_K, SET) X(REMAINDER_K, SET) X(REMAINDER, IF_EQUAL_K)     \
    X(SET, ADD_K) X(SET, SET) X(SET, GET) X(PUSH, ADD_K) X(SET_FIELD, SET_FIELD)                   \
    X(SET_FIELD, GET_FIELD) X(SET_FIELD, LOAD) X(SET_FIELD, RETURN) X(NEW_BOX, SET_FIELD)          \
    X(GET, IF_TRUE) X(GET, IF_KIND) X(GET_FIELD, IF_TRUE) X(GET_FIELD, IF_KIND) X(HAS, IF_TRUE)    \
    X(LENGTH, IF_LESS) X(GET_FIELD, LENGTH) X(ADD_K, LENGTH) X(ADD_K, SUBSTRING)                   \
    X(CHAR_AT, IF_EQUAL_K) X(SUBSTRING, IF_EQUAL_K) X(IF_EQUAL_K, IF_EQUAL_K)                      \
    X(IF_LESS_K, IF_LESS_K) X(IF_LESS_K, RETURN) X(IF_LESS, ADD_K) X(IF_LESS, MOVE)                \
    X(MOVE, CALL) X(LOAD, CALL) X(ADD_K, CALL) X(GET_FIELD, CALL) X(MOVE, INVOKE)                  \
    X(GET_FIELD, INVOKE) X(MOVE, JUMP) X(LOAD, JUMP) X(CHECK_DEPTH, GET_FIELD)
// clang-format on

/* The form of an opcode that tests its operands' kinds. It may stand in for the form that does
 * not, so the list above need not hold every mix of the two. */
static inline Opcode checked_form(Opcode opcode) {
    switch (opcode) {
#define INTEGER_CASES(NAME)                                                                        \
    case OP_##NAME##_INT:                                                                          \
    case OP_##NAME##_INT_K:
        INTEGER_CASES(ADD)
        INTEGER_CASES(SUBTRACT)
        INTEGER_CASES(MULTIPLY)
        INTEGER_CASES(DIVIDE)
        INTEGER_CASES(REMAINDER)
        INTEGER_CASES(BIT_AND)
        INTEGER_CASES(BIT_XOR)
        INTEGER_CASES(SHIFT_LEFT)
        INTEGER_CASES(SHIFT_RIGHT)
        INTEGER_CASES(IF_LESS)
#undef INTEGER_CASES
    case OP_IF_EQUAL_INT:
        return opcode - FORM_INT;
    case OP_ADD_FLOAT:
    case OP_SUBTRACT_FLOAT:
    case OP_MULTIPLY_FLOAT:
        return opcode - FORM_FLOAT;
    default:
        return opcode;
    }
}
