#include "compiler/support/memory.h"

#include <stdlib.h>

__attribute__((weak)) _Noreturn void memory_exhausted(void) {
    abort();
}

void *memory_allocate(size_t size) {
    void *block = calloc(1, size ? size : 1);
    if (!block) {
        memory_exhausted();
    }
    return block;
}

void *memory_resize(void *block, size_t size) {
    void *resized = realloc(block, size ? size : 1);
    if (!resized) {
        memory_exhausted();
    }
    return resized;
}
