/* Interned names and string literals: within one table, equal texts are the same pointer. */
#pragma once

#include "compiler/support/text.h"

typedef struct {
    Text text; /* NUL-terminated */
    uint32_t hash;
    uint32_t id; /* dense, in order of first use */
} Symbol;

typedef struct SymbolSlot SymbolSlot;

/* A zeroed table is empty. */
typedef struct {
    SymbolSlot *slots;
    uint32_t capacity;
    uint32_t count;
} SymbolTable;

const Symbol *symbol_intern(Arena *arena, SymbolTable *table, Text text);
/* NULL if `text` was never interned. */
const Symbol *symbol_find(const SymbolTable *table, Text text);
