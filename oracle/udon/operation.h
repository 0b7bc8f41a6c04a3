/* Decoded code. An operation stands for an instruction and the PUSHes that feed it, so the stack is
 * seldom touched. Operations are decoded in runs, which end in a jump. */
#pragma once

#include "oracle/udon/machine.h"

/* The externs that are done in place. Each is known by its name and its first operand's type. */

/*    code  name  operand  field  C operator */
#define INLINE_COMPARISONS_OF(X, TYPE, field)                                                      \
    X(TYPE##_EQUAL, "op_Equality", TYPE, field, ==)                                                \
    X(TYPE##_UNEQUAL, "op_Inequality", TYPE, field, !=)                                            \
    X(TYPE##_LESS, "op_LessThan", TYPE, field, <)                                                  \
    X(TYPE##_AT_MOST, "op_LessThanOrEqual", TYPE, field, <=)                                       \
    X(TYPE##_GREATER, "op_GreaterThan", TYPE, field, >)                                            \
    X(TYPE##_AT_LEAST, "op_GreaterThanOrEqual", TYPE, field, >=)
#define INLINE_COMPARISONS(X)                                                                      \
    INLINE_COMPARISONS_OF(X, INT32, integer)                                                       \
    INLINE_COMPARISONS_OF(X, INT64, integer)                                                       \
    INLINE_COMPARISONS_OF(X, CHAR, integer)                                                        \
    INLINE_COMPARISONS_OF(X, SINGLE, real)                                                         \
    INLINE_COMPARISONS_OF(X, DOUBLE, real)                                                         \
    X(TYPE_EQUAL, "op_Equality", TYPE, integer, ==)                                                \
    X(TYPE_UNEQUAL, "op_Inequality", TYPE, integer, !=)

/*    code  name  operand  second operand  what must hold  result, from `left` and `right` */
#define INLINE_INTEGER_ARITHMETIC_OF(X, TYPE, Integer, count_mask)                                 \
    X(TYPE##_ADD, "op_Addition", TYPE, TYPE, true, (Integer)((uint64_t)left + (uint64_t)right))    \
    X(TYPE##_SUBTRACT, "op_Subtraction", TYPE, TYPE, true,                                         \
      (Integer)((uint64_t)left - (uint64_t)right))                                                 \
    X(TYPE##_MULTIPLY, "op_Multiplication", TYPE, TYPE, true,                                      \
      (Integer)((uint64_t)left * (uint64_t)right))                                                 \
    X(TYPE##_DIVIDE, "op_Division", TYPE, TYPE, right > 0, (Integer)left / (Integer)right)         \
    X(TYPE##_AND, "op_LogicalAnd", TYPE, TYPE, true, (left & right))                               \
    X(TYPE##_OR, "op_LogicalOr", TYPE, TYPE, true, left | right)                                   \
    X(TYPE##_XOR, "op_LogicalXor", TYPE, TYPE, true, left ^ right)                                 \
    X(TYPE##_SHIFT_LEFT, "op_LeftShift", TYPE, INT32, true,                                        \
      (Integer)((uint64_t)left << (right & (count_mask))))                                         \
    X(TYPE##_SHIFT_RIGHT, "op_RightShift", TYPE, INT32, true, left >> (right & (count_mask)))
#define INLINE_INTEGER_ARITHMETIC(X)                                                               \
    INLINE_INTEGER_ARITHMETIC_OF(X, INT32, int32_t, 31)                                            \
    INLINE_INTEGER_ARITHMETIC_OF(X, INT64, int64_t, 63)                                            \
    X(INT32_REMAINDER, "op_Remainder", INT32, INT32, right > 0, (int32_t)left % (int32_t)right)

/*    code  name  operand  C operator */
#define INLINE_REAL_ARITHMETIC_OF(X, TYPE)                                                         \
    X(TYPE##_ADD, "op_Addition", TYPE, +)                                                          \
    X(TYPE##_SUBTRACT, "op_Subtraction", TYPE, -)                                                  \
    X(TYPE##_MULTIPLY, "op_Multiplication", TYPE, *)                                               \
    X(TYPE##_DIVIDE, "op_Division", TYPE, /)
#define INLINE_REAL_ARITHMETIC(X)                                                                  \
    INLINE_REAL_ARITHMETIC_OF(X, SINGLE) INLINE_REAL_ARITHMETIC_OF(X, DOUBLE)

/*    code  name  operand  what must hold  result, from `value` */
#define INLINE_UNARY(X)                                                                            \
    X(NOT, "op_UnaryNegation", BOOLEAN, true, net_boolean(!value.integer))                         \
    X(WIDEN, "ToInt64", INT32, true, net_integer(NET_INT64, value.integer))                        \
    X(NARROW, "ToInt32", INT64, value.integer == (int32_t)value.integer, net_int32(value.integer)) \
    X(CHAR_CODE, "ToInt32", CHAR, true, net_int32(value.integer))                                  \
    X(TO_DOUBLE, "ToDouble", INT64, true, net_real(NET_DOUBLE, (double)value.integer))             \
    X(STRING_LENGTH, "get_Length", STRING, true, net_int32(value.object->length))

/*    code  name  operand  what must hold  result, from `left` and `right` */
#define INLINE_TESTS(X)                                                                            \
    X(IS_INSTANCE, "IsInstanceOfType", TYPE, left.type == NET_TYPE,                                \
      net_is_instance((NetType)left.integer, right))                                               \
    X(EQUALS, "Equals", OBJECT, compares_freely(left, right), equals(machine, left, right))        \
    X(STRING_EQUAL, "op_Equality", STRING, BOTH_ARE(STRING) && compares_freely(left, right),       \
      equals(machine, left, right))                                                                \
    X(SAME, "ReferenceEquals", OBJECT, true, net_same_reference(left, right))                      \
    X(OBJECT_EQUAL, "op_Equality", OBJECT, true, net_same_reference(left, right))                  \
    X(OBJECT_UNEQUAL, "op_Inequality", OBJECT, true, !net_same_reference(left, right))

/*    code  name  operand; ARRAY stands for each typed array */
#define INLINE_OTHERS(X)                                                                           \
    X(GET_TYPE, "GetType", OBJECT, 0)                                                              \
    X(ARRAY_GET, "Get", ARRAY, 0)                                                                  \
    X(ARRAY_SET, "Set", ARRAY, 0)                                                                  \
    X(ARRAY_LENGTH, "get_Length", ARRAY, 0)

/* A code named X_THEN_Y does X, and then the next operation without a dispatch. */
#define BASIC_OPERATIONS(X)                                                                        \
    X(STEP, 0) /* whatever step.c does */                                                          \
    X(SKIP, 0)                                                                                     \
    X(PUSH, 0)                                                                                     \
    X(PUSH_THEN_JUMP, 0)                                                                           \
    X(COPY, 0)                                                                                     \
    X(COPY_THEN_COPY, 0)                                                                           \
    X(COPY_THEN_JUMP, 0)                                                                           \
    X(COPY_POPPED, 0) /* the source's address is on the stack */                                   \
    X(JUMP, 0)                                                                                     \
    X(BRANCH, 0)                                                                                   \
    X(JUMP_INDIRECT, 0)                                                                            \
    X(CALL, 0)

/* Each of FUSING's has a second code after its own, for when a BRANCH on its result follows. */
#define ALL_OPERATIONS(PLAIN, FUSING)                                                              \
    INLINE_COMPARISONS(FUSING)                                                                     \
    INLINE_TESTS(FUSING)                                                                           \
    BASIC_OPERATIONS(PLAIN)                                                                        \
    INLINE_INTEGER_ARITHMETIC(PLAIN)                                                               \
    INLINE_REAL_ARITHMETIC(PLAIN)                                                                  \
    INLINE_UNARY(PLAIN)                                                                            \
    INLINE_OTHERS(PLAIN)

#define AS_ENUMERATOR(code, ...) DO_##code,
#define AS_ENUMERATORS(code, ...) DO_##code, DO_##code##_THEN_BRANCH,
typedef enum { ALL_OPERATIONS(AS_ENUMERATOR, AS_ENUMERATORS) } OperationCode;
#undef AS_ENUMERATOR
#undef AS_ENUMERATORS

typedef struct {
    const NetExtern *target;
    uint32_t slots[];
} CallSite;

struct Operation {
    uint16_t code;
    uint16_t length; /* in instructions */
    /* The instructions before it in its run, so that steps need counting only at jumps. */
    uint32_t ordinal;
    uint32_t address;
    uint32_t operands[3]; /* offsets into the heap, in bytes; a jump's address is the second */
    union {
        Operation *target; /* of a jump, once it has been taken */
        const CallSite *call;
        NetType array_type;
    };
};

/* Decodes the run that starts at `address`, which has no operation yet. */
Operation *machine_decode(UdonMachine *machine, uint32_t address);
