/* What the two halves of the Program JSON writer share. A construct that the format lacks is either
 * rewritten into ones with exactly the same meaning, or refused. Each function returns a new
 * reference, even after a refusal. */
#pragma once

#include "compiler/support/id_map.h"
#include "compiler/support/json.h"
#include "compiler/syntax/resolve.h"

typedef struct {
    Compilation *compilation;
    const Program *program;
    IdMap box_names;            /* a set of symbol ids */
    const Symbol *function_box; /* holds the top-level functions, as a def needs a box */
    bool overrides_is;          /* some box has a method `is` */
    const Routine *routine;
    const Symbol **variables; /* the routine's, each with a name of its own */
} Exporter;

json_t *refuse_construct(Exporter *exporter, const Node *node, const char *construct);

json_t *export_expression(Exporter *exporter, const Node *node);
/* The statements among the first `count` children of `block`, as an array. */
json_t *export_statements(Exporter *exporter, const Node *block, uint32_t count);
json_t *export_assignment(const Symbol *variable, json_t *value);
json_t *export_operation(Operator operation, json_t *left, json_t *right);
json_t *export_bool(bool truth);
json_t *export_null(void);
json_t *export_discard(json_t *value);

static inline const char *name_of(const Node *node) {
    return node->name->text.bytes;
}

static inline const Symbol *variable_of(const Exporter *exporter, const Node *node) {
    return exporter->variables[node->binding_index];
}

/* The box in which a routine is written out. */
static inline const Symbol *owner_of(const Exporter *exporter, uint32_t box) {
    return box == NO_ID ? exporter->function_box : exporter->program->boxes.items[box].node->name;
}
