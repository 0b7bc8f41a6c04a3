#include "compiler/runtime/array.h"

#include <inttypes.h>

Value runtime_new_array(Runtime *runtime, const Value *elements, size_t count) {
    Array *array = array_new(runtime, (uint32_t)count);
    for (size_t index = 0; index < count; index++) {
        value_store(&array->items[index], elements[index]);
    }
    array->count = (uint32_t)count;
    return value_object(KIND_ARRAY, array);
}

Array *array_new_within_budget(Runtime *runtime, uint32_t capacity) {
    return spend(runtime, capacity) && runtime_afford(runtime, capacity * sizeof(Value))
               ? array_new(runtime, capacity)
               : NULL;
}

bool array_grow(Runtime *runtime, Array *array) {
    uint32_t capacity = array->capacity < 4 ? 8 : array->capacity * 2;
    size_t size = array->capacity * sizeof(Value);
    size_t new_size = capacity * sizeof(Value);
    if (!runtime_afford(runtime, new_size)) {
        return false;
    }
    array->items = array->items == array->embedded
                       ? memcpy(heap_take(&runtime->heap, new_size), array->embedded, size)
                       : heap_grow(&runtime->heap, array->items, size, new_size);
    array->capacity = capacity;
    watch_heap(runtime);
    return true;
}

bool array_set(Runtime *runtime, Array *array, int64_t index, Value value) {
    if (index == array->count) {
        return array_push(runtime, array, value);
    }
    if ((uint64_t)index > array->count) {
        return runtime_raise(runtime, ERROR_BOUNDS,
                             "index %" PRId64 " is outside an array of length %" PRIu32, index,
                             array->count);
    }
    value_store(&array->items[index], value);
    return true;
}
