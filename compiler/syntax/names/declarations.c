/* Lists a program's boxes and routines, and picks its entry. A declaration that a later one
 * replaces must still be free of errors, so it is resolved too, and then dropped. */
#include "compiler/support/limits.h"
#include "compiler/syntax/names/resolver.h"

typedef struct {
    Resolver resolver;
    VECTOR(Routine) replaced;
} Declarations;

static Routine routine_of(const Node *node, uint32_t box) {
    switch (node->kind) {
    case NODE_PROGRAM:
        return (Routine){ROUTINE_SCRIPT, node, box};
    case NODE_BOX:
        return (Routine){ROUTINE_INITIALISER, node, box};
    case NODE_PROPERTY:
        return (Routine){ROUTINE_PROPERTY, node, box};
    case NODE_CONSTRUCTOR:
        return (Routine){ROUTINE_CONSTRUCTOR, node, box, node->children.count - 1};
    default:
        return (Routine){box == NO_ID ? ROUTINE_FUNCTION : ROUTINE_METHOD, node, box,
                         node->children.count - 1};
    }
}

static uint32_t add_routine(Resolver *resolver, const Node *node, uint32_t box) {
    VECTOR_PUSH(&resolver->compilation->arena, &resolver->program->routines, routine_of(node, box));
    return resolver->program->routines.count - 1;
}

static void add_replaced(Declarations *declarations, const Node *node, uint32_t box) {
    VECTOR_PUSH(&declarations->resolver.compilation->scratch, &declarations->replaced,
                routine_of(node, box));
}

static void add_method(Resolver *resolver, uint32_t box, uint32_t routine) {
    const Symbol *name = resolver->program->routines.items[routine].node->name;
    id_map_set(&resolver->compilation->scratch, &resolver->methods, id_pair(box, name->id),
               routine);
    VECTOR_PUSH(&resolver->compilation->arena, &resolver->program->boxes.items[box].methods,
                routine);
}

static bool has_code(const Node *node) {
    return node->kind >= NODE_PROPERTY && node->kind <= NODE_FUNCTION;
}

static bool is_birth(const Node *node) {
    return node->kind == NODE_CONSTRUCTOR && text_is(node->name->text, "birth");
}

/* Equal for two children of one parent when only one of them can win. */
static uint64_t rivalry_key(const Node *node) {
    return id_pair(node->kind,
                   node->kind == NODE_CONSTRUCTOR ? node->children.count : node->name->id);
}

/* Maps each rivalry to the position of its winner: the last, but `birth` before its old names. */
static IdMap find_winners(Arena *arena, const Node *parent) {
    IdMap winners = {0};
    for (uint32_t index = 0; index < parent->children.count; index++) {
        const Node *child = node_child(parent, index);
        if (has_code(child) || child->kind == NODE_BOX) {
            uint32_t rival = id_map_get(&winners, rivalry_key(child));
            if (rival == NO_ID || is_birth(child) || !is_birth(node_child(parent, rival))) {
                id_map_set(arena, &winners, rivalry_key(child), index);
            }
        }
    }
    return winners;
}

static bool wins(const IdMap *winners, const Node *parent, uint32_t position) {
    return id_map_get(winners, rivalry_key(node_child(parent, position))) == position;
}

static void add_member(Resolver *resolver, uint32_t box, const Node *member) {
    uint32_t routine = add_routine(resolver, member, box);
    BoxDeclaration *declaration = &resolver->program->boxes.items[box];
    if (member->kind == NODE_METHOD) {
        add_method(resolver, box, routine);
    } else {
        IdList *list =
            member->kind == NODE_PROPERTY ? &declaration->properties : &declaration->constructors;
        VECTOR_PUSH(&resolver->compilation->arena, list, routine);
    }
}

static uint32_t add_box(Declarations *declarations, const Node *node) {
    Resolver *resolver = &declarations->resolver;
    Compilation *compilation = resolver->compilation;
    uint32_t box = resolver->program->boxes.count;
    VECTOR_PUSH(&compilation->arena, &resolver->program->boxes,
                (BoxDeclaration){.node = node, .initialiser = NO_ID});
    IdMap winners = find_winners(&compilation->scratch, node);
    bool initialises = false;
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *member = node_child(node, index);
        if (is_birth(member) && (node->flags & FLAG_STATIC)) {
            report_error(compilation, DIAGNOSTIC_INPUT, member->span,
                         "a static box cannot have `birth`");
        }
        if (!has_code(member)) {
            initialises |= member->children.count > 0;
        } else if (wins(&winners, node, index)) {
            add_member(resolver, box, member);
        } else {
            add_replaced(declarations, member, box);
        }
    }
    if (initialises) {
        resolver->program->boxes.items[box].initialiser = add_routine(resolver, node, box);
    }
    return box;
}

static void add_winning_items(Declarations *declarations, const IdMap *winners) {
    Resolver *resolver = &declarations->resolver;
    const Node *tree = resolver->program->tree;
    for (uint32_t index = 0; index < tree->children.count; index++) {
        const Node *item = node_child(tree, index);
        if (node_is_statement(item) || !wins(winners, tree, index)) {
            continue;
        }
        Meaning *meaning = &resolver->meanings[item->name->id];
        if (item->kind == NODE_BOX) {
            meaning->box = add_box(declarations, item) + 1;
        } else {
            meaning->function = add_routine(resolver, item, NO_ID) + 1;
        }
    }
}

