/* A whole program in the Stage-1 form: the entry is the root's body, and each other routine a def.
 */
#include "compiler/syntax/json/exporter.h"
#include "compiler/syntax/program_json.h"

json_t *refuse_construct(Exporter *exporter, const Node *node, const char *construct) {
    report_error(exporter->compilation, DIAGNOSTIC_REFUSAL, node->span,
                 "Program JSON cannot express %s", construct);
    return export_null();
}

/* The format gives these names a meaning of its own. */
static bool is_special_name(const Symbol *name) {
    return text_is(name->text, "env") || text_is(name->text, "array") || text_is(name->text, "map");
}

/* `Local` cannot shadow, so no two variables may share a name, and none may hide a box. */
static void name_variables(Exporter *exporter, const Routine *routine) {
    Arena *scratch = &exporter->compilation->scratch;
    IdMap taken = {0};
    exporter->routine = routine;
    exporter->variables = ARENA_ARRAY(scratch, const Symbol *, routine->variables.count);
    for (uint32_t index = 0; index < routine->variables.count; index++) {
        const Symbol *name = routine->variables.items[index];
        bool clashes = id_map_get(&taken, name->id) != NO_ID || text_is(name->text, "env") ||
                       id_map_get(&exporter->box_names, name->id) != NO_ID;
        id_map_set(scratch, &taken, name->id, index);
        exporter->variables[index] = clashes ? fresh_name(exporter->compilation, name->text) : name;
    }
}

static json_t *root_of(json_t *body) {
    return json_pack("{si ss so}", "version", 0, "kind", "Program", "body", body);
}

static json_t *export_body(Exporter *exporter, const Routine *routine) {
    const Node *block =
        routine->kind == ROUTINE_SCRIPT ? routine->node : node_child(routine->node, 0);
    return export_statements(exporter, block, block->children.count);
}

/* A reader provides `args`; the entry's other parameters are null. */
static json_t *export_entry(Exporter *exporter, const Routine *entry) {
    name_variables(exporter, entry);
    json_t *body = export_body(exporter, entry);
    for (uint32_t index = 0; index < entry->parameter_count; index++) {
        const Symbol *name = exporter->variables[index];
        if (!text_is(entry->variables.items[index]->text, "args")) {
            json_array_insert_new(body, 0, export_assignment(name, export_null()));
        } else if (name != entry->variables.items[index]) {
            json_decref(refuse_construct(exporter, entry->node, "a box named `args`"));
        }
    }
    return root_of(body);
}

static json_t *export_def(Exporter *exporter, const Routine *routine) {
    if (routine->kind == ROUTINE_PROPERTY || routine->kind == ROUTINE_INITIALISER) {
        return refuse_construct(exporter, routine->node,
                                routine->kind == ROUTINE_PROPERTY ? "a property"
                                                                  : "a field's initial value");
    }
    bool constructs = routine->kind == ROUTINE_CONSTRUCTOR;
    if (constructs && (exporter->program->boxes.items[routine->box].node->flags & FLAG_STATIC)) {
        return refuse_construct(exporter, routine->node, "a constructor in a static box");
    }
    name_variables(exporter, routine);
    json_t *parameters = json_array();
    for (uint32_t index = 0; index < routine->parameter_count; index++) {
        json_array_append_new(parameters, json_from_text(exporter->variables[index]->text));
    }
    return json_pack("{ss ss so so}", "name", constructs ? "birth" : name_of(routine->node), "box",
                     owner_of(exporter, routine->box)->text.bytes, "params", parameters, "body",
                     root_of(export_body(exporter, routine)));
}

static json_t *export_box(Exporter *exporter, const Node *box) {
    if (is_special_name(box->name)) {
        return refuse_construct(exporter, box, "a box named `env`, `array` or `map`");
    }
    if (box->children.count && node_child(box, 0)->kind == NODE_PARENT) {
        return refuse_construct(exporter, box, "a box with parents");
    }
    id_map_set(&exporter->compilation->scratch, &exporter->box_names, box->name->id, 0);
    json_t *names = json_array();
    json_t *declarations = json_array();
    for (uint32_t index = 0; index < box->children.count; index++) {
        const Node *member = node_child(box, index);
        if (member->kind == NODE_METHOD) {
            id_map_set(&exporter->compilation->scratch, &exporter->method_names, member->name->id,
                       0);
        } else if (member->kind == NODE_FIELD_DECLARATION) {
            json_array_append_new(names, json_from_text(member->name->text));
            json_array_append_new(declarations, json_pack("{ss sn sb}", "name", name_of(member),
                                                          "declared_type", "is_weak", false));
        }
    }
    return json_pack("{ss so so s[]}", "name", name_of(box), "fields", names, "field_decls",
                     declarations, "type_parameters");
}

static json_t *export_program(Exporter *exporter) {
    const Program *program = exporter->program;
    json_t *boxes = json_array();
    for (uint32_t index = 0; index < program->boxes.count; index++) {
        json_array_append_new(boxes, export_box(exporter, program->boxes.items[index].node));
    }
    json_t *root = export_entry(exporter, &program->routines.items[program->entry]);
    json_t *defs = json_array();
    for (uint32_t index = 0; index < program->routines.count; index++) {
        if (index != program->entry) {
            json_array_append_new(defs, export_def(exporter, &program->routines.items[index]));
        }
    }
    json_object_set_new(root, "defs", defs);
    json_object_set_new(root, "user_box_decls", boxes);
    return root;
}

static bool fits_depth(json_t *value, int levels_left) {
    bool fits = levels_left > 0;
    for (size_t index = 0; fits && index < json_array_size(value); index++) {
        fits = fits_depth(json_array_get(value, index), levels_left - 1);
    }
    for (void *at = json_object_iter(value); fits && at; at = json_object_iter_next(value, at)) {
        fits = fits_depth(json_object_iter_value(at), levels_left - 1);
    }
    return fits;
}

bool program_json_write(Compilation *compilation, const Node *program, Buffer *out) {
    Exporter exporter = {compilation,
                         resolve_program(compilation, node_clone(compilation, program))};
    if (!exporter.program) {
        return false;
    }
    ArenaMark mark = arena_mark(&compilation->scratch);
    exporter.function_box = fresh_name(compilation, TEXT("Functions"));
    json_t *root = export_program(&exporter);
    arena_rewind(&compilation->scratch, mark);
    if (!fits_depth(root, JSON_PARSER_MAX_DEPTH)) {
        json_decref(refuse_construct(&exporter, program, JSON_TOO_DEEP));
    }
    if (compilation->error.kind != DIAGNOSTIC_NONE) {
        json_decref(root);
        return false;
    }
    buffer_append_json(out, root, JSON_COMPACT);
    return true;
}
