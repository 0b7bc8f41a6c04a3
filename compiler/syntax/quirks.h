/* The ways in which a program's text can depart from the canonical format and mean the same. */
#pragma once

#include <stdbool.h>

#include "compiler/support/random.h"

/* The odds are one in that many, at each place that could take it. The last column says whether
 * upstream's language reference allows it too. */
// clang-format off
#define QUIRKS(X)                                                   \
    X(TAB_INDENTS,           "tab-indents",           3,  true)     \
    X(SHORT_INDENTS,         "short-indents",         2,  true)     \
    X(NO_INDENT,             "no-indent",             16, true)     \
    X(CRLF,                  "crlf",                  8,  false)    \
    X(BOM,                   "bom",                   16, false)    \
    X(NO_FINAL_NEWLINE,      "no-final-newline",      8,  true)     \
    X(LINE_COMMENT,          "line-comment",          24, true)     \
    X(EMPTY_COMMENT,         "empty-comment",         24, true)     \
    X(HASH_COMMENT,          "hash-comment",          24, false)    \
    X(BLOCK_COMMENT,         "block-comment",         48, false)    \
    X(MULTILINE_COMMENT,     "multiline-comment",     24, false)    \
    X(NO_SPACE,              "no-space",              48, false)    \
    X(TAB,                   "tab",                   48, false)    \
    X(BROKEN_LINE,           "broken-line",           48, false)    \
    X(JOINED_LINES,          "joined-lines",          12, false)    \
    X(SEMICOLON,             "semicolon",             8,  false)    \
    X(TRAILING_COMMA,        "trailing-comma",        12, false)    \
    X(NO_COMMA,              "no-comma",              3,  false)    \
    X(PARENTHESES,           "parentheses",           24, true)     \
    X(SINGLE_QUOTES,         "single-quotes",         6,  false)    \
    X(RAW_LINE_BREAK,        "raw-line-break",        3,  false)    \
    X(WORD_OPERATOR,         "word-operator",         4,  true)     \
    X(THIS,                  "this",                  8,  false)    \
    X(VOID,                  "void",                  8,  false)    \
    X(ANNOTATION,            "annotation",            6,  false)    \
    X(DOTTED_TYPE,           "dotted-type",           4,  false)    \
    X(GENERIC_TYPE,          "generic-type",          3,  false)    \
    X(CLEANUP_AFTER_BODY,    "cleanup-after-body",    2,  false)    \
    X(PROPERTY_BLOCK,        "property-block",        2,  true)     \
    X(PROPERTY_NAME_LAST,    "property-name-last",    4,  false)    \
    X(PROPERTY_MARK_FIRST,   "property-mark-first",   2,  false)    \
    X(FIELD_LIST,            "field-list",            3,  false)    \
    X(PUBLIC,                "public",                4,  false)    \
    X(PRIVATE,               "private",               3,  false)    \
    X(OVERRIDE,              "override",              12, false)    \
    X(STATIC_FUNCTION,       "static-function",       8,  false)
// clang-format on

#define AS_ENUMERATOR(name, text, odds, upstream) QUIRK_##name,
typedef enum { QUIRKS(AS_ENUMERATOR) QUIRK_COUNT } Quirk;
#undef AS_ENUMERATOR

const char *quirk_name(Quirk quirk);

typedef struct {
    Random random;
    bool upstream_dialect;
} RandomQuirks;

/* For Layout.takes, with a RandomQuirks as context. */
bool takes_quirk_at_random(void *context, Quirk quirk);
