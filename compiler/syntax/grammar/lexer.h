/* Source text to tokens, one at a time. A Lexer is a small value, so looking ahead is a copy. */
#pragma once

#include "compiler/support/compilation.h"

#define KEYWORDS(X)                                                                                \
    X(AND, "and")                                                                                  \
    X(AWAIT, "await")                                                                              \
    X(BIRTH, "birth")                                                                              \
    X(BOX, "box")                                                                                  \
    X(BREAK, "break")                                                                              \
    X(CATCH, "catch")                                                                              \
    X(CLEANUP, "cleanup")                                                                          \
    X(CONTINUE, "continue")                                                                        \
    X(ELSE, "else")                                                                                \
    X(ENUM, "enum")                                                                                \
    X(FALSE, "false")                                                                              \
    X(FINI, "fini")                                                                                \
    X(FLOW, "flow")                                                                                \
    X(FN, "fn")                                                                                    \
    X(FOR, "for")                                                                                  \
    X(FROM, "from")                                                                                \
    X(FUNCTION, "function")                                                                        \
    X(GLOBAL, "global")                                                                            \
    X(IF, "if")                                                                                    \
    X(IMPORT, "import")                                                                            \
    X(IN, "in")                                                                                    \
    X(INIT, "init")                                                                                \
    X(INTERFACE, "interface")                                                                      \
    X(LOCAL, "local")                                                                              \
    X(LOOP, "loop")                                                                                \
    X(MATCH, "match")                                                                              \
    X(ME, "me")                                                                                    \
    X(NEW, "new")                                                                                  \
    X(NOT, "not")                                                                                  \
    X(NOWAIT, "nowait")                                                                            \
    X(NULL, "null")                                                                                \
    X(OR, "or")                                                                                    \
    X(OUTBOX, "outbox")                                                                            \
    X(OVERRIDE, "override")                                                                        \
    X(PACK, "pack")                                                                                \
    X(PRINT, "print")                                                                              \
    X(RETURN, "return")                                                                            \
    X(SELF, "self")                                                                                \
    X(SINGLETON, "singleton")                                                                      \
    X(STATIC, "static")                                                                            \
    X(THIS, "this")                                                                                \
    X(THROW, "throw")                                                                              \
    X(TRUE, "true")                                                                                \
    X(TRY, "try")                                                                                  \
    X(USING, "using")                                                                              \
    X(VOID, "void")                                                                                \
    X(WEAK, "weak")                                                                                \
    X(WHILE, "while")

/*    name  spelling  its characters */
#define SINGLE_MARKS(X)                                                                            \
    X(PLUS, "+", '+')                                                                              \
    X(MINUS, "-", '-')                                                                             \
    X(STAR, "*", '*')                                                                              \
    X(SLASH, "/", '/')                                                                             \
    X(PERCENT, "%", '%')                                                                           \
    X(BANG, "!", '!')                                                                              \
    X(TILDE, "~", '~')                                                                             \
    X(LESS, "<", '<')                                                                              \
    X(GREATER, ">", '>')                                                                           \
    X(AMPERSAND, "&", '&')                                                                         \
    X(BAR, "|", '|')                                                                               \
    X(CARET, "^", '^')                                                                             \
    X(ASSIGN, "=", '=')                                                                            \
    X(DOT, ".", '.')                                                                               \
    X(COMMA, ",", ',')                                                                             \
    X(SEMICOLON, ";", ';')                                                                         \
    X(COLON, ":", ':')                                                                             \
    X(QUESTION, "?", '?')                                                                          \
    X(AT, "@", '@')                                                                                \
    X(LEFT_PARENTHESIS, "(", '(')                                                                  \
    X(RIGHT_PARENTHESIS, ")", ')')                                                                 \
    X(LEFT_BRACKET, "[", '[')                                                                      \
    X(RIGHT_BRACKET, "]", ']')                                                                     \
    X(LEFT_BRACE, "{", '{')                                                                        \
    X(RIGHT_BRACE, "}", '}')

#define DOUBLE_MARKS(X)                                                                            \
    X(BAR_BAR, "||", '|', '|')                                                                     \
    X(AMPERSAND_AMPERSAND, "&&", '&', '&')                                                         \
    X(PIPE, "|>", '|', '>')                                                                        \
    X(QUESTION_DOT, "?.", '?', '.')                                                                \
    X(QUESTION_QUESTION, "?\?", '?', '?')                                                          \
    X(MAP_BRACE, "%{", '%', '{')                                                                   \
    X(PLUS_ASSIGN, "+=", '+', '=')                                                                 \
    X(MINUS_ASSIGN, "-=", '-', '=')                                                                \
    X(STAR_ASSIGN, "*=", '*', '=')                                                                 \
    X(SLASH_ASSIGN, "/=", '/', '=')                                                                \
    X(EQUAL, "==", '=', '=')                                                                       \
    X(NOT_EQUAL, "!=", '!', '=')                                                                   \
    X(LESS_EQUAL, "<=", '<', '=')                                                                  \
    X(GREATER_EQUAL, ">=", '>', '=')                                                               \
    X(SHIFT_LEFT, "<<", '<', '<')                                                                  \
    X(SHIFT_RIGHT, ">>", '>', '>')                                                                 \
    X(DOT_DOT, "..", '.', '.')                                                                     \
    X(COLON_COLON, "::", ':', ':')                                                                 \
    X(ARROW, "=>", '=', '>')

#define AS_ENUMERATOR(name, ...) TOKEN_##name,
typedef enum {
    TOKEN_END, /* also what follows an error */
    TOKEN_NAME,
    TOKEN_INT,
    TOKEN_FLOAT,
    TOKEN_STRING,
    KEYWORDS(AS_ENUMERATOR) SINGLE_MARKS(AS_ENUMERATOR) DOUBLE_MARKS(AS_ENUMERATOR) TOKEN_KIND_COUNT
} TokenKind;
#undef AS_ENUMERATOR

typedef struct {
    TokenKind kind;
    bool after_line_break;
    Span span;
    union {
        const Symbol *symbol; /* a name, or a string's value */
        int64_t integer;
        double real;
    };
} Token;

typedef struct {
    Compilation *compilation;
    const char *next;
    const char *end;
    const char *line_start;
    uint32_t line;
    uint16_t file;
} Lexer;

/* `text` must be followed by a NUL. */
Lexer lexer_start(Compilation *compilation, uint32_t file, Text text);
void lexer_next(Lexer *lexer, Token *token);

/* Of a keyword or a mark. */
const char *token_spelling(TokenKind kind);

static inline bool token_is_keyword(TokenKind kind) {
    return kind >= TOKEN_AND && kind <= TOKEN_WHILE;
}

static inline Span span_at(uint32_t line, size_t column, uint16_t file) {
    return (Span){line, column < UINT16_MAX ? (uint16_t)column : UINT16_MAX, file};
}

static inline bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_word_byte(char byte) {
    return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' || is_digit(byte);
}

/* Whether a program can write `text` as a name. */
bool is_identifier(Text text);
