/* Open addressing. Most names are short enough to be their own key, and are found without hashing
 * them byte by byte or looking at any symbol. */
#include "compiler/support/symbol.h"

enum { LONGEST_SHORT_TEXT = 7, FIRST_CAPACITY = 256 };

struct SymbolSlot {
    uint64_t key;
    const Symbol *symbol; /* NULL if the slot is free */
};

static inline uint64_t four_bytes(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

/* The top byte is the length of a short text, and the others are its bytes, read in pieces that may
 * overlap. A longer text has its hash, under a top byte that no short one has. */
static inline uint64_t key_of(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    uint64_t length = text.length;
    if (length > LONGEST_SHORT_TEXT) {
        return text_hash(text) | (uint64_t)UINT8_MAX << 56;
    }
    if (length >= 4) {
        return length << 56 | four_bytes(bytes + length - 4) << 8 * (length - 4) |
               four_bytes(bytes);
    }
    return length ? length << 56 | bytes[length - 1] << 16 | bytes[length / 2] << 8 | bytes[0] : 0;
}

static inline uint32_t hash_of(uint64_t key) {
    return (uint32_t)(((key ^ key >> 29) * 0x9E3779B97F4A7C15U) >> 32);
}

static inline SymbolSlot *slot_for(const SymbolTable *table, Text text, uint64_t key) {
    uint32_t mask = table->capacity - 1;
    for (uint32_t index = hash_of(key) & mask;; index = (index + 1) & mask) {
        SymbolSlot *slot = &table->slots[index];
        if (!slot->symbol || (slot->key == key && (text.length <= LONGEST_SHORT_TEXT ||
                                                   text_equals(slot->symbol->text, text)))) {
            return slot;
        }
    }
}

static void grow(Arena *arena, SymbolTable *table) {
    SymbolTable old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : FIRST_CAPACITY;
    table->slots = ARENA_ARRAY(arena, SymbolSlot, table->capacity);
    for (const SymbolSlot *slot = old.slots; old.capacity-- > 0; slot++) {
        if (slot->symbol) {
            *slot_for(table, slot->symbol->text, slot->key) = *slot;
        }
    }
}

const Symbol *symbol_intern(Arena *arena, SymbolTable *table, Text text) {
    if (table->count * 2 >= table->capacity) {
        grow(arena, table);
    }
    uint64_t key = key_of(text);
    SymbolSlot *slot = slot_for(table, text, key);
    if (!slot->symbol) {
        Symbol *symbol = arena_take(arena, sizeof *symbol);
        *symbol = (Symbol){text_copy(arena, text), hash_of(key), table->count++};
        *slot = (SymbolSlot){key, symbol};
    }
    return slot->symbol;
}

const Symbol *symbol_find(const SymbolTable *table, Text text) {
    return table->capacity ? slot_for(table, text, key_of(text))->symbol : NULL;
}
