/* What the two halves of the Program JSON reader share. After the first error each function still
 * returns a node, so that none has to check for failure. */
#pragma once

#include "compiler/support/id_map.h"
#include "compiler/syntax/json/literal.h"

/* A JSON value, NULL if it is missing, and the way to it from the root. */
typedef struct Place {
    json_t *value;
    const struct Place *parent;
    const char *key; /* NULL for an element */
    size_t index;
} Place;

typedef enum { VARIABLE_UNKNOWN, VARIABLE_VISIBLE, VARIABLE_ENDED, VARIABLE_HOISTED } VariableState;

typedef struct {
    Compilation *compilation;
    Text path;
    /* These describe the routine being read. */
    bool has_receiver;
    IdMap variables;       /* symbol id to VariableState */
    NodeList declarations; /* every LOCAL */
    NodeList visible;      /* those whose block is still open */
} Reader;

PRINTF_LIKE(3, 4) void reject_place(Reader *reader, const Place *place, const char *format, ...);

Place member_of(const Place *object, const char *key);
/* For what the two forms spell differently. */
Place either_member(const Place *object, const char *key, const char *other_key);
Place element_of(const Place *array, size_t index);
/* The length of an array. A missing or null one is empty, if it is `optional`. */
size_t read_length(Reader *reader, const Place *array, bool optional);
Text read_text(Reader *reader, Place place);
/* A name that Hako cannot spell is changed, so that the tree can be printed. */
const Symbol *spellable_name(Reader *reader, Text name);

Node *read_expression(Reader *reader, Place place);
/* Appends to `block`. */
void read_statement(Reader *reader, Place place, Node *block);
/* `kind` is BLOCK or BLOCK_VALUE; `tail`, if given, is one more statement. */
Node *read_block(Reader *reader, NodeKind kind, Place statements, const Place *tail);
/* Fills in the body of `routine`, and its parameters. */
void read_routine(Reader *reader, Node *routine, Place parameters, Place statements);
Node *use_variable(Reader *reader, const Symbol *name);

static inline bool is_present(const Place *place) {
    return place->value && !json_is_null(place->value);
}

static inline Node *make(const Reader *reader, NodeKind kind, const Symbol *name) {
    return node_new_named(reader->compilation, kind, (Span){0}, name);
}

static inline Node *with(const Reader *reader, Node *parent, Node *child) {
    return node_add(reader->compilation, parent, child);
}

static inline const Symbol *read_name(Reader *reader, Place place) {
    return spellable_name(reader, read_text(reader, place));
}
