#include "compiler/runtime/heap.h"

#include <stdlib.h>

#include "compiler/support/memory.h"

/* Precedes the block. The list lets a reset find them all without visiting any object. */
struct LargeBlock {
    LargeBlock *previous;
    LargeBlock *next;
};

static void *link_large(Heap *heap, LargeBlock *block) {
    *block = (LargeBlock){.next = heap->large_blocks};
    if (block->next) {
        block->next->previous = block;
    }
    heap->large_blocks = block;
    return block + 1;
}

static LargeBlock *unlink_large(Heap *heap, void *contents) {
    LargeBlock *block = (LargeBlock *)contents - 1;
    *(block->previous ? &block->previous->next : &heap->large_blocks) = block->next;
    if (block->next) {
        block->next->previous = block->previous;
    }
    return block;
}

void *heap_take_large(Heap *heap, size_t size) {
    return link_large(heap, memory_resize(NULL, sizeof(LargeBlock) + size));
}

void heap_release_large(Heap *heap, void *block) {
    free(unlink_large(heap, block));
}

void *heap_grow(Heap *heap, void *block, size_t size, size_t new_size) {
    if (size > HEAP_LARGEST_SMALL) {
        heap->bytes += heap_rounded(new_size) - heap_rounded(size);
        return link_large(heap,
                          memory_resize(unlink_large(heap, block), sizeof(LargeBlock) + new_size));
    }
    void *grown = heap_take(heap, new_size);
    if (block) {
        memcpy(grown, block, size);
    }
    heap_release(heap, block, size);
    return grown;
}

void heap_reset(Heap *heap) {
    for (LargeBlock *block = heap->large_blocks; block;) {
        LargeBlock *next = block->next;
        free(block);
        block = next;
    }
    arena_reset(&heap->arena);
    *heap = (Heap){.arena = heap->arena};
}

void heap_destroy(Heap *heap) {
    heap_reset(heap);
    arena_destroy(&heap->arena);
}
