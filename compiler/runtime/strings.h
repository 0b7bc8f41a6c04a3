/* Strings: UTF-8 bytes addressed by code point. A function here that gives NULL has stopped the
 * run.
 */
#pragma once

#include "compiler/runtime/state.h"

void strings_preallocate(Runtime *runtime);

/* Charges for the bytes, and holds to the memory budget. */
String *string_from_text(Runtime *runtime, Text text);
/* `tail` holds `tail_length` code points. Amortised, it copies only those. */
String *string_append(Runtime *runtime, String *head, Text tail, uint32_t tail_length);
/* Both ends are clamped to the String. */
String *string_slice(Runtime *runtime, String *string, int64_t start, int64_t end);
/* The first position of `part` at or after `start`, or -1. The caller's next charge may fail. */
int64_t string_find(Runtime *runtime, const String *string, Text part, int64_t start);
uint32_t string_offset_by_index(Runtime *runtime, const String *string, uint32_t position);
uint32_t count_code_points(Text text);

static inline Text string_text(const String *string) {
    return (Text){string->bytes, string->size};
}

static inline bool string_is_ascii(const String *string) {
    return string->size == string->length;
}

/* The bytes of the code point that starts with `first`. */
static inline uint32_t code_point_size(char first) {
    uint8_t byte = (uint8_t)first;
    return byte < 0xE0 ? 1 + (byte >= 0x80) : 3 + (byte >= 0xF0);
}

static inline bool continues_code_point(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* The byte at which a position, from 0 to the length, starts. */
static inline uint32_t string_offset(Runtime *runtime, const String *string, uint32_t position) {
    return string_is_ascii(string) ? position : string_offset_by_index(runtime, string, position);
}

static inline uint32_t clamp_position(int64_t position, uint32_t length) {
    return position < 0 ? 0 : position > length ? length : (uint32_t)position;
}

/* Strings of under two bytes are unique, so their addresses decide. */
static inline bool string_equals(const String *left, const String *right) {
    if (left == right || left->size != right->size || left->size < 2) {
        return left == right;
    }
    /* A short String has room for a whole word, which is zero past its end. */
    return left->size <= sizeof(uint64_t) ? memcmp(left->bytes, right->bytes, sizeof(uint64_t)) == 0
                                          : memcmp(left->bytes, right->bytes, left->size) == 0;
}
