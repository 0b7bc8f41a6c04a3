/* The primitive operations: what JoinIR computes, as opposed to where it goes next. Structured
 * holds them in Compute and Normalized in Let. */
#pragma once

#include "compiler/mir/builder.h"

/* Dense within one source function. */
typedef uint32_t JoinValueId;

typedef struct {
    const Symbol *name;   /* of the first variable that held it, or NULL */
    KindSet kinds;        /* all that it can be */
    uint32_t computed_at; /* the index of its Structured Compute, or NO_ID */
} JoinValue;

/*    name, text, operands */
#define JOIN_OPERATIONS(X)                                                                         \
    X(CONST, "const", 0)                                                                           \
    X(BINARY, "binary", 2)                                                                         \
    X(NEGATE, "neg", 1)                                                                            \
    X(NOT, "not", 1)                                                                               \
    X(COMPLEMENT, "complement", 1)                                                                 \
    X(SELECT, "select", 3) /* condition, then, else */                                             \
    X(CALL, "call", ANY_COUNT)                                                                     \
    X(BOX_CALL, "boxcall", ANY_COUNT)                                                              \
    X(EXTERN_CALL, "externcall", ANY_COUNT)                                                        \
    X(NEW_BOX, "new_box", 0)                                                                       \
    X(RAISE, "raise", 0)                                                                           \
    X(CHECK, "check", 1)                                                                           \
    X(CAST, "cast", 1)

#define AS_ENUMERATOR(name, text, operand_count) OPERATION_##name,
typedef enum { JOIN_OPERATIONS(AS_ENUMERATOR) } JoinOperationKind;
#undef AS_ENUMERATOR

typedef struct {
    uint8_t kind;    /* a JoinOperationKind */
    uint8_t variant; /* by kind: an Operator, a MirSelector or a MirExtern */
    uint32_t operand_count;
    JoinValueId *operands;
    JoinValueId result;
    Span span;
    union {
        MirConstant constant;
        const Symbol *name; /* a BoxCall's method or field */
        uint32_t callee;
        uint32_t box;
        MirType tested;
        struct {
            ErrorKind kind;
            const Symbol *message;
        } raise;
    };
} JoinOperation;

/* ANY_COUNT when any will do. */
int operation_wanted_operands(const JoinOperation *operation);

KindSet binary_result_kinds(Operator operation, KindSet left, KindSet right);
/* Whether the operator has no effect and cannot fail, on operands of these kinds. */
bool binary_is_inert(Operator operation, KindSet left, KindSet right);

/* `values` is the table of the operation's function. */
KindSet operation_result_kinds(const JoinOperation *operation, const JoinValue *values);
bool operation_is_inert(const JoinOperation *operation, const JoinValue *values);

/* Builds the operation on `operands`, which are its own operands as MIR values. */
MirValueId operation_build(MirBuilder *builder, const JoinOperation *operation,
                           const MirValueId *operands);
