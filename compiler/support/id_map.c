#include "compiler/support/id_map.h"

struct IdMapEntry {
    uint64_t key;
    uint32_t value_plus_one; /* so that a zeroed entry is free, and reads as NO_ID */
};

static IdMapEntry *entry_for(const IdMap *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t index = (uint32_t)(((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 32) & mask;
    while (map->entries[index].value_plus_one && map->entries[index].key != key) {
        index = (index + 1) & mask;
    }
    return &map->entries[index];
}

uint32_t id_map_get(const IdMap *map, uint64_t key) {
    return map->capacity ? entry_for(map, key)->value_plus_one - 1 : NO_ID;
}

static void grow(Arena *arena, IdMap *map) {
    IdMap old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 16;
    map->entries = ARENA_ARRAY(arena, IdMapEntry, map->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        if (old.entries[index].value_plus_one) {
            *entry_for(map, old.entries[index].key) = old.entries[index];
        }
    }
}

void id_map_set(Arena *arena, IdMap *map, uint64_t key, uint32_t value) {
    if (map->count * 2 >= map->capacity) {
        grow(arena, map);
    }
    IdMapEntry *entry = entry_for(map, key);
    map->count += !entry->value_plus_one;
    *entry = (IdMapEntry){key, value + 1};
}
