/* Fused instructions. Dispatch costs more than most fast paths do, so two common instructions in a
 * row share one handler. Both stay in the code, each with its own operands and origin, so a jump to
 * the second and a slow path in either need nothing special. */
#pragma once

#include "compiler/vm/opcodes.h"

/* Which operand of the second instruction is the result of the first. Knowing it, the handler keeps
 * the value in a machine register, where it would otherwise wait for a store and a load. */
typedef enum { FEEDS_ANY, FEEDS_B, FEEDS_C, FEED_COUNT } Feed;

// clang-format off
#define BEFORE_COMMON_WORK(X, FIRST)                                                               \
    X(FIRST, MOVE, ANY) X(FIRST, ADD, ANY) X(FIRST, ADD_K, ANY) X(FIRST, MULTIPLY, ANY)            \
    X(FIRST, GET, ANY) X(FIRST, GET_FIELD, ANY) X(FIRST, SET, ANY) X(FIRST, SET_FIELD, ANY)        \
    X(FIRST, IF_LESS, ANY) X(FIRST, IF_LESS_K, ANY) X(FIRST, IF_AT_MOST, ANY)

#define INTO_ARITHMETIC(X, FIRST)                                                                  \
    X(FIRST, ADD, B) X(FIRST, ADD, C) X(FIRST, SUBTRACT, B) X(FIRST, SUBTRACT, C)                  \
    X(FIRST, MULTIPLY, B) X(FIRST, MULTIPLY, C)

#define INTO_INTEGER_WORK(X, FIRST)                                                                \
    X(FIRST, ADD_K, B) X(FIRST, MULTIPLY_K, B) X(FIRST, REMAINDER_K, B) X(FIRST, BIT_AND_K, B)     \
    X(FIRST, GET, C) X(FIRST, IF_EQUAL_K, B)

#define INTO_TESTS(X, FIRST)                                                                       \
    X(FIRST, IF_TRUE, B) X(FIRST, IF_KIND, B) X(FIRST, IF_LESS, B) X(FIRST, IF_LESS, C)            \
    X(FIRST, IF_EQUAL, ANY)

#define BEFORE_FLOAT(X, FIRST, SECOND) X(FIRST, SECOND, ANY) X(FIRST, SECOND, B) X(FIRST, SECOND, C)
#define BEFORE_FLOAT_WORK(X, FIRST)                                                                \
    BEFORE_FLOAT(X, FIRST, ADD_FLOAT) BEFORE_FLOAT(X, FIRST, SUBTRACT_FLOAT)                       \
    BEFORE_FLOAT(X, FIRST, MULTIPLY_FLOAT)

#define FROM_INTEGER(X, FIRST) INTO_INTEGER_WORK(X, FIRST) X(FIRST, ADD, B) X(FIRST, ADD, C)
#define FROM_ANY(X, FIRST)                                                                         \
    BEFORE_COMMON_WORK(X, FIRST) INTO_ARITHMETIC(X, FIRST) INTO_INTEGER_WORK(X, FIRST)

#ifdef HAKODIFF_ADDRESS_SANITIZER
/* With every access instrumented, the full list takes minutes to compile. Pairs are made of the
 * same fast paths as single instructions, so a few of each feed are enough to check. */
#define PAIRS(X) FROM_INTEGER(X, ADD_K) X(ADD_K, IF_LESS_K, ANY) X(MOVE, CALL, ANY)
#else
#define PAIRS(X)                                                                                   \
    BEFORE_COMMON_WORK(X, MOVE) BEFORE_COMMON_WORK(X, ADD_K) BEFORE_COMMON_WORK(X, SUBTRACT)       \
    FROM_ANY(X, ADD) FROM_ANY(X, MULTIPLY) FROM_ANY(X, GET) FROM_ANY(X, GET_FIELD)                 \
    FROM_INTEGER(X, ADD_K) FROM_INTEGER(X, MULTIPLY_K) FROM_INTEGER(X, REMAINDER_K)                \
    FROM_INTEGER(X, BIT_AND_K) INTO_TESTS(X, GET) INTO_TESTS(X, GET_FIELD)                         \
    BEFORE_FLOAT_WORK(X, ADD_FLOAT) BEFORE_FLOAT_WORK(X, SUBTRACT_FLOAT)                           \
    BEFORE_FLOAT_WORK(X, MULTIPLY_FLOAT) X(MULTIPLY_REAL_K, MULTIPLY_FLOAT, B)                     \
    X(MULTIPLY_REAL_K, ADD, ANY) X(ADD_INT_K, IF_LESS_INT, B) X(ADD_INT_K, IF_LESS_INT_K, B)       \
    X(ADD, DIVIDE_K, B) X(DIVIDE_K, ADD_K, ANY) X(DIVIDE_K, GET, C) X(REMAINDER, IF_EQUAL_K, B)    \
    X(SHIFT_LEFT_K, BIT_XOR, C) X(SHIFT_RIGHT_K, BIT_XOR, C) X(SHIFT_RIGHT_K, BIT_AND_K, B)        \
    X(BIT_AND_K, SET, ANY) X(REMAINDER_K, SET, ANY) X(REMAINDER_K, ADD_K, ANY)                     \
    X(SET, ADD_K, ANY) X(SET, SET, ANY) X(SET, GET, ANY) X(PUSH, ADD_K, ANY)                       \
    X(SET_FIELD, SET_FIELD, ANY) X(SET_FIELD, GET_FIELD, ANY) X(SET_FIELD, RETURN, ANY)            \
    X(NEW_BOX, SET_FIELD, B) X(GET, GET, B) X(GET_FIELD, GET, B) X(GET_FIELD, LENGTH, B)           \
    X(HAS, IF_TRUE, B) X(LENGTH, IF_LESS, C) X(ADD_K, SUBSTRING, ANY)                              \
    X(CHAR_AT, IF_EQUAL_K, B) X(SUBSTRING, IF_EQUAL_K, B) X(IF_EQUAL_K, IF_EQUAL_K, ANY)           \
    X(IF_LESS_K, IF_LESS_K, ANY) X(IF_LESS, ADD_K, ANY) X(IF_LESS, MOVE, ANY)                      \
    X(MOVE, CALL, ANY) X(LOAD, CALL, ANY) X(ADD_K, CALL, ANY) X(GET_FIELD, CALL, ANY)              \
    X(MOVE, INVOKE, ANY) X(GET_FIELD, INVOKE, ANY) X(IF_LESS_K, RETURN, ANY) X(ADD, RETURN, B)     \
    X(LOAD, RETURN, B) X(GET_FIELD, RETURN, B) X(LOAD, LOAD, ANY) X(LOAD, MOVE, ANY)               \
    X(MOVE, LOAD, ANY) X(MOVE, JUMP, ANY) X(LOAD, JUMP, ANY) X(CHECK_DEPTH, GET_FIELD, ANY)
#endif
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
