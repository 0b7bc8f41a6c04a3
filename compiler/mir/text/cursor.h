/* Takes the words of MIR text off its lines. After an error every call gives a harmless default. */
#pragma once

#include "compiler/support/compilation.h"

typedef struct {
    Compilation *compilation;
    Text unread; /* the lines after this one */
    Text line;
    size_t offset;
    Span span; /* of the next word */
    bool failed;
} Cursor;

/* Moves to the next line that is not blank or a comment. False at the end or after an error. */
bool cursor_next_line(Cursor *cursor);
bool cursor_at_end_of_line(Cursor *cursor);
/* Reports that `expected` should come next. */
void cursor_fail(Cursor *cursor, const char *expected);

/* `token` is a word or one mark. */
bool cursor_accept(Cursor *cursor, const char *token);
void cursor_expect(Cursor *cursor, const char *token);

Text cursor_word(Cursor *cursor);
/* A word, or a quoted text. */
const Symbol *cursor_name(Cursor *cursor);
/* Whether an id such as `v7` comes next. */
bool cursor_sees_id(Cursor *cursor, char prefix);
/* A number up to `most`, after `prefix` unless that is 0. */
uint32_t cursor_number(Cursor *cursor, char prefix, uint32_t most);
