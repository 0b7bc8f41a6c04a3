/* A value of any kind. A zeroed Value is null. */
#pragma once

#include <stdbool.h>

#include "compiler/runtime/kind.h"

typedef struct Object Object;

typedef struct {
    union {
        int64_t integer; /* a Bool is 0 or 1 */
        double real;
        Object *object;
    };
    ValueKind kind;
} Value;

static inline Value value_null(void) {
    return (Value){.kind = KIND_NULL};
}

static inline Value value_bool(bool truth) {
    return (Value){.integer = truth, .kind = KIND_BOOL};
}

static inline Value value_int(int64_t integer) {
    return (Value){.integer = integer, .kind = KIND_INT};
}

static inline Value value_float(double real) {
    return (Value){.real = real, .kind = KIND_FLOAT};
}

/* The exit status that a program's result stands for. */
static inline int value_exit_status(Value result) {
    return result.kind == KIND_INT || result.kind == KIND_BOOL ? (int)(result.integer & 255) : 0;
}
