/* Byte strings: Text borrows them, Buffer builds them. Both may hold NULs. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "compiler/support/vector.h"

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct {
    const char *bytes;
    size_t length;
} Text;

typedef VECTOR(Text) TextList;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
/* The two arguments of "%.*s". */
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).bytes ? (text).bytes : ""

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline Text text_slice(Text text, size_t start, size_t end) {
    return start < end ? (Text){text.bytes + start, end - start} : TEXT("");
}

/* Always inlined, so that comparing with a literal takes no call. */
__attribute__((always_inline)) static inline bool text_equals(Text left, Text right) {
    return left.length == right.length &&
           (left.length == 0 || memcmp(left.bytes, right.bytes, left.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equals(text, text_of(string));
}

/* Bytewise, a prefix first: code point order for UTF-8. */
int text_compare(Text left, Text right);
bool text_starts_with(Text text, Text prefix);
bool text_ends_with(Text text, Text suffix);
bool text_contains(Text text, Text part);
/* Some editors start a UTF-8 file with this. */
#define BYTE_ORDER_MARK TEXT("\xEF\xBB\xBF")
Text text_without_mark(Text text);
bool text_has_utf16_mark(Text text);
uint64_t text_hash(Text text);
/* Takes what precedes the first `separator` off `rest`. False once `rest` is empty. */
bool text_next_piece(Text *rest, char separator, Text *piece);

/* The bytes of these results are followed by a NUL. */
Text text_copy(Arena *arena, Text text);
PRINTF_LIKE(2, 3) Text text_format(Arena *arena, const char *format, ...);
PRINTF_LIKE(2, 0) Text text_format_list(Arena *arena, const char *format, va_list arguments);

/* Grows in `arena`, or on the heap if that is NULL; then release it with buffer_destroy. */
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_destroy(Buffer *buffer);

/* Returns room for `extra` bytes and a NUL. The caller adds what it writes to `length`. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
    if (!buffer->bytes || buffer->capacity - buffer->length <= extra) {
        buffer_grow(buffer, extra);
    }
    return buffer->bytes + buffer->length;
}

static inline void buffer_append(Buffer *buffer, Text text) {
    if (text.length) {
        memcpy(buffer_reserve(buffer, text.length), text.bytes, text.length);
        buffer->length += text.length;
    }
}

static inline void buffer_append_string(Buffer *buffer, const char *string) {
    buffer_append(buffer, text_of(string));
}

static inline void buffer_append_byte(Buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

void buffer_append_repeated(Buffer *buffer, char byte, size_t count);
void buffer_append_integer(Buffer *buffer, int64_t value);
PRINTF_LIKE(2, 3) void buffer_format(Buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_format_list(Buffer *buffer, const char *format, va_list arguments);

/* NUL-terminated, and valid until the buffer next changes. */
static inline Text buffer_text(Buffer *buffer) {
    *buffer_reserve(buffer, 0) = '\0';
    return (Text){buffer->bytes, buffer->length};
}