static void add_replaced_items(Declarations *declarations, const IdMap *winners) {
    const Node *tree = declarations->resolver.program->tree;
    for (uint32_t index = 0; index < tree->children.count; index++) {
        const Node *item = node_child(tree, index);
        if (node_is_statement(item) || wins(winners, tree, index)) {
            continue;
        }
        if (item->kind == NODE_BOX) {
            add_box(declarations, item);
        } else {
            add_replaced(declarations, item, NO_ID);
        }
    }
}

/* Pushes them last first, so that they are popped in order. */
static void push_parents(Resolver *resolver, uint32_t box, IdList *pending) {
    const Node *node = resolver->program->boxes.items[box].node;
    uint32_t count = 0;
    while (count < node->children.count && node_child(node, count)->kind == NODE_PARENT) {
        count++;
    }
    while (count--) {
        uint32_t parent = box_named(resolver, node_child(node, count)->name);
        if (parent != NO_ID) {
            VECTOR_PUSH(&resolver->compilation->scratch, pending, parent);
        }
    }
}

/* Returns how many the ancestor has. A box lists its own methods first. */
static uint32_t inherit_own_methods(Resolver *resolver, uint32_t heir, uint32_t ancestor) {
    IdList methods = resolver->program->boxes.items[ancestor].methods;
    for (uint32_t index = 0; index < methods.count; index++) {
        const Routine *method = &resolver->program->routines.items[methods.items[index]];
        if (method->box != ancestor) {
            return index;
        }
        if (method_named(resolver, heir, method->node->name) == NO_ID) {
            add_method(resolver, heir, methods.items[index]);
        }
    }
    return methods.count;
}

static void inherit_methods(Resolver *resolver) {
    uint32_t count = resolver->program->boxes.count;
    uint32_t *visited_by = ARENA_ARRAY(&resolver->compilation->scratch, uint32_t, count);
    IdList pending = {0};
    uint64_t inherited = 0;
    for (uint32_t heir = 0; heir < count; heir++) {
        visited_by[heir] = heir + 1;
        push_parents(resolver, heir, &pending);
        while (pending.count) {
            uint32_t ancestor = VECTOR_POP(&pending);
            if (visited_by[ancestor] != heir + 1) {
                visited_by[ancestor] = heir + 1;
                inherited += 1 + inherit_own_methods(resolver, heir, ancestor);
                push_parents(resolver, ancestor, &pending);
            }
        }
        if (inherited > LIMIT_INHERITANCE) {
            report_error(resolver->compilation, DIAGNOSTIC_INPUT,
                         resolver->program->boxes.items[heir].node->span,
                         "the boxes inherit more than the limit of %d ancestors and methods in all",
                         LIMIT_INHERITANCE);
            return;
        }
    }
}

static bool has_statements(const Node *tree) {
    for (uint32_t index = 0; index < tree->children.count; index++) {
        if (node_is_statement(node_child(tree, index))) {
            return true;
        }
    }
    return false;
}

static uint32_t only_static_main(const Resolver *resolver, const Symbol *main_name) {
    uint32_t found = NO_ID;
    uint32_t count = 0;
    for (uint32_t box = 0; box < resolver->program->boxes.count; box++) {
        if (box_is_static(resolver, box) && method_named(resolver, box, main_name) != NO_ID) {
            found = method_named(resolver, box, main_name);
            count++;
        }
    }
    return count == 1 ? found : NO_ID;
}

/* Comes before inheritance, since only a box's own `main` can be the entry. */
static uint32_t choose_entry(Resolver *resolver, const Symbol *box_name, const Symbol *main_name) {
    const Program *program = resolver->program;
    uint32_t box = box_named(resolver, box_name);
    uint32_t entry = box == NO_ID ? NO_ID : method_named(resolver, box, main_name);
    if (entry == NO_ID && box_is_static(resolver, box)) {
        report_error(resolver->compilation, DIAGNOSTIC_INPUT, program->boxes.items[box].node->span,
                     "`static box Main` has no method `main`");
    }
    if (entry == NO_ID && !has_statements(program->tree)) {
        entry = function_named(resolver, main_name);
        entry = entry == NO_ID ? only_static_main(resolver, main_name) : entry;
    }
    return entry == NO_ID ? add_routine(resolver, program->tree, NO_ID) : entry;
}

Program *resolve_program(Compilation *compilation, Node *tree) {
    const Symbol *box_name = intern(compilation, TEXT("Main"));
    const Symbol *main_name = intern(compilation, TEXT("main"));
    Arena *scratch = &compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Program *program = ARENA_NEW(&compilation->arena, Program);
    program->tree = tree;
    Declarations declarations = {
        {compilation, program, ARENA_ARRAY(scratch, Meaning, compilation->symbols.count)}};
    Resolver *resolver = &declarations.resolver;

    IdMap winners = find_winners(scratch, tree);
    add_winning_items(&declarations, &winners);
    program->entry = choose_entry(resolver, box_name, main_name);
    uint32_t box_count = program->boxes.count;
    uint32_t routine_count = program->routines.count;
    add_replaced_items(&declarations, &winners);
    inherit_methods(resolver);

    for (uint32_t index = 0; index < program->routines.count; index++) {
        resolve_body(resolver, &program->routines.items[index]);
    }
    for (uint32_t index = 0; index < declarations.replaced.count; index++) {
        resolve_body(resolver, &declarations.replaced.items[index]);
    }
    program->boxes.count = box_count;
    program->routines.count = routine_count;
    arena_rewind(scratch, mark);
    return compilation->error.kind == DIAGNOSTIC_NONE ? program : NULL;
}
