#include "compiler/support/arena.h"

#include <stdlib.h>

#include "compiler/support/memory.h"

enum { CHUNK_SIZE = 256 * 1024, MOST_SPARES = 32 };

struct ArenaChunk {
    ArenaChunk *previous;
    size_t size;
    size_t spare_count; /* while a spare: the length of the list that it heads */
    char bytes[];
};

void arena_add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = arena->spares;
    if (chunk && size < CHUNK_SIZE) {
        arena->spares = chunk->previous;
    } else {
        size_t capacity = size < CHUNK_SIZE ? CHUNK_SIZE : size + 8;
        chunk = memory_resize(NULL, sizeof *chunk + capacity);
        chunk->size = capacity;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, capacity);
    }
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->remaining = chunk->size;
}

static void retire_chunk(Arena *arena, ArenaChunk *chunk) {
    size_t spare_count = arena->spares ? arena->spares->spare_count : 0;
    if (chunk->size != CHUNK_SIZE || spare_count >= MOST_SPARES) {
        free(chunk);
        return;
    }
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    chunk->spare_count = spare_count + 1;
    chunk->previous = arena->spares;
    arena->spares = chunk;
}

void arena_rewind(Arena *arena, ArenaMark mark) {
    while (arena->chunks != mark.chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        retire_chunk(arena, chunk);
    }
    arena->next = mark.next;
    arena->remaining = mark.remaining;
    ASAN_POISON_MEMORY_REGION(mark.next, mark.remaining);
}

void arena_reset(Arena *arena) {
    arena_rewind(arena, (ArenaMark){0});
}

void arena_destroy(Arena *arena) {
    arena_reset(arena);
    while (arena->spares) {
        ArenaChunk *chunk = arena->spares;
        arena->spares = chunk->previous;
        free(chunk);
    }
}
