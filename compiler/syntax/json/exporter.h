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
    const Symbol *function_box; /* holds the top-level functions, as a def needs a box */
    IdMap box_names;            /* a set of symbol ids */
    IdMap method_names;         /* likewise, of all boxes */
    const Routine *routine;
    const Symbol **variables; /* the routine's, each with a name of its own */
} Exporter;

json_t *refuse_construct(Exporter *exporter, const Node *node, const char *construct);

json_t *export_expression(Exporter *exporter, const Node *node);
/* The statements among the first `count` children of `block`, as an array. */
json_t *export_statements(Exporter *exporter, const Node *block, uint32_t count);
json_t *export_assignment(const Symbol *variable, json_t *value);
json_t *export_operation(Operator operation, json_t *left, json_t *right);
/* `target = value`, or `target op= value`, where the target is an element. */
json_t *export_element_store(Exporter *exporter, const Node *node);
json_t *export_variable(const Symbol *name);
json_t *export_integer(int64_t value);
json_t *export_bool(bool truth);
json_t *export_null(void);
json_t *export_discard(json_t *value);

static inline const char *name_of(const Node *node) {
    return node->name->text.bytes;
}

static inline const Symbol *variable_of(const Exporter *exporter, const Node *node) {
    return exporter->variables[node->binding_index];
}

static inline const Symbol *temporary(const Exporter *exporter) {
    return fresh_name(exporter->compilation, TEXT("value"));
}

/* The box in which a routine is written out. */
static inline const Symbol *owner_of(const Exporter *exporter, uint32_t box) {
    return box == NO_ID ? exporter->function_box : exporter->program->boxes.items[box].node->name;
}
