#pragma once

/* Lets the main thread's stack grow to LIMIT_STACK_BYTES, which the deepest legal tree needs. */
void stack_reserve(void);
