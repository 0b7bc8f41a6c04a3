/* Maps: open addressing with linear probing. No result depends on the order of the entries. A
 * function here that gives false or NULL has stopped the run, unless it says otherwise. */
#pragma once

#include "compiler/runtime/strings.h"

/* The key that a String, Int, Float or Bool stands for. */
MapKey map_key(Runtime *runtime, Value scalar);
/* Covers the key with a barrier, but not the value. */
bool map_set(Runtime *runtime, Map *map, MapKey key, Value value);
void map_remove(Map *map, MapKey key);
void map_clear(Runtime *runtime, Map *map);
/* A new Array of the keys in string order, or of their values. */
Array *map_list(Runtime *runtime, const Map *map, bool of_values);

static inline MapKey map_integer_key(int64_t integer) {
    uint64_t mixed = (uint64_t)integer * 0x9E3779B97F4A7C15U;
    return (MapKey){.integer = integer, .hash = (uint32_t)(mixed >> 32), .kind = KIND_INT};
}

/* Only a String that is not the text of an Int ever gets a hash. */
static inline MapKey map_hashed_key(String *string) {
    return (MapKey){.string = string, .hash = string->header.hash, .kind = KIND_STRING};
}

/* From the top of the hash, which is the part that every bit of an Int key reaches. */
static inline uint32_t map_home(const Map *map, uint32_t hash) {
    return (uint32_t)((uint64_t)hash * map->capacity >> 32);
}

/* NULL when the key is missing. */
static inline MapEntry *map_find(const Map *map, MapKey key) {
    if (!map->count) {
        return NULL;
    }
    for (uint32_t index = map_home(map, key.hash);; index = (index + 1) & (map->capacity - 1)) {
        MapEntry *entry = &map->entries[index];
        if (entry->key.kind == key.kind &&
            (entry->key.integer == key.integer ||
             (key.kind == KIND_STRING && entry->key.hash == key.hash &&
              string_equals(entry->key.string, key.string)))) {
            return entry;
        }
        if (entry->key.kind == KIND_NULL) {
            return NULL;
        }
    }
}

static inline Value map_get(const Map *map, MapKey key) {
    const MapEntry *entry = map_find(map, key);
    return entry ? entry->value : value_null();
}
