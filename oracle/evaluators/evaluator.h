/* What the evaluators share. A frame is one Value for each value of its function, on a stack that
 * is also the collector's roots. */
#pragma once

#include "compiler/join/structured.h"
#include "oracle/evaluators/evaluate.h"

typedef struct {
    Runtime *runtime;
    const RunRequest *request;
    Compilation *compilation;
    const MirBox *boxes;
    /* One of these three is set. */
    const JoinModule *structured;
    const NormalModule *normalized;
    const MirModule *mir;

    BoxClass **classes;
    Value *stack; /* the static boxes' instances, by box, and then the frames */
    size_t height;
    size_t capacity;
    uint32_t depth;
    Span span;
    Value exit_value; /* what `exit` was given */
    bool met_false_type;
} Evaluator;

/* A place on the stack. Pointers into it last only until it next grows. */
typedef size_t Slot;

typedef struct {
    uint32_t parameter_count;
    uint32_t value_count;
    bool counts_depth;
} CallSignature;

Slot evaluator_push_nulls(Evaluator *self, size_t count);
bool evaluator_has_type(Value value, MirType type);
CallSignature evaluator_signature(const Evaluator *self, uint32_t function);

/* These return false when the run ends. */
bool evaluator_compute(Evaluator *self, Slot frame, const JoinOperation *operation);
/* The arguments are the top of the stack, and become the first values of the frame. */
bool evaluator_call(Evaluator *self, uint32_t function, Slot arguments, Value *result);
