/* The data of Normalized JoinIR. Each source function is a family of flat, closed functions that
 * end in tail calls. A function sees only the fields of its environment and its own Lets. Fields
 * and Lets keep the ids that their values had in Structured, as names. */
#pragma once

#include "compiler/join/interface.h"
#include "compiler/normal/normal.h"

typedef uint32_t JpFunctionId;

/* Every family begins with these. Calling k_return, which has no body, ends the source function. */
enum { JP_RETURN, JP_ENTRY };

typedef struct {
    IdList fields;     /* the values that they are bound to on entry */
    EdgeLayout layout; /* whether the first is a construct's result */
} EnvLayout;

typedef struct {
    JpFunctionId target;
    IdList env; /* one value for each field of the target's layout */
} JpTransfer;

typedef enum { JP_LET, JP_TAIL_CALL_FN, JP_TAIL_CALL_KONT, JP_IF } JpOpcode;

typedef struct {
    JpOpcode opcode;
    Span span;
    JoinValueId condition; /* of an If */
    union {
        const JoinOperation *let;
        JpTransfer *transfers; /* one for a tail call; then and else for an If */
    };
} JpInstruction;

static inline uint32_t jp_transfer_count(const JpInstruction *instruction) {
    if (instruction->opcode == JP_LET) {
        return 0;
    }
    return instruction->opcode == JP_IF ? 2 : 1;
}

typedef struct {
    const char *role; /* with its id, its name */
    bool is_kont;
    Span span;
    EnvLayout env_layout;
    JpInstruction *body;
    uint32_t length;
} JpFunction;

static inline JpInstruction *jp_tail(const JpFunction *function) {
    return &function->body[function->length - 1];
}

/* Only a loop's back edge calls a function that is not later than the caller, k_return apart. */
typedef struct {
    JpFunction *functions;
    uint32_t function_count;
    const JoinValue *values;
    uint32_t value_count;
} JpFamily;

struct NormalModule {
    const JoinInterface *interface;
    JpFamily *families; /* one for each signature */
};
