/* The lexer of MIR text. A `;` starts a comment, and `\XX` in quotes is a byte in hexadecimal. */
#include "compiler/mir/text/cursor.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "compiler/mir/text/spelling.h"

static Text rest_of_line(Cursor *cursor) {
    while (cursor->offset < cursor->line.length &&
           isspace((unsigned char)cursor->line.bytes[cursor->offset])) {
        cursor->offset++;
    }
    cursor->span.column = cursor->offset < UINT16_MAX ? (uint16_t)(cursor->offset + 1) : UINT16_MAX;
    return cursor->failed ? TEXT("")
                          : text_slice(cursor->line, cursor->offset, cursor->line.length);
}

static Text next_word(Cursor *cursor) {
    Text rest = rest_of_line(cursor);
    return text_slice(rest, 0, mir_word_length(rest));
}

bool cursor_at_end_of_line(Cursor *cursor) {
    Text rest = rest_of_line(cursor);
    return rest.length == 0 || rest.bytes[0] == ';';
}

bool cursor_next_line(Cursor *cursor) {
    while (!cursor->failed && text_next_piece(&cursor->unread, '\n', &cursor->line)) {
        cursor->span.line++;
        cursor->offset = 0;
        if (!cursor_at_end_of_line(cursor)) {
            return true;
        }
    }
    return false;
}

void cursor_fail(Cursor *cursor, const char *expected) {
    report_error(cursor->compilation, DIAGNOSTIC_INPUT, cursor->span, "expected %s", expected);
    cursor->failed = true;
}

bool cursor_accept(Cursor *cursor, const char *token) {
    Text word = next_word(cursor);
    bool matches = word.length > 0 ? text_is(word, token)
                                   : text_starts_with(rest_of_line(cursor), text_of(token));
    cursor->offset += matches ? strlen(token) : 0;
    return matches;
}

void cursor_expect(Cursor *cursor, const char *token) {
    if (!cursor_accept(cursor, token)) {
        cursor_fail(cursor, text_format(&cursor->compilation->arena, "`%s`", token).bytes);
    }
}

Text cursor_word(Cursor *cursor) {
    Text word = next_word(cursor);
    if (word.length == 0) {
        cursor_fail(cursor, "a name or a number");
    }
    cursor->offset += word.length;
    return word;
}

static bool is_utf8(Text text) {
    return utf8proc_decompose((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length,
                              NULL, 0, 0) >= 0;
}

const Symbol *cursor_name(Cursor *cursor) {
    if (!cursor_accept(cursor, "\"")) {
        return intern(cursor->compilation, cursor_word(cursor));
    }
    Buffer decoded = {.arena = &cursor->compilation->arena};
    Text line = cursor->line;
    while (cursor->offset < line.length && line.bytes[cursor->offset] != '"') {
        const char *next = line.bytes + cursor->offset;
        bool escapes = next[0] == '\\' && cursor->offset + 2 < line.length &&
                       isxdigit((unsigned char)next[1]) && isxdigit((unsigned char)next[2]);
        buffer_append_byte(
            &decoded, (char)(escapes ? strtol((char[]){next[1], next[2], 0}, NULL, 16) : next[0]));
        cursor->offset += escapes ? 3 : 1;
    }
    cursor_expect(cursor, "\"");
    if (!is_utf8(buffer_text(&decoded))) {
        cursor_fail(cursor, "escapes that spell UTF-8");
    }
    return intern(cursor->compilation, buffer_text(&decoded));
}

bool cursor_sees_id(Cursor *cursor, char prefix) {
    Text word = next_word(cursor);
    return word.length > 1 && word.bytes[0] == prefix && isdigit((unsigned char)word.bytes[1]);
}

uint32_t cursor_number(Cursor *cursor, char prefix, uint32_t most) {
    Text word = next_word(cursor);
    bool valid = prefix ? cursor_sees_id(cursor, prefix) : word.length > 0;
    uint64_t number = 0;
    for (size_t index = prefix != 0; valid && index < word.length; index++) {
        number = number * 10 + (uint64_t)(word.bytes[index] - '0');
        valid = isdigit((unsigned char)word.bytes[index]) && number <= most;
    }
    if (!valid) {
        const char *start = (char[]){prefix, 0};
        cursor_fail(
            cursor,
            text_format(&cursor->compilation->arena, "%s0 to %s%u", start, start, most).bytes);
        return 0;
    }
    cursor->offset += word.length;
    return (uint32_t)number;
}
