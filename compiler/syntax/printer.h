/* A syntax tree back to source text. It shares no precedence table with the parser, so that a
 * generated program tests the parser. */
#pragma once

#include "compiler/syntax/ast.h"
#include "compiler/syntax/quirks.h"

/* A zeroed Layout is the canonical format. */
typedef struct {
    /* Is asked at each place that could take the quirk. */
    bool (*takes)(void *context, Quirk quirk);
    void *context;
} Layout;

/* Appends the source of a PROGRAM to an empty buffer, and stamps each node with the line that
 * parsing the text would give it, in file 0. Returns the number of tokens written. */
uint32_t print_source(Node *program, const Layout *layout, Buffer *out);

/* Appends an indented dump, one node a line. */
void print_tree(const Node *node, Buffer *out);
