/* Fields, indexing and Futures, on values of any kind. */
#include "compiler/runtime/array.h"
#include "compiler/runtime/instance.h"
#include "compiler/runtime/map.h"

/* A slot starts zeroed, so its unused bits can tell a stored null from a field never stored. */
static const Value stored_null = {.integer = 1, .kind = KIND_NULL};

static bool check_has_fields(Runtime *runtime, Value object, const Symbol *name) {
    if (object.kind != KIND_INSTANCE) {
        return runtime_raise(runtime, ERROR_TYPE, "%s has no field '%s'", kind_name(object.kind),
                             name->text.bytes);
    }
    return object.object->age != AGE_FREED || runtime_meet_freed(runtime);
}

bool runtime_get_field(Runtime *runtime, Value object, const Symbol *name, Value *result) {
    if (object.kind == KIND_MAP) {
        return runtime_get_index(runtime, object, runtime_literal(runtime, name), result);
    }
    if (!check_has_fields(runtime, object, name)) {
        return false;
    }
    uint32_t slot = instance_slot(runtime, as_instance(object), name, false);
    const Value *slots = as_instance(object)->slots;
    *result = slot == NO_ID || slots[slot].kind == KIND_NULL ? value_null() : slots[slot];
    return true;
}

bool runtime_has_field(Runtime *runtime, Value instance, const Symbol *name) {
    uint32_t slot = instance_slot(runtime, as_instance(instance), name, false);
    const Value *slots = as_instance(instance)->slots;
    return slot != NO_ID && (slots[slot].kind != KIND_NULL || slots[slot].integer);
}

bool runtime_set_field(Runtime *runtime, Value object, const Symbol *name, Value value) {
    if (object.kind == KIND_MAP) {
        return runtime_set_index(runtime, object, runtime_literal(runtime, name), value);
    }
    if (!check_has_fields(runtime, object, name)) {
        return false;
    }
    uint32_t slot = instance_slot(runtime, as_instance(object), name, true);
    as_instance(object)->slots[slot] = value.kind == KIND_NULL ? stored_null : value;
    return true;
}

static bool check_index(Runtime *runtime, Value object, Value index) {
    KindSet allowed = object.kind == KIND_ARRAY ? KINDS_INT
                      : object.kind == KIND_MAP ? KINDS_SCALAR
                                                : 0;
    if (!kinds_hold(allowed, index.kind)) {
        return runtime_raise(runtime, ERROR_TYPE, "%s cannot be indexed by %s",
                             kind_name(object.kind), kind_name(index.kind));
    }
    return object.object->age != AGE_FREED || runtime_meet_freed(runtime);
}

bool runtime_get_index(Runtime *runtime, Value object, Value index, Value *result) {
    if (!check_index(runtime, object, index)) {
        return false;
    }
    *result = object.kind == KIND_ARRAY ? array_get(as_array(object), index.integer)
                                        : map_get(runtime, as_map(object), index);
    return true;
}

bool runtime_set_index(Runtime *runtime, Value object, Value index, Value value) {
    if (!check_index(runtime, object, index)) {
        return false;
    }
    return object.kind == KIND_ARRAY ? array_set(runtime, as_array(object), index.integer, value)
                                     : map_set(runtime, as_map(object), index, value);
}

Value runtime_new_future(Runtime *runtime, Value ready) {
    Future *future = object_new(runtime, KIND_FUTURE, sizeof(Future));
    future->ready = ready;
    return value_object(KIND_FUTURE, future);
}

bool runtime_await(Runtime *runtime, Value future, Value *result) {
    if (future.kind != KIND_FUTURE) {
        return runtime_raise(runtime, ERROR_TYPE, "%s cannot be awaited", kind_name(future.kind));
    }
    *result = as_future(future)->ready;
    return true;
}
