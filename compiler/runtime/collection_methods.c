/* The methods of Array and Map. */
#include "compiler/runtime/array.h"
#include "compiler/runtime/map.h"
#include "compiler/runtime/methods.h"
#include "compiler/runtime/operators.h"
#include "compiler/runtime/value_text.h"

static bool join(Runtime *runtime, const Array *array, Value separator, Value *result) {
    if (!runtime_text(runtime, separator, &separator)) {
        return false;
    }
    runtime->scratch.length = 0;
    for (uint32_t index = 0; index < array->count; index++) {
        if ((index && !scratch_append(runtime, runtime_string_text(separator))) ||
            !scratch_append_value(runtime, array->items[index])) {
            return false;
        }
    }
    return scratch_finish(runtime, result);
}

/* Gives up when the steps are spent, which the charge for the call then reports. */
static int64_t index_of(Runtime *runtime, const Array *array, Value wanted) {
    for (uint32_t index = 0; index < array->count && spend(runtime, 1); index++) {
        if (values_equal(runtime, array->items[index], wanted)) {
            return index;
        }
    }
    return -1;
}

static bool slice(Runtime *runtime, const Array *array, int64_t start, int64_t end, Value *result) {
    uint32_t first = clamp_position(start, array->count);
    uint32_t last = clamp_position(end, array->count);
    uint32_t count = first < last ? last - first : 0;
    Array *part = array_new_within_budget(runtime, count);
    for (; part && part->count < count; part->count++) {
        part->items[part->count] = array->items[first + part->count];
    }
    return give_object(KIND_ARRAY, part, result);
}

static bool reverse(Runtime *runtime, Array *array) {
    for (uint32_t low = 0, high = array->count; low + 1 < high; low++, high--) {
        Value kept = array->items[low];
        array->items[low] = array->items[high - 1];
        array->items[high - 1] = kept;
    }
    return spend(runtime, array->count);
}

bool call_array_method(Runtime *runtime, const MethodCall *call, Value *result) {
    Array *array = as_array(call->receiver);
    const Value *arguments = call->arguments;
    switch (call->method) {
    case BUILTIN_ARRAY_LENGTH:
        return give(value_int(array->count), result);
    case BUILTIN_ARRAY_GET:
        return give(array_get(array, arguments[0].integer), result);
    case BUILTIN_ARRAY_SET:
        return array_set(runtime, array, arguments[0].integer, arguments[1]);
    case BUILTIN_ARRAY_PUSH:
        return array_push(runtime, array, arguments[0]);
    case BUILTIN_ARRAY_POP:
        return give(array_pop(array), result);
    case BUILTIN_ARRAY_JOIN:
        return join(runtime, array, arguments[0], result);
    case BUILTIN_ARRAY_INDEX_OF:
        return give(value_int(index_of(runtime, array, arguments[0])), result);
    case BUILTIN_ARRAY_CONTAINS:
        return give(value_bool(index_of(runtime, array, arguments[0]) >= 0), result);
    case BUILTIN_ARRAY_SLICE:
        return slice(runtime, array, arguments[0].integer, arguments[1].integer, result);
    case BUILTIN_ARRAY_REVERSE:
        return reverse(runtime, array);
    default:
        array->count = 0;
        return true;
    }
}

bool call_map_method(Runtime *runtime, const MethodCall *call, Value *result) {
    Map *map = as_map(call->receiver);
    switch (call->method) {
    case BUILTIN_MAP_SIZE:
        return give(value_int(map->count), result);
    case BUILTIN_MAP_GET:
        return give(map_get(runtime, map, call->arguments[0]), result);
    case BUILTIN_MAP_HAS:
        return give(value_bool(map_lookup(runtime, map, call->arguments[0]) != NULL), result);
    case BUILTIN_MAP_SET:
        return map_set(runtime, map, call->arguments[0], call->arguments[1]);
    case BUILTIN_MAP_DELETE:
        map_remove(runtime, map, call->arguments[0]);
        return true;
    case BUILTIN_MAP_CLEAR:
        map_clear(runtime, map);
        return true;
    default:
        return give_object(KIND_ARRAY, map_list(runtime, map, call->method == BUILTIN_MAP_VALUES),
                           result);
    }
}
