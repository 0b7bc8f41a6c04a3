/* The tokens of Udon Assembly. The text ends in a NUL, so that no loop tests for its end. */
#pragma once

#include "compiler/udon/program.h"

typedef struct {
    Compilation *compilation;
    UdonProgram *program;
    const char *next;
    const char *end;
    uint32_t line;
} UdonScanner;

enum { UDON_NAME_START = 1, UDON_NAME_PART = 2 };
extern const uint8_t udon_character_classes[256];

static inline bool udon_character_is(char character, unsigned class) {
    return udon_character_classes[(uint8_t)character] & class;
}

char udon_peek_further(UdonScanner *scanner);

/* Skips blanks and comments, and returns the character that follows. */
static inline char udon_peek(UdonScanner *scanner) {
    /* There is usually one blank or none, and skipping it takes no branch. */
    const char *at = scanner->next;
    bool ends_line = *at == '\n';
    at += ends_line | (*at == ' ');
    scanner->line += ends_line;
    scanner->next = at;
    return (char)(*at > '#' ? *at : udon_peek_further(scanner));
}

static inline bool udon_accept(UdonScanner *scanner, char character) {
    bool found = udon_peek(scanner) == character;
    scanner->next += found;
    return found;
}

/* Empty if no name comes next. */
static inline Text udon_scan_name(UdonScanner *scanner) {
    bool found = udon_character_is(udon_peek(scanner), UDON_NAME_START);
    const char *start = scanner->next;
    const char *at = start;
    while (found && udon_character_is(*at, UDON_NAME_PART)) {
        at++;
    }
    scanner->next = at;
    return (Text){start, (size_t)(at - start)};
}

/* The functions below report an assembly error and return false when they fail. */

PRINTF_LIKE(2, 3) bool udon_scan_error(UdonScanner *scanner, const char *format, ...);
/* "expected `what`, found" and the next token. */
bool udon_scan_expected(UdonScanner *scanner, const char *what);
bool udon_scan_string(UdonScanner *scanner, Text *string);
bool udon_scan_address(UdonScanner *scanner, uint32_t *address);
/* The initializer of a variable whose declared type is `type`. */
bool udon_scan_initializer(UdonScanner *scanner, Text type, UdonConstant *value);
