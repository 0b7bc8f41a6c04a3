/* The binary operators that evaluate both sides, from the syntax tree down to the back ends. */
#pragma once

#include <stdbool.h>

/*    name           spelling  name in the IRs */
#define OPERATORS(X)                                                                               \
    X(ADD, "+", "add")                                                                             \
    X(SUBTRACT, "-", "sub")                                                                        \
    X(MULTIPLY, "*", "mul")                                                                        \
    X(DIVIDE, "/", "div")                                                                          \
    X(REMAINDER, "%", "mod")                                                                       \
    X(BIT_AND, "&", "and")                                                                         \
    X(BIT_OR, "|", "or")                                                                           \
    X(BIT_XOR, "^", "xor")                                                                         \
    X(SHIFT_LEFT, "<<", "shl")                                                                     \
    X(SHIFT_RIGHT, ">>", "shr")                                                                    \
    X(EQUAL, "==", "eq")                                                                           \
    X(NOT_EQUAL, "!=", "ne")                                                                       \
    X(LESS, "<", "lt")                                                                             \
    X(LESS_EQUAL, "<=", "le")                                                                      \
    X(GREATER, ">", "gt")                                                                          \
    X(GREATER_EQUAL, ">=", "ge")

#define AS_ENUMERATOR(name, spelling, ir_name) OPERATOR_##name,
typedef enum { OPERATORS(AS_ENUMERATOR) OPERATOR_COUNT } Operator;
#undef AS_ENUMERATOR

const char *operator_spelling(Operator operation);
const char *operator_ir_name(Operator operation);

static inline bool operator_compares(Operator operation) {
    return operation >= OPERATOR_EQUAL;
}
