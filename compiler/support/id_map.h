/* A hash map from 64-bit keys to ids, in an arena. A zeroed map is empty. It cannot be iterated,
 * so no output can come to depend on hash order. */
#pragma once

#include "compiler/support/vector.h"

typedef struct IdMapEntry IdMapEntry;

typedef struct {
    IdMapEntry *entries;
    uint32_t capacity;
    uint32_t count;
} IdMap;

static inline uint64_t id_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* NO_ID when the key is absent. */
uint32_t id_map_get(const IdMap *map, uint64_t key);
/* `value` must not be NO_ID. */
void id_map_set(Arena *arena, IdMap *map, uint64_t key, uint32_t value);
