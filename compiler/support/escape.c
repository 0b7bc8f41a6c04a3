#include "compiler/support/escape.h"

#include <utf8proc.h>

/* The size of the character at `at`, or 0 if it is invalid. */
static size_t decode_at(Text text, size_t at, utf8proc_int32_t *code_point) {
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.bytes + at,
                                             (utf8proc_ssize_t)(text.length - at), code_point);
    return size > 0 ? (size_t)size : 0;
}

static bool acts_on_display(utf8proc_int32_t code_point) {
    return (utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC && code_point != '\n' &&
            code_point != '\t') ||
           (code_point >= 0x202A && code_point <= 0x202E) ||
           (code_point >= 0x2066 && code_point <= 0x2069);
}

void buffer_append_visible(Buffer *buffer, Text text) {
    for (size_t at = 0; at < text.length;) {
        utf8proc_int32_t code_point = 0;
        size_t size = decode_at(text, at, &code_point);
        if (size && !acts_on_display(code_point)) {
            buffer_append(buffer, text_slice(text, at, at + size));
        } else if (size > 1) {
            buffer_format(buffer, "\\u%04x", (unsigned)code_point);
        } else {
            buffer_format(buffer, "\\x%02x", (unsigned char)text.bytes[at]);
        }
        at += size ? size : 1;
    }
}

void buffer_append_shell_word(Buffer *buffer, Text word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    bool quoted = word.length == 0;
    for (size_t at = 0; at < word.length; at++) {
        quoted |= !memchr(plain, word.bytes[at], sizeof plain - 1);
    }
    buffer_append_repeated(buffer, '\'', quoted);
    for (size_t at = 0; at < word.length; at++) {
        buffer_append(buffer,
                      word.bytes[at] == '\'' ? TEXT("'\\''") : text_slice(word, at, at + 1));
    }
    buffer_append_repeated(buffer, '\'', quoted);
}

bool text_is_utf8(Text text) {
    size_t size = 1;
    for (size_t at = 0; size && at < text.length; at += size) {
        utf8proc_int32_t code_point = 0;
        size = decode_at(text, at, &code_point);
    }
    return size != 0;
}
