#include "compiler/support/text.h"

#include <stdio.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "compiler/support/memory.h"

int text_compare(Text left, Text right) {
    size_t shared = left.length < right.length ? left.length : right.length;
    int order = shared ? memcmp(left.bytes, right.bytes, shared) : 0;
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

bool text_starts_with(Text text, Text prefix) {
    return text.length >= prefix.length && text_equals(text_slice(text, 0, prefix.length), prefix);
}

bool text_ends_with(Text text, Text suffix) {
    return text.length >= suffix.length &&
           text_equals(text_slice(text, text.length - suffix.length, text.length), suffix);
}

bool text_contains(Text text, Text part) {
    return part.length == 0 ||
           (text.length > 0 && memmem(text.bytes, text.length, part.bytes, part.length));
}

bool text_has_utf16_mark(Text text) {
    return text_starts_with(text, TEXT("\xFF\xFE")) || text_starts_with(text, TEXT("\xFE\xFF"));
}

Text text_without_mark(Text text) {
    return text_starts_with(text, BYTE_ORDER_MARK)
               ? text_slice(text, BYTE_ORDER_MARK.length, text.length)
               : text;
}

uint64_t text_hash(Text text) {
    return XXH3_64bits(text.bytes, text.length);
}

bool text_next_piece(Text *rest, char separator, Text *piece) {
    if (rest->length == 0) {
        return false;
    }
    const char *found = memchr(rest->bytes, separator, rest->length);
    *piece = (Text){rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length};
    *rest = text_slice(*rest, piece->length + 1, rest->length);
    return true;
}

Text text_copy(Arena *arena, Text text) {
    char *bytes = arena_take(arena, text.length + 1);
    if (text.length) {
        memcpy(bytes, text.bytes, text.length);
    }
    bytes[text.length] = '\0';
    return (Text){bytes, text.length};
}

Text text_format_list(Arena *arena, const char *format, va_list arguments) {
    Buffer buffer = {.arena = arena};
    buffer_format_list(&buffer, format, arguments);
    return buffer_text(&buffer);
}

Text text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void buffer_grow(Buffer *buffer, size_t extra) {
    size_t wanted = buffer->length + extra + 1;
    size_t doubled = buffer->capacity ? buffer->capacity * 2 : 64;
    buffer->capacity = doubled > wanted ? doubled : wanted;
    if (!buffer->arena) {
        buffer->bytes = memory_resize(buffer->bytes, buffer->capacity);
        return;
    }
    char *grown = arena_take(buffer->arena, buffer->capacity);
    buffer->bytes = buffer->bytes ? memcpy(grown, buffer->bytes, buffer->length) : grown;
}

void buffer_destroy(Buffer *buffer) {
    if (!buffer->arena) {
        free(buffer->bytes);
    }
    *buffer = (Buffer){.arena = buffer->arena};
}

void buffer_append_repeated(Buffer *buffer, char byte, size_t count) {
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->length += count;
}

/* By hand: printf would dominate both string building and the emitters. */
void buffer_append_integer(Buffer *buffer, int64_t value) {
    char digits[20];
    size_t start = sizeof digits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (value < 0) {
        digits[--start] = '-';
    }
    buffer_append(buffer, (Text){digits + start, sizeof digits - start});
}

void buffer_format_list(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char *end = buffer_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    int written = vsnprintf(end, room, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= room) {
        vsnprintf(buffer_reserve(buffer, length), length + 1, format, again);
    }
    buffer->length += length;
    va_end(again);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}
