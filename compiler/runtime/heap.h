/* Blocks of memory by size class, with an exact count of the bytes in use. Small blocks are cut
 * from an arena and recycled through free lists; large ones come from malloc. */
#pragma once

#include "compiler/runtime/object.h"

enum { HEAP_GRAIN = 8, HEAP_LARGEST_SMALL = 512 };

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

typedef struct LargeBlock LargeBlock;

/* A zeroed Heap is empty. */
typedef struct {
    uint64_t bytes;
    FreeBlock *free_lists[HEAP_LARGEST_SMALL / HEAP_GRAIN + 1];
    Arena arena;
    LargeBlock *large_blocks;
} Heap;

void *heap_take_large(Heap *heap, size_t size);
void heap_release_large(Heap *heap, void *block);
/* Releases every block. */
void heap_reset(Heap *heap);
void heap_destroy(Heap *heap);

static inline size_t heap_rounded(size_t size) {
    return (size + HEAP_GRAIN - 1) & ~(size_t)(HEAP_GRAIN - 1);
}

/* Not cleared. `size` is not 0. */
static inline void *heap_take(Heap *heap, size_t size) {
    size = heap_rounded(size);
    heap->bytes += size;
    if (UNLIKELY(size > HEAP_LARGEST_SMALL)) {
        return heap_take_large(heap, size);
    }
    FreeBlock *block = heap->free_lists[size / HEAP_GRAIN];
    if (UNLIKELY(!block)) {
        return arena_take(&heap->arena, size);
    }
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    heap->free_lists[size / HEAP_GRAIN] = block->next;
    return block;
}

/* `size` is what the block was taken with. `block` may be NULL. */
static inline void heap_release(Heap *heap, void *block, size_t size) {
    if (!block) {
        return;
    }
    size = heap_rounded(size);
    heap->bytes -= size;
    if (UNLIKELY(size > HEAP_LARGEST_SMALL)) {
        heap_release_large(heap, block);
        return;
    }
    ((FreeBlock *)block)->next = heap->free_lists[size / HEAP_GRAIN];
    heap->free_lists[size / HEAP_GRAIN] = block;
    ASAN_POISON_MEMORY_REGION(block, size);
}

/* Like realloc, for a larger size. */
void *heap_grow(Heap *heap, void *block, size_t size, size_t new_size);
