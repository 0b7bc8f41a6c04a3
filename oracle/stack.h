#pragma once

#include <stddef.h>

/* Lets the main thread's stack grow to LIMIT_STACK_BYTES, which the deepest legal tree needs. */
void stack_reserve(void);
/* How far the stack may really grow, which `ulimit -s` and `ulimit -v` can make less. */
size_t stack_room(void);
