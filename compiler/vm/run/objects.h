/* The fast paths of fields, Arrays, Maps and Strings. None looks anything up by name. */
#pragma once

#include "compiler/runtime/array.h"
#include "compiler/runtime/instance.h"
#include "compiler/runtime/map.h"
#include "compiler/runtime/value_text.h"
#include "compiler/vm/run/machine.h"

FAST_PATH Go do_BARRIER(Cursor *cursor) {
    barrier_on_values(cursor->runtime, *operand_b(cursor), *operand_c(cursor));
    return GO_NEXT;
}

/* What a store stores, after the barrier if MIR asked for one. The holder is on the heap. */
FAST_PATH Value stored_value(const Cursor *cursor) {
    const Value *value = operand_a(cursor);
    if (kind_is_on_heap(value->kind) && cursor->pc->d) {
        write_barrier(cursor->runtime, operand_b(cursor)->object, value->object);
    }
    return *value;
}

FAST_PATH Go do_NEW_BOX(Cursor *cursor) {
    Instance *instance = instance_new(cursor->runtime, cursor->pc->box);
    return set_result(cursor, value_object(KIND_INSTANCE, instance));
}

FAST_PATH Go do_NEW_ARRAY(Cursor *cursor) {
    const Origin *origin = cursor->pc->origin;
    uint32_t count = origin->mir.operand_count;
    Array *array = array_new(cursor->runtime, count);
    array->count = count;
    for (uint32_t index = 0; index < count; index++) {
        value_store(&array->items[index],
                    *origin_operand(cursor->machine, cursor->frame, origin, index));
    }
    return set_result(cursor, value_object(KIND_ARRAY, array));
}

FAST_PATH Value *field_slot(const Cursor *cursor) {
    Instance *instance = as_instance(*operand_b(cursor));
    if (UNLIKELY(instance->shape != cursor->pc->shape)) {
        machine_cache_field(cursor->machine, cursor->pc, instance);
    }
    return (Value *)((char *)instance->slots + cursor->pc->c);
}

FAST_PATH Go do_GET_FIELD(Cursor *cursor) {
    return LIKELY(operand_b(cursor)->kind == KIND_INSTANCE)
               ? set_result(cursor, *field_slot(cursor))
               : GO_SLOW;
}

FAST_PATH Go do_SET_FIELD(Cursor *cursor) {
    if (UNLIKELY(operand_b(cursor)->kind != KIND_INSTANCE)) {
        return GO_SLOW;
    }
    Value *slot = field_slot(cursor);
    return store_result(slot, stored_value(cursor));
}

FAST_PATH bool is_map_access(const Value *holder, const Value *key) {
    return holder->kind == KIND_MAP && kinds_hold(KINDS_SCALAR, key->kind);
}

/* A macro, because GCC loses such hints when it inlines a function that gives their result. */
#define IS_INDEXED(cursor, holder_kind)                                                            \
    (LIKELY(operand_b(cursor)->kind == (holder_kind)) &&                                           \
     LIKELY(operand_c(cursor)->kind == KIND_INT))

FAST_PATH Go get_element(const Cursor *cursor, int64_t index) {
    const Array *array = as_array(*operand_b(cursor));
    return LIKELY((uint64_t)index < array->count) ? set_result(cursor, array->items[index])
                                                  : set_result(cursor, value_null());
}

SIDE_PATH Go get_from_map(Runtime *runtime, const Value *holder, const Value *key, Value *result) {
    if (!is_map_access(holder, key)) {
        return GO_SLOW;
    }
    /* An empty entry is zeroed, and so holds null. */
    const MapEntry *place = map_plain_place(as_map(*holder), key);
    return store_result(result, place ? entry_value(place)
                                      : map_get(runtime, as_map(*holder), value_load(key)));
}

FAST_PATH Go do_GET(Cursor *cursor) {
    if (IS_INDEXED(cursor, KIND_ARRAY)) {
        return get_element(cursor, operand_c(cursor)->integer);
    }
    return after_side_path(
        get_from_map(cursor->runtime, operand_b(cursor), operand_c(cursor), operand_a(cursor)));
}

FAST_PATH Go do_GET_K(Cursor *cursor) {
    return LIKELY(operand_b(cursor)->kind == KIND_ARRAY) ? get_element(cursor, cursor->pc->integer)
                                                         : GO_SLOW;
}

