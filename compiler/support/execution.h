/* What every engine is given to run a program, and what it gives back. */
#pragma once

#include "compiler/support/compilation.h"

#define ERROR_KINDS(X)                                                                             \
    X(TYPE, "type")                                                                                \
    X(DIV_ZERO, "div-zero")                                                                        \
    X(BOUNDS, "bounds")                                                                            \
    X(NO_METHOD, "no-method")                                                                      \
    X(ARITY, "arity")                                                                              \
    X(DEPTH, "depth")

#define AS_ENUMERATOR(name, text) ERROR_##name,
typedef enum { ERROR_NONE, ERROR_KINDS(AS_ENUMERATOR) ERROR_KIND_COUNT } ErrorKind;
#undef AS_ENUMERATOR

const char *error_kind_name(ErrorKind kind);

#define UNLIMITED ((uint64_t)INT64_MAX)

/* Counted, never timed, so that a verdict is the same on every machine. */
typedef struct {
    uint64_t steps;  /* in the engine's own unit */
    uint64_t memory; /* live bytes */
    uint64_t output; /* bytes */
} Budget;

/* A program's stdout. With `drain` it is streamed; without, it all stays in `buffer`. */
typedef struct Output {
    Buffer buffer;
    uint64_t written;
    uint64_t limit;
    size_t drain_at;                      /* `drain` is called when this much is waiting */
    void (*drain)(struct Output *output); /* must empty `buffer` */
} Output;

/* Appends `line` and an LF. At the limit it keeps what fits and returns false. */
bool output_line(Output *output, Text line);

typedef struct {
    Budget budget; /* the caller also sets `output->limit` from it */
    Output *output;
    TextList arguments; /* valid UTF-8 */
    bool gc_stress;     /* collect at every safepoint, and poison what is freed */
} RunRequest;

typedef enum {
    RUN_EXITED,
    RUN_ERROR,
    RUN_OUT_OF_STEPS,
    RUN_OUT_OF_MEMORY,
    RUN_OUT_OF_OUTPUT,
    RUN_FAULT,     /* the engine met what right code never holds: a freed object, a Udon halt */
    RUN_NOT_BUILT, /* nothing ran; the Compilation's error says why */
} RunEnding;

typedef struct {
    RunEnding ending;
    int status;        /* when exited: 0 to 255 */
    ErrorKind error;   /* for a run-time error */
    Span span;         /* for a run-time error: its file and line; the column may be 0 */
    Text message;      /* for an error or a fault, in the Compilation's arena */
    const char *fault; /* for a fault: a stable code with no addresses or names in it */
    uint64_t steps;
    uint64_t peak_memory;
    bool ran_nothing; /* set by the reference alone: no statement was executed */
} RunResult;
