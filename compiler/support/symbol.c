#include "compiler/support/symbol.h"

static const Symbol **slot_for(const SymbolTable *table, Text text, uint32_t hash) {
    uint32_t mask = table->capacity - 1;
    for (uint32_t index = hash & mask;; index = (index + 1) & mask) {
        const Symbol *symbol = table->slots[index];
        if (!symbol || (symbol->hash == hash && text_equals(symbol->text, text))) {
            return &table->slots[index];
        }
    }
}

static void grow(Arena *arena, SymbolTable *table) {
    SymbolTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 512;
    table->slots = ARENA_ARRAY(arena, const Symbol *, table->capacity);
    for (uint32_t index = 0; index < old.capacity; index++) {
        const Symbol *symbol = old.slots[index];
        if (symbol) {
            *slot_for(table, symbol->text, symbol->hash) = symbol;
        }
    }
}

const Symbol *symbol_intern(Arena *arena, SymbolTable *table, Text text) {
    if (table->count * 2 >= table->capacity) {
        grow(arena, table);
    }
    uint32_t hash = (uint32_t)text_hash(text);
    const Symbol **slot = slot_for(table, text, hash);
    if (!*slot) {
        Symbol *symbol = ARENA_NEW(arena, Symbol);
        *symbol = (Symbol){text_copy(arena, text), hash, table->count++};
        *slot = symbol;
    }
    return *slot;
}

const Symbol *symbol_find(const SymbolTable *table, Text text) {
    return table->capacity ? *slot_for(table, text, (uint32_t)text_hash(text)) : NULL;
}
