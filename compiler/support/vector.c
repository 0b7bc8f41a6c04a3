#include "compiler/support/vector.h"

void *vector_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                  uint32_t wanted, size_t item_size) {
    uint32_t doubled = *capacity ? *capacity * 2 : 4;
    *capacity = doubled > wanted ? doubled : wanted;
    void *grown = arena_take(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
