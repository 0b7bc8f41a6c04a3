/* Writes tokens, and decides what goes between them. The other files here hold the grammar. */
#pragma once

#include "compiler/syntax/printer.h"

/* What the canonical format puts before a token. */
typedef enum { GAP_NONE, GAP_SPACE, GAP_LINE, GAP_BLANK_LINE } Gap;

typedef struct {
    const Layout *layout;
    Buffer *out;
    Text indentation;
    Text line_ending;
    uint32_t line;
    size_t line_start;
    uint32_t depth;
    uint32_t token_count;

    /* These describe the next token. */
    Gap gap;
    bool stays_on_line; /* a line break before it would change the meaning */
    bool starts_statement;
    bool follows_statement;
    bool needs_separator; /* a line break or `;` must come first */
} Writer;

Writer writer_start(const Layout *layout, Buffer *out);
void writer_finish(Writer *writer);

static inline bool takes(const Writer *writer, Quirk quirk) {
    return writer->layout->takes && writer->layout->takes(writer->layout->context, quirk);
}

/* These return the place of the token. */
Span write_text(Writer *writer, Text token);
Span write_string(Writer *writer, Text value);
/* The caller appends the digits. */
Span begin_number(Writer *writer, bool negative);

static inline Span write_token(Writer *writer, const char *token) {
    return write_text(writer, text_of(token));
}

static inline void write_space(Writer *writer) {
    writer->gap = GAP_SPACE;
}

static inline Span write_word(Writer *writer, const char *word) {
    Span span = write_token(writer, word);
    write_space(writer);
    return span;
}

static inline Span write_infix(Writer *writer, const char *token) {
    write_space(writer);
    return write_word(writer, token);
}

static inline void write_name(Writer *writer, Node *node) {
    node->span = write_text(writer, node->name->text);
}

/* The next token begins a statement, a member or an item. */
void begin_statement(Writer *writer, Gap gap, bool is_first);
Span open_braces(Writer *writer);
void close_braces(Writer *writer, Gap gap);
/* Writes `: Type`, if it is `required` or the layout wants one. */
void write_annotation(Writer *writer, bool required);

void write_expression(Writer *writer, Node *node);
/* With no parentheses around it. */
void write_bare_expression(Writer *writer, Node *node);
void write_statement(Writer *writer, Node *node);
void write_block(Writer *writer, Node *block);
/* The children from `first` on, between brackets and with commas. Returns the place of `opening`.
 */
Span write_list(Writer *writer, const Node *owner, uint32_t first, const char *opening,
                const char *closing, void (*write_item)(Writer *, Node *));
