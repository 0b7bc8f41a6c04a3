/* A syntax tree back to source text. It shares no precedence table with the parser, so that a
 * generated program tests the parser. */
#pragma once

#include "compiler/syntax/ast.h"

/* A zeroed Layout is the canonical format. */
typedef struct {
    /* Varies all that must not matter: indentation, line breaks, comments, semicolons, quotes,
     * spellings, type annotations and spare parentheses. Returns a number below `bound`. */
    uint32_t (*choose)(void *context, uint32_t bound);
    void *context;
    bool upstream_dialect; /* vary only what upstream's language reference allows too */
} Layout;

/* Appends the source of a PROGRAM to an empty buffer, and stamps each node with the line that
 * parsing the text would give it, in file 0. Returns the number of tokens written. */
uint32_t print_source(Node *program, const Layout *layout, Buffer *out);

/* Appends an indented dump, one node a line. */
void print_tree(const Node *node, Buffer *out);
