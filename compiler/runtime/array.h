/* Arrays. A function here that gives false or NULL has stopped the run. */
#pragma once

#include "compiler/runtime/state.h"

enum { ARRAY_LEAST_CAPACITY = 2, ARRAY_MOST_EMBEDDED = 16 };

/* Empty, with room for `capacity` elements. */
static inline Array *array_new(Runtime *runtime, uint32_t capacity) {
    capacity = capacity < ARRAY_LEAST_CAPACITY ? ARRAY_LEAST_CAPACITY : capacity;
    size_t size = capacity * sizeof(Value);
    bool embeds = capacity <= ARRAY_MOST_EMBEDDED;
    Array *array = object_new(runtime, KIND_ARRAY, sizeof(Array) + (embeds ? size : 0));
    array->count = 0;
    array->capacity = capacity;
    array->items = embeds ? array->embedded : block_new(runtime, size);
    return array;
}

/* array_new for a count that the program chose: it holds to both budgets. */
Array *array_new_within_budget(Runtime *runtime, uint32_t capacity);
bool array_grow(Runtime *runtime, Array *array);
bool array_set(Runtime *runtime, Array *array, int64_t index, Value value);

static inline bool array_push(Runtime *runtime, Array *array, Value value) {
    if (UNLIKELY(array->count == array->capacity) && !array_grow(runtime, array)) {
        return false;
    }
    value_store(&array->items[array->count++], value);
    return true;
}

static inline Value array_get(const Array *array, int64_t index) {
    return (uint64_t)index < array->count ? array->items[index] : value_null();
}

static inline Value array_pop(Array *array) {
    return array->count ? array->items[--array->count] : value_null();
}
