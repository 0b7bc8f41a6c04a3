/* What externs run on: memory, the count of steps, and exceptions. Udon cannot catch an exception,
 * so throwing one is a longjmp out of the whole event; externs therefore own no memory but this. */
#pragma once

#include <setjmp.h>

#include "compiler/support/execution.h"
#include "oracle/udon/net/type.h"

typedef struct {
    NetObject *objects;
    uint64_t bytes;      /* of all objects, live or not */
    uint64_t collect_at; /* the bytes at which a collection is due */
    uint64_t live_peak;
    uint64_t memory_limit;
    int64_t fuel;         /* steps left; below 0 they are spent */
    uint64_t extra_steps; /* those charged by externs */
    Buffer scratch;       /* the UTF-16 of a string being built; see text.h */
    Buffer utf8;
    Output *log;
    Output *warnings;
    /* How the event was stopped. */
    jmp_buf *stop;
    RunEnding ending;
    const char *exception;
    Buffer message;
} NetRuntime;

void net_runtime_destroy(NetRuntime *runtime);

_Noreturn void net_stop(NetRuntime *runtime, RunEnding ending);
/* `exception` is the name of its class, such as "OverflowException". */
PRINTF_LIKE(3, 4)
_Noreturn void net_throw(NetRuntime *runtime, const char *exception, const char *format, ...);

static inline void net_check_fuel(NetRuntime *runtime) {
    if (runtime->fuel < 0) {
        net_stop(runtime, RUN_OUT_OF_STEPS);
    }
}

enum { NET_BYTES_PER_STEP = 16 };

/* Pays for touching `bytes`, so that a budget of steps bounds time. */
static inline void net_charge(NetRuntime *runtime, uint64_t bytes) {
    runtime->extra_steps += bytes / NET_BYTES_PER_STEP;
    runtime->fuel -= (int64_t)(bytes / NET_BYTES_PER_STEP);
    net_check_fuel(runtime);
}

static inline void net_charge_values(NetRuntime *runtime, int64_t count) {
    net_charge(runtime, (uint64_t)count * sizeof(NetValue));
}

/* Stops the event unless one block of this size is within the budget and .NET's 2 GB. */
void net_check_size(NetRuntime *runtime, uint64_t bytes);

/* Allocation never collects, so an extern need not protect what it holds. */
NetObject *net_new_values(NetRuntime *runtime, int64_t count, NetValue fill);
/* The units are not cleared. */
NetObject *net_new_units(NetRuntime *runtime, int64_t count);
/* A shallow copy of an object that holds values. */
NetValue net_clone_object(NetRuntime *runtime, NetValue original);

/* Frees what the roots do not reach, and stops the event if the rest is over the budget. */
void net_collect(NetRuntime *runtime, const NetValue *roots, size_t root_count);
/* Frees every object. */
void net_forget_objects(NetRuntime *runtime);
