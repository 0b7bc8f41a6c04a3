/* A generational mark-and-sweep collector that moves nothing.
 *
 * A minor collection marks the young objects that the roots and the write barrier's remembered set
 * reach, makes them old, and frees the other young ones. A full collection runs when the heap has
 * doubled. Marking uses a list, never the C stack.
 *
 * Under stress a freed object is emptied and kept in quarantine. It is reused only after a later
 * full marking, which ends the run with a fault if anything still points to it. */
#include <stdlib.h>

#include "compiler/runtime/state.h"
#include "compiler/support/memory.h"

enum {
    NURSERY_BYTES = 512 * 1024,
    FIRST_FULL_BYTES = 2 * 1024 * 1024,
    STRESS_CREDIT_BYTES = 64, /* earned by each safepoint, so stress costs a constant factor */
    QUARANTINE_OBJECTS = 4096,
    LIST_KEPT_CAPACITY = 64 * 1024,
};

typedef struct {
    ObjectList *unscanned;
    uint8_t marked;
    uint8_t unmarked; /* the old Age that still needs marking, or AGE_YOUNG in a minor collection */
    bool met_freed;
} Marker;

void object_list_grow(ObjectList *list) {
    list->capacity = list->capacity ? list->capacity * 2 : 1024;
    list->items = memory_resize(list->items, list->capacity * sizeof *list->items);
}

static void clear_lists(Collector *collector, size_t kept_capacity) {
    ObjectList *lists[] = {&collector->young, &collector->old, &collector->remembered,
                           &collector->unscanned, &collector->quarantine};
    for (size_t index = 0; index < COUNT_OF(lists); index++) {
        lists[index]->count = 0;
        if (lists[index]->capacity > kept_capacity) {
            free(lists[index]->items);
            *lists[index] = (ObjectList){0};
        }
    }
}

static uint64_t smaller(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

/* The budget brings it forward, but not so far that a nearly full heap is marked over and over. */
static void schedule_full_collection(Runtime *runtime) {
    uint64_t live = runtime->heap.bytes;
    runtime->collector.full_at =
        smaller(live * 2 + FIRST_FULL_BYTES, runtime->budget.memory + live / 8);
}

static void schedule_collection(Runtime *runtime) {
    Collector *collector = &runtime->collector;
    uint64_t nursery = smaller(NURSERY_BYTES, runtime->budget.memory / 2);
    uint64_t next = collector->generational ? runtime->heap.bytes + nursery : collector->full_at;
    collector->collect_at = collector->stress ? 0 : next;
    runtime->alarm = collector->stress ? 0 : runtime->budget.steps;
}

void collector_begin(Runtime *runtime, bool generational, bool stress) {
    Collector *collector = &runtime->collector;
    clear_lists(collector, LIST_KEPT_CAPACITY);
    collector->generational = generational;
    collector->stress = stress;
    collector->marked = AGE_OLD_EVEN;
    collector->stress_credit = 0;
    schedule_full_collection(runtime);
    schedule_collection(runtime);
}

void collector_destroy(Collector *collector) {
    clear_lists(collector, 0);
}

void collector_remember(Runtime *runtime, Object *object) {
    object->age = AGE_REMEMBERED;
    object_list_push(&runtime->collector.remembered, object);
}

static inline void mark_object(Marker *marker, Object *object) {
    if (object->age < AGE_OLD_EVEN || object->age == marker->unmarked) {
        object->age = marker->marked;
        object_list_push(marker->unscanned, object);
    } else if (UNLIKELY(object->age == AGE_FREED)) {
        marker->met_freed = true;
    }
}

static inline void mark_values(Marker *marker, const Value *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (kind_is_on_heap(values[index].kind)) {
            mark_object(marker, values[index].object);
        }
    }
}

static void scan_map(Marker *marker, const Map *map) {
    for (uint32_t index = 0; index < map->capacity; index++) {
        const MapEntry *entry = &map->entries[index];
        if (entry->key_kind == KIND_STRING) {
            mark_object(marker, &entry->key.string->header);
        }
        Value value = entry_value(entry);
        mark_values(marker, &value, 1);
    }
}

static void scan(Marker *marker, Object *object) {
    switch (object->kind) {
    case KIND_STRING:
        if (((String *)object)->size > STRING_MOST_INLINE) {
            mark_object(marker, &((String *)object)->storage->header);
        }
        break;
    case KIND_ARRAY:
        mark_values(marker, ((Array *)object)->items, ((Array *)object)->count);
        break;
    case KIND_MAP:
        scan_map(marker, (Map *)object);
        break;
    case KIND_INSTANCE:
        mark_values(marker, ((Instance *)object)->slots, ((Instance *)object)->shape->slot_count);
        break;
    case KIND_FUTURE:
        mark_values(marker, &((Future *)object)->ready, 1);
        break;
    default:
        break;
    }
}

/* False if it met a freed object. */
static bool mark(Collector *collector, Age unmarked, const Value *roots, size_t root_count) {
    Marker marker = {&collector->unscanned, collector->marked, (uint8_t)unmarked, false};
    mark_values(&marker, roots, root_count);
    while (collector->remembered.count) {
        mark_object(&marker, collector->remembered.items[--collector->remembered.count]);
    }
    while (collector->unscanned.count) {
        scan(&marker, collector->unscanned.items[--collector->unscanned.count]);
    }
    return !marker.met_freed;
}

