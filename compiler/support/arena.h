/* Memory that is released all at once. A zeroed Arena is ready for use. */
#pragma once

#include <stddef.h>
#include <string.h>

#ifdef HAKODIFF_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
enum { ARENA_RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { ARENA_RED_ZONE = 0 };
#endif

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next;
    size_t remaining;
    ArenaChunk *chunks; /* in use, newest first */
    ArenaChunk *spares; /* kept for reuse, so that a worker stops calling malloc */
} Arena;

/* A point to which an arena can be rewound. */
typedef struct {
    char *next;
    size_t remaining;
    ArenaChunk *chunks;
} ArenaMark;

void arena_add_chunk(Arena *arena, size_t size);

/* Aligned to 8 bytes and not cleared. */
__attribute__((returns_nonnull)) static inline void *arena_take(Arena *arena, size_t size) {
    size_t padded = ((size + 7) & ~(size_t)7) + ARENA_RED_ZONE;
    if (padded >= arena->remaining) {
        arena_add_chunk(arena, padded);
    }
    void *block = arena->next;
    arena->next += padded;
    arena->remaining -= padded;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

/* Zeroed. */
static inline void *arena_allocate(Arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

/* `source` may be NULL when `size` is 0. */
static inline void *arena_copy(Arena *arena, const void *source, size_t size) {
    void *block = arena_take(arena, size);
    return size ? memcpy(block, source, size) : block;
}

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate((arena), sizeof(Type) * (count)))

static inline ArenaMark arena_mark(const Arena *arena) {
    return (ArenaMark){arena->next, arena->remaining, arena->chunks};
}

/* Releases all that was allocated since `mark`. */
void arena_rewind(Arena *arena, ArenaMark mark);
/* Releases everything, but keeps some memory for the next use. */
void arena_reset(Arena *arena);
void arena_destroy(Arena *arena);