SIDE_PATH Go set_or_add(Runtime *runtime, const Value *holder, const Value *key, const Value *value,
                        bool has_barrier) {
    if (has_barrier) {
        barrier_on_values(runtime, *holder, *value);
    }
    if (is_map_access(holder, key)) {
        MapEntry *place = map_plain_place(as_map(*holder), key);
        if (place) {
            map_fill_plain(as_map(*holder), place, value_load(value));
            return GO_NEXT;
        }
        return next_unless_stopped(
            map_set(runtime, as_map(*holder), value_load(key), value_load(value)));
    }
    bool appends = holder->kind == KIND_ARRAY && key->kind == KIND_INT &&
                   key->integer == as_array(*holder)->count;
    return appends ? next_unless_stopped(array_push(runtime, as_array(*holder), value_load(value)))
                   : GO_SLOW;
}

FAST_PATH Go do_SET(Cursor *cursor) {
    const Value *holder = operand_b(cursor);
    const Value *index = operand_c(cursor);
    if (IS_INDEXED(cursor, KIND_ARRAY) &&
        LIKELY((uint64_t)index->integer < as_array(*holder)->count)) {
        Value *element = &as_array(*holder)->items[index->integer];
        return store_result(element, stored_value(cursor));
    }
    return after_side_path(
        set_or_add(cursor->runtime, holder, index, operand_a(cursor), cursor->pc->d));
}

FAST_PATH Go do_HAS(Cursor *cursor) {
    if (UNLIKELY(!is_map_access(operand_b(cursor), operand_c(cursor)))) {
        return GO_SLOW;
    }
    Map *map = as_map(*operand_b(cursor));
    const MapEntry *place = map_plain_place(map, operand_c(cursor));
    return set_result(cursor,
                      value_bool(place ? place->key_kind != KIND_NULL
                                       : map_lookup(cursor->runtime, map,
                                                    value_load(operand_c(cursor))) != NULL));
}

FAST_PATH Go do_PUSH(Cursor *cursor) {
    if (UNLIKELY(operand_b(cursor)->kind != KIND_ARRAY)) {
        return GO_SLOW;
    }
    return next_unless_stopped(
        array_push(cursor->runtime, as_array(*operand_b(cursor)), stored_value(cursor)));
}

FAST_PATH Go do_POP(Cursor *cursor) {
    return LIKELY(operand_b(cursor)->kind == KIND_ARRAY)
               ? set_result(cursor, array_pop(as_array(*operand_b(cursor))))
               : GO_SLOW;
}

FAST_PATH Go do_LENGTH(Cursor *cursor) {
    Value receiver = *operand_b(cursor);
    if (receiver.kind == KIND_ARRAY) {
        return set_result(cursor, value_int(as_array(receiver)->count));
    }
    if (receiver.kind == KIND_STRING) {
        return set_result(cursor, value_int(as_string(receiver)->length));
    }
    return receiver.kind == KIND_MAP ? set_result(cursor, value_int(as_map(receiver)->count))
                                     : GO_SLOW;
}

FAST_PATH Go slice_string(const Cursor *cursor, uint64_t end) {
    String *string = as_string(*operand_b(cursor));
    uint64_t start = (uint64_t)operand_c(cursor)->integer;
    if (LIKELY(end == start + 1) && LIKELY(start < string->length) &&
        LIKELY(string_is_ascii(string))) {
        return set_result(
            cursor, value_string(&cursor->runtime->characters[(uint8_t)string->bytes[start]]));
    }
    String *slice = string_slice(cursor->runtime, string, (int64_t)start, (int64_t)end);
    return slice ? set_result(cursor, value_string(slice)) : GO_STOP;
}

FAST_PATH Go do_CHAR_AT(Cursor *cursor) {
    return IS_INDEXED(cursor, KIND_STRING)
               ? slice_string(cursor, (uint64_t)operand_c(cursor)->integer + 1)
               : GO_SLOW;
}

FAST_PATH Go do_SUBSTRING(Cursor *cursor) {
    const Value *end = operand_d(cursor);
    return IS_INDEXED(cursor, KIND_STRING) && LIKELY(end->kind == KIND_INT)
               ? slice_string(cursor, (uint64_t)end->integer)
               : GO_SLOW;
}

FAST_PATH Go do_INDEX_OF(Cursor *cursor) {
    if (UNLIKELY(operand_b(cursor)->kind != KIND_STRING ||
                 operand_c(cursor)->kind != KIND_STRING)) {
        return GO_SLOW;
    }
    Text part = string_text(as_string(*operand_c(cursor)));
    return set_result(
        cursor, value_int(string_find(cursor->runtime, as_string(*operand_b(cursor)), part, 0)));
}
