#include "compiler/syntax/grammar/lexer.h"

#include <stdlib.h>
#include <utf8proc.h>

#define AS_KEYWORD(name, spelling) [TOKEN_##name] = (spelling),
#define AS_MARK(name, spelling, ...) AS_KEYWORD(name, spelling)
static const char *const spellings[TOKEN_KIND_COUNT] = {KEYWORDS(AS_KEYWORD) SINGLE_MARKS(AS_MARK)
                                                            DOUBLE_MARKS(AS_MARK)};

const char *token_spelling(TokenKind kind) {
    return spellings[kind];
}

Lexer lexer_start(Compilation *compilation, uint32_t file, Text text) {
    return (Lexer){compilation, text.bytes, text.bytes + text.length,
                   text.bytes,  1,          (uint16_t)file};
}

static Span span_here(const Lexer *lexer) {
    return span_at(lexer->line, (size_t)(lexer->next - lexer->line_start) + 1, lexer->file);
}

static TokenKind fail(Lexer *lexer, Span span, const char *message) {
    report_error(lexer->compilation, DIAGNOSTIC_INPUT, span, "%s", message);
    lexer->next = lexer->end;
    return TOKEN_END;
}

/* Moves over one byte that may be a line break. */
static void step(Lexer *lexer) {
    if (*lexer->next++ == '\n') {
        lexer->line++;
        lexer->line_start = lexer->next;
    }
}

static void skip_block_comment(Lexer *lexer) {
    Span start = span_here(lexer);
    for (lexer->next += 2; lexer->next < lexer->end; step(lexer)) {
        if (lexer->next[0] == '*' && lexer->next[1] == '/') {
            lexer->next += 2;
            return;
        }
    }
    fail(lexer, start, "this comment is never closed");
}

static void skip_space(Lexer *lexer) {
    for (;;) {
        char byte = *lexer->next;
        if (is_space(byte)) {
            step(lexer);
        } else if (byte == '#' || (byte == '/' && lexer->next[1] == '/')) {
            const char *line_end = memchr(lexer->next, '\n', (size_t)(lexer->end - lexer->next));
            lexer->next = line_end ? line_end : lexer->end;
        } else if (byte == '/' && lexer->next[1] == '*') {
            skip_block_comment(lexer);
        } else {
            return;
        }
    }
}

static TokenKind word_kind(Text word) {
#define AS_TEST(name, spelling)                                                                    \
    if (text_equals(word, TEXT(spelling))) {                                                       \
        return TOKEN_##name;                                                                       \
    }
    KEYWORDS(AS_TEST)
    return TOKEN_NAME;
}

bool is_identifier(Text text) {
    for (size_t at = 0; at < text.length; at++) {
        if (!is_word_byte(text.bytes[at])) {
            return false;
        }
    }
    return text.length && !is_digit(text.bytes[0]) && word_kind(text) == TOKEN_NAME;
}

static TokenKind read_word(Lexer *lexer, Token *token) {
    Text word = {lexer->next, 0};
    while (is_word_byte(word.bytes[word.length])) {
        word.length++;
    }
    lexer->next += word.length;
    TokenKind kind = word_kind(word);
    if (kind == TOKEN_NAME) {
        token->symbol = intern(lexer->compilation, word);
    }
    return kind;
}

static TokenKind read_number(Lexer *lexer, Token *token) {
    const char *start = lexer->next;
    bool too_large = false;
    int64_t integer = 0;
    for (; is_digit(*lexer->next); lexer->next++) {
        too_large |= __builtin_mul_overflow(integer, 10, &integer);
        too_large |= __builtin_add_overflow(integer, *lexer->next - '0', &integer);
    }
    if (lexer->next[0] != '.' || !is_digit(lexer->next[1])) {
        token->integer = integer;
        return too_large ? fail(lexer, token->span, "this integer is above 9223372036854775807")
                         : TOKEN_INT;
    }
    do {
        lexer->next++;
    } while (is_digit(*lexer->next));
    /* A copy, or strtod would go on to read `e5` as an exponent. */
    Text digits = {start, (size_t)(lexer->next - start)};
    token->real = strtod(text_copy(&lexer->compilation->scratch, digits).bytes, NULL);
    return TOKEN_FLOAT;
}

/* NUL when a backslash and `letter` are no escape. */
static char escaped_byte(char letter) {
    static const char letters[] = "ntrbf\\\"'/";
    static const char bytes[] = "\n\t\r\b\f\\\"'/";
    return bytes[strchrnul(letters, letter) - letters];
}

static Text unescape(Arena *arena, Text raw) {
    char *bytes = arena_take(arena, raw.length);
    size_t length = 0;
    for (size_t at = 0; at < raw.length; at++) {
        if (raw.bytes[at] == '\\' && escaped_byte(raw.bytes[at + 1])) {
            bytes[length++] = escaped_byte(raw.bytes[++at]);
        } else {
            bytes[length++] = raw.bytes[at];
        }
    }
    return (Text){bytes, length};
}

static TokenKind read_string(Lexer *lexer, Token *token) {
    char quote = *lexer->next++;
    const char *start = lexer->next;
    for (; lexer->next < lexer->end && *lexer->next != quote; step(lexer)) {
        lexer->next += *lexer->next == '\\' && lexer->next + 1 < lexer->end;
    }
    if (lexer->next == lexer->end) {
        return fail(lexer, token->span, "this string is never closed");
    }
    Text raw = {start, (size_t)(lexer->next++ - start)};
    token->symbol = intern(lexer->compilation, unescape(&lexer->compilation->scratch, raw));
    return TOKEN_STRING;
}

static TokenKind reject_character(Lexer *lexer, Span span) {
    utf8proc_int32_t code_point = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)lexer->next, lexer->end - lexer->next, &code_point);
    Arena *arena = &lexer->compilation->scratch;
    Text message =
        code_point > ' ' && code_point < 0x7F
            ? text_format(arena, "unexpected character `%c`", code_point)
            : text_format(arena, "unexpected character U+%04X outside a string or comment",
                          (unsigned)code_point);
    return fail(lexer, span, message.bytes);
}

static TokenKind read_mark(Lexer *lexer, Span span) {
    const unsigned char *bytes = (const unsigned char *)lexer->next;
#define AS_PAIR_CASE(name, spelling, first, second)                                                \
    case (first) << 8 | (second):                                                                  \
        lexer->next += 2;                                                                          \
        return TOKEN_##name;
    switch (bytes[0] << 8 | bytes[1]) {
        DOUBLE_MARKS(AS_PAIR_CASE)
    default:
        break;
    }
#define AS_CASE(name, spelling, only)                                                              \
    case (only):                                                                                   \
        lexer->next++;                                                                             \
        return TOKEN_##name;
    switch (bytes[0]) {
        SINGLE_MARKS(AS_CASE)
    default:
        return reject_character(lexer, span);
    }
}

void lexer_next(Lexer *lexer, Token *token) {
    uint32_t previous_line = lexer->line;
    skip_space(lexer);
    token->after_line_break = lexer->line != previous_line;
    token->span = span_here(lexer);
    char byte = *lexer->next;
    if (lexer->next == lexer->end) {
        token->kind = TOKEN_END;
    } else if (is_digit(byte)) {
        token->kind = read_number(lexer, token);
    } else if (is_word_byte(byte)) {
        token->kind = read_word(lexer, token);
    } else if (byte == '"' || byte == '\'') {
        token->kind = read_string(lexer, token);
    } else {
        token->kind = read_mark(lexer, token->span);
    }
}
