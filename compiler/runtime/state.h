/* The state of a run, and what must be inline in the VM: allocation, the barrier, the step count.
 */
#pragma once

#include "compiler/runtime/builtins.h"
#include "compiler/runtime/heap.h"

enum { ASCII_COUNT = 128, BUILTIN_CACHE_SIZE = 256 };

/* No block is larger, whatever the budget, so sizes and counts fit 32 bits. */
#define LARGEST_BLOCK ((uint64_t)INT32_MAX)

typedef struct {
    Object **items;
    size_t count;
    size_t capacity;
} ObjectList;

typedef struct {
    bool generational;
    bool stress;
    uint8_t marked;      /* the Age of an old object that the last marking reached */
    uint64_t collect_at; /* these two are compared with the heap's bytes */
    uint64_t full_at;
    uint64_t stress_credit; /* bytes of full collection that the safepoints so far have earned */
    ObjectList young;
    ObjectList old;
    ObjectList remembered;
    ObjectList unscanned;
    ObjectList quarantine;
} Collector;

/* An Array whose text is being made, and the element that comes next. */
typedef struct {
    Array *array; /* NULL for a Future */
    uint32_t next;
} OpenValue;

struct Runtime {
    uint64_t steps;
    /* A safepoint has work when `steps` is past this: the budget, or 0 to ask for a collection. */
    uint64_t alarm;
    Heap heap;
    Collector collector;
    Budget budget;
    RunResult result;
    Compilation *compilation;
    Output *output;
    IdMap literal_indexes; /* by symbol id */
    VECTOR(String *) literals;
    VECTOR(OpenValue) open_values;
    Buffer scratch; /* the text that one operation is building */
    uint32_t own_texts;

    /* These outlast a run. Every String of under two bytes is one of the first two. */
    String empty;
    String characters[ASCII_COUNT];
    Shape freed_shape;
    BoxClass freed_box;
    const Builtin *builtin_cache[BUILTIN_CACHE_SIZE];
};

void collector_begin(Runtime *runtime, bool generational, bool stress);
void collector_destroy(Collector *collector);
void collector_remember(Runtime *runtime, Object *object);
void object_list_grow(ObjectList *list);

/* Stops the run, before the block is taken, if the memory budget cannot hold `size` more bytes. */
bool runtime_afford(Runtime *runtime, uint64_t size);
/* Stops the run with RUN_FAULT. */
bool runtime_meet_freed(Runtime *runtime);

/* runtime_charge, inline. */
static inline bool spend(Runtime *runtime, uint64_t steps) {
    runtime->steps += steps;
    return LIKELY(runtime->steps <= runtime->budget.steps) ||
           runtime_stop(runtime, RUN_OUT_OF_STEPS);
}

static inline void object_list_push(ObjectList *list, Object *object) {
    if (UNLIKELY(list->count == list->capacity)) {
        object_list_grow(list);
    }
    list->items[list->count++] = object;
}

/* Call after the heap has grown. */
static inline void watch_heap(Runtime *runtime) {
    if (UNLIKELY(runtime->heap.bytes >= runtime->collector.collect_at)) {
        runtime->alarm = 0;
    }
}

/* A block for an object to own. Not cleared. */
static inline void *block_new(Runtime *runtime, size_t size) {
    void *block = heap_take(&runtime->heap, size);
    watch_heap(runtime);
    return block;
}

/* Only the header is set. */
static inline void *object_new(Runtime *runtime, uint8_t kind, size_t size) {
    Object *object = block_new(runtime, size);
    *object = (Object){.kind = kind, .age = AGE_YOUNG, .size = (uint16_t)size};
    object_list_push(&runtime->collector.young, object);
    return object;
}

/* Goes with a store of `stored` in `holder`. It remembers the stored object and not its holder, so
 * a large old Array is never scanned again for the sake of one element. */
static inline void write_barrier(Runtime *runtime, const Object *holder, Object *stored) {
    if (holder->age >= AGE_OLD_EVEN && stored->age == AGE_YOUNG) {
        collector_remember(runtime, stored);
    }
}