static inline void release_owned_blocks(Heap *heap, Object *object) {
    if (object->kind == KIND_INSTANCE) {
        Instance *instance = (Instance *)object;
        if (instance->slots != instance->embedded) {
            heap_release(heap, instance->slots, instance->shape->slot_count * sizeof(Value));
        }
    } else if (object->kind == KIND_ARRAY) {
        Array *array = (Array *)object;
        if (array->items != array->embedded) {
            heap_release(heap, array->items, array->capacity * sizeof(Value));
        }
    } else if (object->kind == KIND_MAP) {
        Map *map = (Map *)object;
        heap_release(heap, map->entries, map->capacity * sizeof(MapEntry));
    } else if (object->kind == OBJECT_STORAGE) {
        Storage *storage = (Storage *)object;
        heap_release(heap, storage->bytes, storage->capacity);
        heap_release(heap, storage->offsets, storage->offset_capacity * sizeof(uint32_t));
    }
}

/* Leaves an object that is safe to use and holds nothing of what it did. */
static void quarantine(Runtime *runtime, Object *object) {
    memset(object + 1, 0, object->size - sizeof *object);
    *object = (Object){.kind = object->kind, .age = AGE_FREED, .size = object->size};
    if (object->kind == KIND_STRING) {
        String *string = (String *)object;
        string->bytes = "<freed>";
        string->size = string->length = (uint32_t)strlen(string->bytes);
    } else if (object->kind == KIND_INSTANCE) {
        ((Instance *)object)->shape = &runtime->freed_shape;
    }
    runtime->heap.bytes -= heap_rounded(object->size);
    object_list_push(&runtime->collector.quarantine, object);
}

static void end_quarantine(Runtime *runtime) {
    ObjectList *list = &runtime->collector.quarantine;
    while (list->count) {
        Object *object = list->items[--list->count];
        runtime->heap.bytes += heap_rounded(object->size);
        heap_release(&runtime->heap, object, object->size);
    }
}

/* Empties `list`, which may be the old list itself: marked objects go to the old list. */
static void sweep(Runtime *runtime, ObjectList *list) {
    Collector *collector = &runtime->collector;
    size_t count = list->count;
    list->count = 0;
    for (size_t index = 0; index < count; index++) {
        Object *object = list->items[index];
        if (object->age == collector->marked) {
            object_list_push(&collector->old, object);
            continue;
        }
        release_owned_blocks(&runtime->heap, object);
        if (UNLIKELY(collector->stress)) {
            quarantine(runtime, object);
        } else {
            heap_release(&runtime->heap, object, object->size);
        }
    }
}

static bool collect_young(Runtime *runtime, const Value *roots, size_t root_count) {
    if (!mark(&runtime->collector, AGE_YOUNG, roots, root_count)) {
        return runtime_meet_freed(runtime);
    }
    sweep(runtime, &runtime->collector.young);
    return true;
}

static bool collect_all(Runtime *runtime, const Value *roots, size_t root_count) {
    Collector *collector = &runtime->collector;
    Age unmarked = collector->marked;
    collector->marked = unmarked == AGE_OLD_EVEN ? AGE_OLD_ODD : AGE_OLD_EVEN;
    if (!mark(collector, unmarked, roots, root_count)) {
        return runtime_meet_freed(runtime);
    }
    if (collector->quarantine.count >= QUARANTINE_OBJECTS) {
        end_quarantine(runtime);
    }
    sweep(runtime, &collector->old);
    sweep(runtime, &collector->young);
    collector->stress_credit = 0;
    schedule_full_collection(runtime);
    return runtime->heap.bytes <= runtime->budget.memory ||
           runtime_stop(runtime, RUN_OUT_OF_MEMORY);
}

static bool full_collection_is_due(Runtime *runtime, size_t root_count) {
    Collector *collector = &runtime->collector;
    if (runtime->heap.bytes >= collector->full_at) {
        return true;
    }
    if (!collector->stress) {
        return !collector->generational;
    }
    collector->stress_credit += STRESS_CREDIT_BYTES;
    return collector->stress_credit >= runtime->heap.bytes + root_count * sizeof(Value);
}

bool runtime_wants_collection(const Runtime *runtime) {
    return runtime->heap.bytes >= runtime->collector.collect_at;
}

bool runtime_collect(Runtime *runtime, const Value *roots, size_t root_count) {
    if (runtime->heap.bytes > runtime->result.peak_memory) {
        runtime->result.peak_memory = runtime->heap.bytes;
    }
    /* The minor collection comes first, because a full one would cover for a missing barrier. */
    if (runtime->collector.generational && runtime->collector.young.count &&
        !collect_young(runtime, roots, root_count)) {
        return false;
    }
    if (full_collection_is_due(runtime, root_count) && !collect_all(runtime, roots, root_count)) {
        return false;
    }
    schedule_collection(runtime);
    return true;
}
