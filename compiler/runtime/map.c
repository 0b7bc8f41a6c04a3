#include "compiler/runtime/map.h"

#include <stdlib.h>

#include "compiler/runtime/array.h"
#include "compiler/runtime/value_text.h"

enum {
    MAP_LEAST_CAPACITY = 4,
    MAP_MOST_DENSE_SMALL = 16,
    MAP_LEAST_DENSE_LARGE = 1 << 15,
    MAP_MOST_SPREAD = 4, /* a plain table grows to a key up to this many times its count */
};

typedef struct {
    union {
        int64_t integer;
        String *string;
    };
    uint32_t hash;
    ValueKind kind;
} MapKey;

Value runtime_new_map(Runtime *runtime) {
    Map *map = object_new(runtime, KIND_MAP, sizeof(Map));
    *map = (Map){.header = map->header};
    return value_object(KIND_MAP, map);
}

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

static inline bool is_index_below(MapKey key, uint64_t bound) {
    return key.kind == KIND_INT && (uint64_t)key.integer < bound;
}

static inline MapKey entry_key(const MapEntry *entry) {
    /* A plain table does not keep hashes. */
    return entry->key_kind == KIND_INT ? map_integer_key(entry->key.integer)
                                       : (MapKey){.integer = entry->key.integer,
                                                  .hash = entry->hash,
                                                  .kind = entry->key_kind};
}

static inline bool is_same_key(const MapEntry *held, MapKey key) {
    return held->key.integer == key.integer && held->key_kind == key.kind;
}

/* NULL when the key is missing. A key is often read and then written, so the last hit is tried
 * first. */
