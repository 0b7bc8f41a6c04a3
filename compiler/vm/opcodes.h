/* The table of bytecode instructions. The enum, the printer and the interpreter all expand it.
 *
 * An instruction handles the common kinds of operand. For any other it falls back to the generic
 * form of the MIR instruction that it came from, which also raises every error. The suffixes say:
 *   _INT, _FLOAT   MIR's types prove the kinds, so they are not tested
 *   _K             the right operand is a constant in the instruction
 *
 * The second column names the fields in use: a b c d are registers, j is a jump (in a), s the truth
 * on which it is taken (in d), w a fused write barrier (in d), and k a constant. */
#pragma once

#include <stdbool.h>

#define INTEGER_OPCODES(X, NAME)                                                                   \
    X(NAME, "abc") X(NAME##_K, "abk") X(NAME##_INT, "abc") X(NAME##_INT_K, "abk")

#define NUMBER_OPCODES(X, NAME)                                                                    \
    INTEGER_OPCODES(X, NAME) X(NAME##_FLOAT, "abc") X(NAME##_REAL_K, "abk")

/* How far each form is from the first opcode of its operator. */
enum { FORM_CONSTANT = 1, FORM_INT = 2, FORM_FLOAT = 4, FORM_REAL_CONSTANT = 5 };

#define OPCODES(X)                                                                                 \
    X(GENERIC, "a")                                                                                \
    X(MOVE, "ab")                                                                                  \
    X(LOAD, "ak")                                                                                  \
    NUMBER_OPCODES(X, ADD)                                                                         \
    NUMBER_OPCODES(X, SUBTRACT)                                                                    \
    NUMBER_OPCODES(X, MULTIPLY)                                                                    \
    NUMBER_OPCODES(X, DIVIDE)                                                                      \
    INTEGER_OPCODES(X, REMAINDER)                                                                  \
    INTEGER_OPCODES(X, BIT_AND)                                                                    \
    INTEGER_OPCODES(X, BIT_OR)                                                                     \
    INTEGER_OPCODES(X, BIT_XOR)                                                                    \
    INTEGER_OPCODES(X, SHIFT_LEFT)                                                                 \
    INTEGER_OPCODES(X, SHIFT_RIGHT)                                                                \
    X(JOIN_K, "abk")                                                                               \
    X(JUMP, "j")                                                                                   \
    X(IF_TRUE, "bsj")                                                                              \
    X(IF_KIND, "bsj") /* c is a KindSet */                                                         \
    X(IF_TYPE, "bsj") /* and the constant is a box id */                                           \
    X(IF_LESS, "bcsj")                                                                             \
    X(IF_LESS_K, "bksj")                                                                           \
    X(IF_LESS_INT, "bcsj")                                                                         \
    X(IF_LESS_INT_K, "bksj")                                                                       \
    X(IF_AT_MOST, "bcsj")                                                                          \
    X(IF_EQUAL, "bcsj")                                                                            \
    X(IF_EQUAL_K, "bksj") /* a constant that its bits identify; c is its kind */                   \
    X(IF_EQUAL_INT, "bcsj")                                                                        \
    X(IF_EQUAL_STRING_K, "bksj")                                                                   \
    X(CAST, "ab")   /* c is a KindSet, and the constant a box id */                                \
    X(CALL, "ab")   /* the callee's frame starts at b, and c is added to the depth */              \
    X(INVOKE, "ab") /* the same; d and the constant cache a box id and its method */               \
    X(RETURN, "b")                                                                                 \
    X(CHECK_DEPTH, "")                                                                             \
    X(SAFEPOINT, "")                                                                               \
    X(BARRIER, "bc")                                                                               \
    X(NEW_BOX, "a")                                                                                \
    X(NEW_ARRAY, "a")                                                                              \
    X(GET_FIELD, "ab") /* the constant and c cache a shape and the offset of a slot */             \
    X(SET_FIELD, "baw")                                                                            \
    X(GET, "abc")                                                                                  \
    X(GET_K, "abk")                                                                                \
    X(SET, "bcaw")                                                                                 \
    X(PUSH, "baw")                                                                                 \
    X(POP, "ab")                                                                                   \
    X(HAS, "abc")                                                                                  \
    X(LENGTH, "ab")                                                                                \
    X(CHAR_AT, "abc")                                                                              \
    X(SUBSTRING, "abcd")                                                                           \
    X(INDEX_OF, "abc")                                                                             \
    X(SCAN, "abcd")                                                                                \
    X(ACCUMULATE, "abcd")

#define AS_ENUMERATOR(name, fields) OP_##name,
typedef enum { OPCODES(AS_ENUMERATOR) OPCODE_COUNT } Opcode;
#undef AS_ENUMERATOR

static inline const char *opcode_fields(Opcode opcode) {
#define AS_FIELDS(name, fields) fields,
    static const char *const table[] = {OPCODES(AS_FIELDS)};
#undef AS_FIELDS
    return table[opcode];
}

static inline bool opcode_is_test(Opcode opcode) {
    return opcode >= OP_IF_TRUE && opcode <= OP_IF_EQUAL_STRING_K;
}

static inline bool opcode_is_store(Opcode opcode) {
    return opcode == OP_SET || opcode == OP_PUSH || opcode == OP_SET_FIELD;
}
