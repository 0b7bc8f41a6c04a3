/* The layout of heap objects. Only the runtime and the VM's fast paths look inside them. */
#pragma once

#include "compiler/runtime/runtime.h"
#include "compiler/support/id_map.h"

#define FAST_PATH static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

typedef enum {
    AGE_YOUNG,
    AGE_REMEMBERED, /* young, and stored in an old object */
    /* A full collection swaps the meaning of these two, which unmarks every old object at once. */
    AGE_OLD_EVEN,
    AGE_OLD_ODD,
    AGE_PERMANENT,
    AGE_FREED, /* seen only under stress, which keeps freed objects for a while */
} Age;

/* The one kind of object that is not a value. */
enum { OBJECT_STORAGE = KIND_COUNT };

struct Object {
    uint8_t kind;  /* a ValueKind, or OBJECT_STORAGE */
    uint8_t age;   /* an Age */
    uint16_t size; /* of the object itself, without the blocks that it owns */
    union {
        uint32_t hash;       /* a String's; 0 until it is needed */
        uint32_t box_id;     /* an instance's */
        uint32_t last_found; /* the entry of a Map that was last looked up */
        bool being_written;  /* an Array whose text is being made */
    };
};

/* The bytes of long Strings. Each String that shares it is a prefix of it, so the longest can be
 * extended in place, and one index serves them all. */
typedef struct {
    Object header;
    char *bytes;
    uint32_t used;
    uint32_t capacity;
    uint32_t *offsets; /* of every STRING_INDEX_STRIDE-th code point, as far as was needed */
    uint32_t offset_count;
    uint32_t offset_capacity;
} Storage;

enum { STRING_MOST_INLINE = 56, STRING_INDEX_STRIDE = 16 };

typedef struct {
    Object header;
    const char *bytes;
    uint32_t size;   /* in bytes */
    uint32_t length; /* in code points */
    /* Set when `size` is over STRING_MOST_INLINE. Otherwise the bytes themselves start here. */
    Storage *storage;
} String;

typedef struct {
    Object header;
    uint32_t count;
    uint32_t capacity;
    Value *items; /* `embedded` until it is outgrown */
    Value embedded[];
} Array;

/* A key and a value, packed because a large Map is bound by the cache. A key whose text is that of
 * an Int is held as the Int, so that Int keys need no text. */
typedef struct {
    union {
        int64_t integer;
        String *string;
    } key;
    int64_t value_bits;
    uint32_t hash;
    uint8_t key_kind; /* Int, String, or null in an empty entry */
    uint8_t value_kind;
} MapEntry;

static inline Value entry_value(const MapEntry *entry) {
    return (Value){.integer = entry->value_bits, .kind = entry->value_kind};
}

typedef struct {
    Object header;
    uint32_t count;
    uint32_t capacity; /* zero or a power of two */
    MapEntry *entries;
    bool is_hashed; /* if not, every key is an Int, and is the index of its entry */
} Map;

/* Instances of one shape are of one box and have as many slots, so an inline cache needs one test.
 */
typedef struct {
    BoxClass *box;
    uint32_t slot_count;
} Shape;

/* A field gets its slot when it is first stored on any instance of the box, and keeps it. */
struct BoxClass {
    const Symbol *name;
    uint32_t id;
    IdMap slots;        /* by the symbol id of the field's name */
    const Shape *shape; /* has room for every field so far */
};

typedef struct {
    Object header;
    const Shape *shape;
    Value *slots; /* `embedded` until it is outgrown */
    Value embedded[];
} Instance;

typedef struct {
    Object header;
    Value ready;
} Future;

static inline bool kind_is_on_heap(ValueKind kind) {
    return kind >= KIND_STRING;
}

static inline Value value_object(ValueKind kind, void *object) {
    return (Value){.object = object, .kind = kind};
}

static inline Value value_string(String *string) {
    return value_object(KIND_STRING, string);
}

/* These two go by field: a wide load of what a narrow store has just written would stall. */
static inline Value value_load(const Value *source) {
    return (Value){.integer = source->integer, .kind = source->kind};
}

static inline void value_store(Value *target, Value value) {
    target->integer = value.integer;
    target->kind = value.kind;
}

static inline String *as_string(Value value) {
    return (String *)value.object;
}

static inline Array *as_array(Value value) {
    return (Array *)value.object;
}

static inline Map *as_map(Value value) {
    return (Map *)value.object;
}

static inline Instance *as_instance(Value value) {
    return (Instance *)value.object;
}

static inline Future *as_future(Value value) {
    return (Future *)value.object;
}