FAST_PATH MapEntry *map_find(Map *map, MapKey key) {
    if (!map->is_hashed) {
        bool is_held =
            is_index_below(key, map->capacity) && map->entries[key.integer].key_kind != KIND_NULL;
        return is_held ? &map->entries[key.integer] : NULL;
    }
    if (is_same_key(&map->entries[map->header.last_found], key)) {
        return &map->entries[map->header.last_found];
    }
    for (uint32_t index = map_home(map, key.hash);; index = (index + 1) & (map->capacity - 1)) {
        const MapEntry *held = &map->entries[index];
        if (is_same_key(held, key) ||
            (key.kind == KIND_STRING && held->hash == key.hash && held->key_kind == KIND_STRING &&
             string_equals(held->key.string, key.string))) {
            map->header.last_found = index;
            return &map->entries[index];
        }
        if (held->key_kind == KIND_NULL) {
            return NULL;
        }
    }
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

__attribute__((noinline)) static MapKey key_from_text(Runtime *runtime, Value scalar) {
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

static inline MapKey map_key(Runtime *runtime, Value scalar) {
    if (scalar.kind == KIND_INT) {
        return map_integer_key(scalar.integer);
    }
    if (scalar.kind == KIND_STRING) {
        runtime->steps += as_string(scalar)->size;
        if (scalar.object->hash) {
            return map_hashed_key(as_string(scalar));
        }
    }
    return key_from_text(runtime, scalar);
}

const MapEntry *map_lookup(Runtime *runtime, Map *map, Value key) {
    return map_find(map, map_key(runtime, key));
}

static MapEntry *free_entry(const Map *map, MapKey key) {
    uint32_t index = map->is_hashed ? map_home(map, key.hash) : (uint32_t)key.integer;
    while (map->entries[index].key_kind != KIND_NULL) {
        index = (index + 1) & (map->capacity - 1);
    }
    return &map->entries[index];
}

static bool rebuild(Runtime *runtime, Map *map, uint32_t capacity, bool is_hashed) {
    Map old = *map;
    size_t size = capacity * sizeof(MapEntry);
    size_t old_size = old.capacity * sizeof(MapEntry);
    if (!runtime_afford(runtime, size)) {
        return false;
    }
    if (!is_hashed && !old.is_hashed) {
        /* In a plain table each entry keeps its place. */
        map->entries = heap_grow(&runtime->heap, old.entries, old_size, size);
        memset(map->entries + old.capacity, 0, size - old_size);
        map->capacity = capacity;
        watch_heap(runtime);
        return true;
    }
    map->entries = memset(block_new(runtime, size), 0, size);
    map->capacity = capacity;
    map->is_hashed = is_hashed;
    for (uint32_t index = 0; index < old.capacity; index++) {
        if (old.entries[index].key_kind != KIND_NULL) {
            MapKey key = entry_key(&old.entries[index]);
            old.entries[index].hash = key.hash;
            *free_entry(map, key) = old.entries[index];
        }
    }
    heap_release(&runtime->heap, old.entries, old_size);
    return true;
}

static bool all_keys_are_below(const Map *map, uint32_t bound) {
    for (uint32_t index = 0; index < map->capacity; index++) {
        MapKey key = entry_key(&map->entries[index]);
        if (key.kind != KIND_NULL && !is_index_below(key, bound)) {
            return false;
        }
    }
    return true;
}

/* Each collision is a mispredicted branch, so a table is kept sparse, unless it is so small that
 * making it is the cost, or so large that the cache is. */
static uint32_t most_entries(uint32_t capacity) {
    bool is_sparse = capacity > MAP_MOST_DENSE_SMALL && capacity < MAP_LEAST_DENSE_LARGE;
    return capacity / 4 * (is_sparse ? 1 : 3);
}

/* A hashed Map turns plain again only when it doubles, so changes of form are amortised too. */
static bool make_room(Runtime *runtime, Map *map, MapKey key) {
    bool is_crowded = map->count >= most_entries(map->capacity);
    if (map->is_hashed ? !is_crowded : is_index_below(key, map->capacity)) {
        return true;
    }
    uint32_t capacity = map->capacity ? map->capacity << is_crowded : MAP_LEAST_CAPACITY;
    if (!map->is_hashed && is_index_below(key, (map->count + 1) * MAP_MOST_SPREAD)) {
        while (capacity <= key.integer) {
            capacity *= 2;
        }
    }
    return rebuild(runtime, map, capacity,
                   !is_index_below(key, capacity) ||
                       (map->is_hashed && !all_keys_are_below(map, capacity)));
}

bool map_set(Runtime *runtime, Map *map, Value key, Value value) {
    MapKey hashed = map_key(runtime, key);
    MapEntry *entry = map_find(map, hashed);
    if (!entry) {
        if (!make_room(runtime, map, hashed)) {
            return false;
        }
        if (hashed.kind == KIND_STRING) {
            write_barrier(runtime, &map->header, &hashed.string->header);
        }
        entry = free_entry(map, hashed);
        *entry = (MapEntry){
            .key.integer = hashed.integer, .hash = hashed.hash, .key_kind = (uint8_t)hashed.kind};
        map->count++;
    }
    entry->value_bits = value.integer;
    entry->value_kind = (uint8_t)value.kind;
    return true;
}

/* Later entries of the run move back into the gap, so there are no tombstones. */
void map_remove(Runtime *runtime, Map *map, Value key) {
    MapEntry *found = map_find(map, map_key(runtime, key));
    if (!found) {
        return;
    }
    uint32_t mask = map->capacity - 1;
    uint32_t gap = (uint32_t)(found - map->entries);
    for (uint32_t index = (gap + 1) & mask;
         map->is_hashed && map->entries[index].key_kind != KIND_NULL; index = (index + 1) & mask) {
        uint32_t home = map_home(map, map->entries[index].hash);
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
    map->header.last_found = 0;
}

static int compare_strings(const void *left, const void *right) {
    return text_compare(runtime_string_text(*(const Value *)left),
                        runtime_string_text(*(const Value *)right));
}

Array *map_list(Runtime *runtime, Map *map, bool of_values) {
    Array *list = array_new_within_budget(runtime, map->count);
    if (!list) {
        return NULL;
    }
    uint64_t touched = map->capacity;
    for (uint32_t index = 0; index < map->capacity; index++) {
        const MapEntry *entry = &map->entries[index];
        if (entry->key_kind != KIND_NULL) {
            String *text = entry->key_kind == KIND_INT
                               ? string_of_scalar(runtime, value_int(entry->key.integer))
                               : entry->key.string;
            list->items[list->count++] = value_string(text);
            touched += text->size;
        }
    }
    if (!spend(runtime, touched)) {
        return NULL;
    }
    qsort(list->items, list->count, sizeof(Value), compare_strings);
    for (uint32_t index = 0; of_values && index < list->count; index++) {
        list->items[index] = map_get(runtime, map, list->items[index]);
    }
    return list;
}
