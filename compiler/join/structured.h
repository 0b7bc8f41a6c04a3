/* The data of Structured JoinIR.
 *
 * Join points nest, but a function is stored as one list, so that no walk recurses. A join point's
 * region runs from its `region_start` to its Define; the region leaves only by Jump or Ret. What
 * follows the Define is the join point's body, up to the end of the region around it.
 *
 *   - A continuation is reached from its region, which is the code before it.
 *   - A loop_step's region is the one Jump that enters it. Its body jumps back to it.
 *
 * A value is in scope from its definition to the end of the innermost region around it. So a join
 * point reads outer values as they are, and takes as parameters only what its Jumps decide. */
#pragma once

#include "compiler/join/interface.h"
#include "compiler/join/join.h"

typedef uint32_t JoinPointId;
/* A variable of the routine, or after those one that lowering made up. */
typedef uint32_t VariableId;

/* A parameter or an argument, and the variable that it stands for: NO_ID for a result. */
typedef struct {
    JoinValueId value;
    VariableId variable;
} JoinBinding;

typedef struct {
    JoinBinding *items;
    uint32_t count;
} JoinBindings;

#define JOIN_POINT_KINDS(X)                                                                        \
    X(LOOP_STEP, "loop_step")                                                                      \
    X(EXIT, "k_exit")                                                                              \
    X(MERGE, "k_merge")                                                                            \
    X(ELSE, "k_else")                                                                              \
    X(THEN, "k_then")                                                                              \
    X(NEXT, "k_next")                                                                              \
    X(CLEANUP, "k_cleanup")                                                                        \
    X(GENERAL, "k_general") /* where a scan's guard fails */

#define AS_ENUMERATOR(name, text) POINT_##name,
typedef enum { JOIN_POINT_KINDS(AS_ENUMERATOR) } JoinPointKind;
#undef AS_ENUMERATOR

const char *join_point_kind_name(JoinPointKind kind);

typedef struct {
    JoinPointKind kind;
    EdgeLayout layout;
    JoinBindings parameters;
    uint32_t region_start; /* indexes of instructions */
    uint32_t definition;
} JoinPoint;

/* Holds when the truth of `value` is `expected`. A value that is no condition fails at `span`. */
typedef struct {
    JoinValueId value;
    bool expected;
    Span span;
} JoinTest;

typedef struct {
    JoinPointId target;
    JoinTest test; /* with no value, the Jump is always taken */
    JoinBindings arguments;
} JoinJump;

typedef struct {
    JoinValueId result;
    JoinValueId then_value;
    JoinValueId else_value;
} JoinMerge;

/* The tests are made in order until one fails. An IfMerge has exactly one. */
typedef struct {
    VECTOR(JoinTest) tests;
    VECTOR(JoinMerge) merges;
} JoinIfMerge;

typedef enum {
    JOIN_COMPUTE,
    JOIN_JUMP,
    JOIN_RET,
    JOIN_DEFINE,
    JOIN_IF_MERGE,
    JOIN_NESTED_IF_MERGE,
    JOIN_CONDITIONAL_METHOD_CALL, /* it defines no value, so nothing can be rebound to one */
} JoinOpcode;

typedef struct {
    JoinOpcode opcode;
    Span span;
    union {
        JoinOperation operation;
        JoinJump jump;
        JoinValueId returned;
        JoinPointId defined;
        JoinIfMerge if_merge;
        struct {
            JoinTest test;
            JoinOperation *call;
        } conditional;
    };
} JoinInstruction;

static inline bool join_ends_body(const JoinInstruction *instruction) {
    return instruction->opcode == JOIN_RET ||
           (instruction->opcode == JOIN_JUMP && instruction->jump.test.value == NO_ID);
}

/* The operation that an instruction performs, always or under its test; NULL if it has none. */
static inline JoinOperation *join_operation_of(JoinInstruction *instruction) {
    if (instruction->opcode == JOIN_CONDITIONAL_METHOD_CALL) {
        return instruction->conditional.call;
    }
    return instruction->opcode == JOIN_COMPUTE ? &instruction->operation : NULL;
}

typedef struct JoinLoop JoinLoop;

typedef struct {
    VECTOR(JoinInstruction) instructions;
    VECTOR(JoinValue) values;
    VECTOR(JoinPoint) points;
    VECTOR(const Symbol *) variable_names;
    VECTOR(JoinLoop *) loops; /* in source order */
} JoinFunction;

struct JoinModule {
    JoinInterface interface;
    VECTOR(JoinFunction *) functions; /* one for each signature */
};
