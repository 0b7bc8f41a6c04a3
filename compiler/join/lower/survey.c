/* One look at the whole program, for the facts that let lowering decide things statically, and the
 * method tables that follow from them. */
#include "compiler/join/lower/lowering.h"

uint32_t method_in_table(const Lowering *lowering, uint32_t box, const Symbol *name) {
    return id_map_get(&lowering->survey.methods, id_pair(box, name->id));
}

bool names_property(const Lowering *lowering, const Symbol *name) {
    return id_map_get(&lowering->survey.properties, name->id) != NO_ID;
}

static void note_first_use(Span *use, const Node *node) {
    if (use->line == 0) {
        *use = node->span;
    }
}

static void survey_from_call(Lowering *lowering, const Node *node) {
    if (node->binding == BINDING_ROUTINE) {
        lowering->survey.has_foreign_me[node->binding_index] = true;
    } else if (node->binding == BINDING_BOX) {
        IdList constructors = lowering->program->boxes.items[node->binding_index].constructors;
        for (uint32_t index = 0; index < constructors.count; index++) {
            lowering->survey.has_foreign_me[constructors.items[index]] = true;
        }
    }
}

static void survey_node(Lowering *lowering, const Node *node, const Symbol *entry_name) {
    Survey *survey = &lowering->survey;
    if (node->kind == NODE_METHOD_CALL || node->kind == NODE_CALL || node->kind == NODE_FROM_CALL) {
        survey->calls_entry |= node->name == entry_name;
    }
    if (node->kind == NODE_FROM_CALL) {
        survey_from_call(lowering, node);
    } else if (node->binding == BINDING_BUILT_IN && node->kind == NODE_NAME) {
        note_first_use(&survey->env_use, node);
    } else if (node->binding == BINDING_BUILT_IN && text_is(node->name->text, "ConsoleBox")) {
        note_first_use(&survey->console_use, node);
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        survey_node(lowering, node_child(node, index), entry_name);
    }
}

static void add_method(Lowering *lowering, uint32_t box, const Symbol *name, uint32_t function) {
    JoinInterface *interface = &lowering->module->interface;
    VECTOR_PUSH(&interface->compilation->arena, &interface->boxes.items[box].methods,
                (MirMethod){name, function});
    id_map_set(&interface->compilation->scratch, &lowering->survey.methods, id_pair(box, name->id),
               function);
}

/* `toString` is the first of the box's own `toString`, `str` and `stringify`. */
static void add_to_string(Lowering *lowering, uint32_t box) {
    Compilation *compilation = lowering->module->interface.compilation;
    const Symbol *to_string = intern(compilation, TEXT("toString"));
    if (method_in_table(lowering, box, to_string) != NO_ID) {
        return;
    }
    uint32_t fallback = method_in_table(lowering, box, intern(compilation, TEXT("str")));
    if (fallback == NO_ID) {
        fallback = method_in_table(lowering, box, intern(compilation, TEXT("stringify")));
    }
    if (fallback != NO_ID) {
        add_method(lowering, box, to_string, fallback);
    }
}

static void survey_box(Lowering *lowering, uint32_t box) {
    JoinInterface *interface = &lowering->module->interface;
    Arena *scratch = &interface->compilation->scratch;
    Survey *survey = &lowering->survey;
    const BoxDeclaration *declaration = &lowering->program->boxes.items[box];
    const Routine *routines = lowering->program->routines.items;
    VECTOR_PUSH(&interface->compilation->arena, &interface->boxes,
                (MirBox){declaration->node->name, (declaration->node->flags & FLAG_STATIC) != 0});
    id_map_set(scratch, &survey->boxes, declaration->node->name->id, box);
    for (uint32_t index = 0; index < declaration->methods.count; index++) {
        uint32_t method = declaration->methods.items[index];
        const Symbol *name = routines[method].node->name;
        add_method(lowering, box, name, method);
        survey->has_foreign_me[method] |= routines[method].box != box;
        survey->overrides_is |= text_is(name->text, "is");
        survey->overrides_as |= text_is(name->text, "as");
    }
    add_to_string(lowering, box);
    for (uint32_t index = 0; index < declaration->properties.count; index++) {
        uint32_t property = declaration->properties.items[index];
        uint32_t name = routines[property].node->name->id;
        VECTOR_PUSH(scratch, &survey->property_links,
                    (PropertyLink){property, id_map_get(&survey->properties, name)});
        id_map_set(scratch, &survey->properties, name, survey->property_links.count - 1);
    }
}

void survey_program(Lowering *lowering) {
    const Program *program = lowering->program;
    lowering->survey.has_foreign_me = ARENA_ARRAY(&lowering->module->interface.compilation->scratch,
                                                  bool, program->routines.count);
    for (uint32_t box = 0; box < program->boxes.count; box++) {
        survey_box(lowering, box);
    }
    survey_node(lowering, program->tree, program->routines.items[program->entry].node->name);
}
