#include "compiler/runtime/map.h"

#include <stdlib.h>

#include "compiler/runtime/array.h"
#include "compiler/runtime/value_text.h"

enum { MAP_LEAST_CAPACITY = 4 };

Value runtime_new_map(Runtime *runtime) {
    Map *map = object_new(runtime, KIND_MAP, sizeof(Map));
    *map = (Map){.header = map->header};
    return value_object(KIND_MAP, map);
}

/* "007" and "-0" read as numbers, but no Int has them as its text. */
static bool is_text_of_integer(Text text, int64_t *integer) {
    return text.length && text.bytes[0] <= '9' && parse_integer(text, integer) &&
           (text.length == 1 || text.bytes[text.bytes[0] == '-'] != '0');
}

static String *string_of_scalar(Runtime *runtime, Value scalar) {
    if (scalar.kind == KIND_STRING) {
        return as_string(scalar);
    }
    return as_string(runtime_new_string(runtime, scalar_text(runtime, scalar)));
}

MapKey map_key(Runtime *runtime, Value scalar) {
    if (scalar.kind == KIND_INT) {
        return map_integer_key(scalar.integer);
    }
    String *string = string_of_scalar(runtime, scalar);
    if (!string->header.hash) {
        int64_t integer;
        if (is_text_of_integer(string_text(string), &integer)) {
            return map_integer_key(integer);
        }
        string->header.hash = (uint32_t)text_hash(string_text(string)) | 1;
    }
    return map_hashed_key(string);
}

static MapEntry *free_entry(const Map *map, uint32_t hash) {
    uint32_t index = map_home(map, hash);
    while (map->entries[index].key.kind != KIND_NULL) {
        index = (index + 1) & (map->capacity - 1);
    }
    return &map->entries[index];
}

static bool grow(Runtime *runtime, Map *map) {
    Map old = *map;
    uint32_t capacity = old.capacity ? old.capacity * 2 : MAP_LEAST_CAPACITY;
    size_t size = capacity * sizeof(MapEntry);
    if (!runtime_afford(runtime, size)) {
        return false;
    }
    map->entries = memset(block_new(runtime, size), 0, size);
    map->capacity = capacity;
    for (uint32_t index = 0; index < old.capacity; index++) {
        if (old.entries[index].key.kind != KIND_NULL) {
            *free_entry(map, old.entries[index].key.hash) = old.entries[index];
        }
    }
    heap_release(&runtime->heap, old.entries, old.capacity * sizeof(MapEntry));
    return true;
}

bool map_set(Runtime *runtime, Map *map, MapKey key, Value value) {
    MapEntry *entry = map_find(map, key);
    if (!entry) {
        if (map->count >= map->capacity / 4 * 3 && !grow(runtime, map)) {
            return false;
        }
        if (key.kind == KIND_STRING) {
            write_barrier(runtime, &map->header, &key.string->header);
        }
        entry = free_entry(map, key.hash);
        entry->key = key;
        map->count++;
    }
    value_store(&entry->value, value);
    return true;
}

/* Later entries of the run move back into the gap, so there are no tombstones. */
void map_remove(Map *map, MapKey key) {
    MapEntry *found = map_find(map, key);
    if (!found) {
        return;
    }
    uint32_t mask = map->capacity - 1;
    uint32_t gap = (uint32_t)(found - map->entries);
    for (uint32_t index = (gap + 1) & mask; map->entries[index].key.kind != KIND_NULL;
         index = (index + 1) & mask) {
        uint32_t home = map_home(map, map->entries[index].key.hash);
        if (((index - home) & mask) >= ((index - gap) & mask)) {
            map->entries[gap] = map->entries[index];
            gap = index;
        }
    }
    map->entries[gap] = (MapEntry){0};
    map->count--;
}

void map_clear(Runtime *runtime, Map *map) {
    heap_release(&runtime->heap, map->entries, map->capacity * sizeof(MapEntry));
    *map = (Map){.header = map->header};
}

static int compare_strings(const void *left, const void *right) {
    return text_compare(runtime_string_text(*(const Value *)left),
                        runtime_string_text(*(const Value *)right));
}

Array *map_list(Runtime *runtime, const Map *map, bool of_values) {
    Array *list = array_new_within_budget(runtime, map->count);
    if (!list) {
        return NULL;
    }
    uint64_t touched = map->capacity;
    for (uint32_t index = 0; index < map->capacity; index++) {
        MapKey key = map->entries[index].key;
        if (key.kind != KIND_NULL) {
            String *text = key.kind == KIND_INT ? string_of_scalar(runtime, value_int(key.integer))
                                                : key.string;
            list->items[list->count++] = value_string(text);
            touched += text->size;
        }
    }
    if (!spend(runtime, touched)) {
        return NULL;
    }
    qsort(list->items, list->count, sizeof(Value), compare_strings);
    for (uint32_t index = 0; of_values && index < list->count; index++) {
        list->items[index] = map_get(map, map_key(runtime, list->items[index]));
    }
    return list;
}
