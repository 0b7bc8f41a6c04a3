/* Heap allocation that cannot return NULL. Budgets and input limits keep real use far from
 * exhaustion, so callers do not each handle it. */
#pragma once

#include <stddef.h>

/* Aborts. The definition is weak, so that a program can report the failure in its own way. */
_Noreturn void memory_exhausted(void);

/* Zeroed. Release with free(). */
__attribute__((returns_nonnull, malloc)) void *memory_allocate(size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
