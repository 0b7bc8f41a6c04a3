/* Maps: open addressing with linear probing, or a plain table while the keys are small Ints that
 * lie close together. No result depends on the order of the entries.
 *
 * A `key` is a String, Int, Float or Bool, and stands for its text. Its bytes are added to the
 * steps, so the caller's next charge may fail. */
#pragma once

#include "compiler/runtime/strings.h"

/* NULL when the key is missing. */
const MapEntry *map_lookup(Runtime *runtime, Map *map, Value key);
/* Covers the key with a barrier, but not the value. False when it has stopped the run. */
bool map_set(Runtime *runtime, Map *map, Value key, Value value);
void map_remove(Runtime *runtime, Map *map, Value key);
void map_clear(Runtime *runtime, Map *map);
/* A new Array of the keys in string order, or of their values. NULL when it has stopped the run. */
Array *map_list(Runtime *runtime, Map *map, bool of_values);

/* The place of an Int key in a plain table, whether it is filled or not. Otherwise NULL. */
static inline MapEntry *map_plain_place(const Map *map, const Value *key) {
    return !map->is_hashed && key->kind == KIND_INT && (uint64_t)key->integer < map->capacity
               ? &map->entries[key->integer]
               : NULL;
}

static inline void map_fill_plain(Map *map, MapEntry *place, Value value) {
    map->count += place->key_kind == KIND_NULL;
    place->key.integer = place - map->entries;
    place->key_kind = KIND_INT;
    place->value_bits = value.integer;
    place->value_kind = (uint8_t)value.kind;
}

static inline Value map_get(Runtime *runtime, Map *map, Value key) {
    const MapEntry *found = map_lookup(runtime, map, key);
    return found ? entry_value(found) : value_null();
}
