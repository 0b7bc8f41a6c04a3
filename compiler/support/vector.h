/* Growable arrays in an arena. A zeroed vector is empty. Growth moves the items, so keep indexes
 * and not pointers across a push. The `vector` argument is a pointer, evaluated more than once. */
#pragma once

#include <stdint.h>

#include "compiler/support/arena.h"

#define VECTOR(Item)                                                                               \
    struct {                                                                                       \
        Item *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

typedef VECTOR(uint32_t) IdList;

/* The id of nothing, for every kind of id. */
#define NO_ID UINT32_MAX

static inline uint32_t *copy_ids(Arena *arena, const uint32_t *ids, uint32_t count) {
    uint32_t *copy = arena_take(arena, count * sizeof *copy);
    if (count > 2) {
        return memcpy(copy, ids, count * sizeof *copy);
    }
    /* The usual case is too short to be worth a call. */
    if (count > 0) {
        copy[0] = ids[0];
        copy[count - 1] = ids[count - 1];
    }
    return copy;
}

__attribute__((returns_nonnull)) void *vector_grow(Arena *arena, const void *items, uint32_t count,
                                                   uint32_t *capacity, uint32_t wanted,
                                                   size_t item_size);

#define VECTOR_RESERVE(arena, vector, wanted)                                                      \
    do {                                                                                           \
        if ((wanted) > (vector)->capacity) {                                                       \
            (vector)->items = vector_grow((arena), (vector)->items, (vector)->count,               \
                                          &(vector)->capacity, (wanted), sizeof *(vector)->items); \
        }                                                                                          \
    } while (0)

/* The item is evaluated first, so computing it may itself push onto the vector. */
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    do {                                                                                           \
        __typeof__(*(vector)->items) pushed_item = (__VA_ARGS__);                                  \
        VECTOR_RESERVE((arena), (vector), (vector)->count + 1);                                    \
        (vector)->items[(vector)->count++] = pushed_item;                                          \
    } while (0)

#define VECTOR_INSERT(arena, vector, index, ...)                                                   \
    do {                                                                                           \
        __typeof__(*(vector)->items) inserted_item = (__VA_ARGS__);                                \
        uint32_t inserted_at = (index);                                                            \
        VECTOR_RESERVE((arena), (vector), (vector)->count + 1);                                    \
        memmove((vector)->items + inserted_at + 1, (vector)->items + inserted_at,                  \
                ((vector)->count++ - inserted_at) * sizeof *(vector)->items);                      \
        (vector)->items[inserted_at] = inserted_item;                                              \
    } while (0)

#define VECTOR_REMOVE(vector, index)                                                               \
    do {                                                                                           \
        uint32_t removed_at = (index);                                                             \
        memmove((vector)->items + removed_at, (vector)->items + removed_at + 1,                    \
                (--(vector)->count - removed_at) * sizeof *(vector)->items);                       \
    } while (0)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
