/* Edits that move code out of the functions and boxes that hold it. */
#include "oracle/reduce/edit.h"

static bool is_routine(const Node *node) {
    return node->kind == NODE_FUNCTION || node->kind == NODE_METHOD ||
           node->kind == NODE_CONSTRUCTOR || node->kind == NODE_PROPERTY;
}

static bool is_call(const Node *node) {
    return node->kind == NODE_CALL || node->kind == NODE_METHOD_CALL ||
           node->kind == NODE_FROM_CALL;
}

/* Returns whether there was any. */
static bool replace_me(const Draft *draft, Node *node, const Node *receiver) {
    bool found = false;
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (node_child(node, index)->kind == NODE_ME) {
            node->children.items[index] = draft_copy(draft, receiver);
            found = true;
        } else {
            found |= replace_me(draft, node_child(node, index), receiver);
        }
    }
    return found;
}

/* If the block uses `me`, a new local that starts as `value` takes its place. */
static void name_me(const Draft *draft, Node *block, Node *value) {
    const Symbol *name = fresh_name(draft->compilation, TEXT("object"));
    if (replace_me(draft, block, draft_name(draft, name))) {
        VECTOR_INSERT(&draft->compilation->arena, &block->children, 0,
                      draft_node(draft, NODE_LOCAL, name, value, NULL));
    }
}

/* A block that declares the parameters, from `call` or else as 0, and then runs the body. A final
 * `return` becomes a statement of kind `ending`. */
static Node *body_as_block(const Draft *draft, const Site *routine, const Node *call,
                           NodeKind ending) {
    Compilation *compilation = draft->compilation;
    Node *body = node_clone(compilation, node_child(routine->node, 0));
    bool has_receiver = call && call->kind == NODE_METHOD_CALL;
    if (has_receiver && node_child(call, 0)->kind == NODE_NEW) {
        name_me(draft, body, node_child(call, 0));
    } else if (has_receiver) {
        replace_me(draft, body, node_child(call, 0));
    } else if (routine->parent->node->flags & FLAG_STATIC) {
        replace_me(draft, body, draft_name(draft, routine->parent->node->name));
    }
    if (body->children.count && VECTOR_LAST(&body->children)->kind == NODE_RETURN) {
        Node *last = VECTOR_LAST(&body->children);
        last->kind = ending;
        body->children.count -= last->children.count == 0;
    }
    for (uint32_t index = routine->node->children.count - 1; index-- > 0;) {
        Node *argument = call ? node_optional_child(call, index + has_receiver) : NULL;
        VECTOR_INSERT(&compilation->arena, &body->children, 0,
                      draft_node(draft, NODE_LOCAL, node_child(routine->node, index + 1)->name,
                                 argument ? argument : draft_integer(draft, 0), NULL));
    }
    return body;
}

static const Site *find_site(const Draft *draft, bool (*matches)(const Node *), const Symbol *name,
                             uint32_t skipped) {
    for (const Site *site = draft->sites; site < draft->sites + draft->sites->size; site++) {
        if (site->node->name == name && matches(site->node) && skipped-- == 0) {
            return site;
        }
    }
    return NULL;
}

static void remove_entry(Node *parent) {
    for (uint32_t index = parent->children.count; index-- > 0;) {
        Node *node = node_child(parent, index);
        if (node->kind == NODE_BOX) {
            remove_entry(node);
        } else if (node_is_statement(node) || text_is(node->name->text, "main")) {
            VECTOR_REMOVE(&parent->children, index);
        }
    }
}

/* A static box may be called Main only while it has a `main`. */
static void rename_main_box(const Draft *draft, Node *node) {
    if (node->name && text_is(node->name->text, "Main")) {
        node->name = intern(draft->compilation, TEXT("FormerMain"));
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        rename_main_box(draft, node_child(node, index));
    }
}

static Node *main_box_around(const Draft *draft, Node *block) {
    Compilation *compilation = draft->compilation;
    Node *entry = draft_node(draft, NODE_METHOD, intern(compilation, TEXT("main")), block, NULL);
    Node *box = draft_node(draft, NODE_BOX, intern(compilation, TEXT("Main")), entry, NULL);
    box->flags = FLAG_STATIC;
    return box;
}

/* `block` takes the place of the program's entry, as top-level statements if those are allowed. An
 * empty Map stands in for `me`. */
static void become_entry(const Draft *draft, Node *block) {
    Node *program = draft->sites->node;
    remove_entry(program);
    name_me(draft, block, draft_node(draft, NODE_MAP, NULL, NULL, NULL));
    rename_main_box(draft, program);
    rename_main_box(draft, block);
    if (draft->reduction->keep_main_box) {
        node_add(draft->compilation, program, main_box_around(draft, block));
        /* The boxes that were left behind must go now, or the new one makes the draft heavier. */
        Draft edited = {draft->compilation, list_sites(draft->compilation, program)};
        drop_unreached(&edited, edited.sites, 0);
        return;
    }
    for (uint32_t index = 0; index < block->children.count; index++) {
        node_add(draft->compilation, program, node_child(block, index));
    }
}

/* A statement or an expression that needs nothing around it becomes the whole entry. */
EditResult promote_part(const Draft *draft, const Site *site, uint32_t variant) {
    Node *part = site->node;
    bool is_value = site_is_operand(site) && site->size > 1;
    if (variant > 0 || !(is_value || (site_is_listed_statement(site) && site->parent->parent))) {
        return EDIT_DONE;
    }
    if (is_value) {
        site_replace(site, draft_integer(draft, 0));
        part = draft_node(draft, NODE_PRINT, NULL, part, NULL);
    } else {
        site_splice(draft, site, (NodeList){0});
    }
    become_entry(draft, draft_node(draft, NODE_BLOCK, NULL, part, NULL));
    return EDIT_MADE;
}

static bool is_construction(const Node *node) {
    return node->kind == NODE_NEW;
}

/* An initialiser or a constructor leaves its box, and runs just after the `local` that holds one.
 */
EditResult inline_construction(const Draft *draft, const Site *site, uint32_t variant) {
    Node *member = site->node;
    bool is_initialiser = member->kind == NODE_FIELD_DECLARATION && member->children.count;
    const Site *made = is_initialiser || member->kind == NODE_CONSTRUCTOR
                           ? find_site(draft, is_construction, site->parent->node->name, variant)
                           : NULL;
    if (!made) {
        return EDIT_DONE;
    }
    const Site *local = made->parent;
    if (local->node->kind != NODE_LOCAL || (made > site && made < site + site->size)) {
        return EDIT_SKIPPED;
    }
    Node *object = draft_name(draft, local->node->name);
    Node *code = NULL;
    if (is_initialiser) {
        code = draft_node(draft, NODE_ASSIGN, NULL,
                          draft_node(draft, NODE_FIELD, member->name, object, NULL),
                          node_child(member, 0));
    } else {
        code = body_as_block(draft, site, made->node, NODE_EXPRESSION);
        made->node->children.count = 0;
    }
    replace_me(draft, code, object);
    site_splice(draft, local, draft_node(draft, NODE_BLOCK, NULL, local->node, code)->children);
    site_splice(draft, site, (NodeList){0});
    return EDIT_MADE;
}

/* The body of a routine becomes the whole entry. */
EditResult promote_body(const Draft *draft, const Site *site, uint32_t variant) {
    enum { ENDINGS = 2, MOST_CALLS = 2 };
    if (!is_routine(site->node) || variant >= ENDINGS * MOST_CALLS) {
        return EDIT_DONE;
    }
    const Site *call = find_site(draft, is_call, site->node->name, variant / ENDINGS);
    if (!call && variant >= ENDINGS) {
        return EDIT_DONE;
    }
    Node *body = body_as_block(draft, site, call ? call->node : NULL,
                               variant % ENDINGS ? NODE_RETURN : NODE_PRINT);
    site_splice(draft, site, (NodeList){0});
    become_entry(draft, body);
    return EDIT_MADE;
}

/* The only call of a routine becomes its body, or the statement around that call does. */
EditResult inline_call(const Draft *draft, const Site *site, uint32_t variant) {
    if (!is_call(site->node)) {
        return EDIT_DONE;
    }
    const Site *routine = find_site(draft, is_routine, site->node->name, variant / 2);
    if (!routine) {
        return EDIT_DONE;
    }
    if (site > routine && site < routine + routine->size) {
        return EDIT_SKIPPED;
    }
    if (variant % 2 == 0) {
        const Site *statement = enclosing_statement(site);
        if (!statement) {
            return EDIT_SKIPPED;
        }
        site_replace(statement, body_as_block(draft, routine, site->node, NODE_PRINT));
    } else {
        Node *value = body_as_block(draft, routine, site->node, NODE_EXPRESSION);
        value->kind = NODE_BLOCK_VALUE;
        site_replace(site, value);
    }
    site_splice(draft, routine, (NodeList){0});
    return EDIT_MADE;
}

EditResult method_to_function(const Draft *draft, const Site *site, uint32_t variant) {
    Node *method = site->node;
    if (method->kind != NODE_METHOD || variant > 0 || draft->reduction->keep_main_box) {
        return EDIT_DONE;
    }
    for (uint32_t index = 0; index < draft->sites->size; index++) {
        Node *call = draft->sites[index].node;
        if (call->kind == NODE_METHOD_CALL && call->name == method->name) {
            call->kind = NODE_CALL;
            call->flags = 0;
            VECTOR_REMOVE(&call->children, 0);
        }
    }
    method->kind = NODE_FUNCTION;
    replace_me(draft, method, draft_name(draft, site->parent->node->name));
    site_splice(draft, site, (NodeList){0});
    VECTOR_INSERT(&draft->compilation->arena, &draft->sites->node->children, 0, method);
    return EDIT_MADE;
}

typedef struct {
    bool *is_named; /* by symbol */
    IdList pending; /* symbols whose declarations are still to be read */
    Arena *arena;
} Naming;

static void note_name(Naming *naming, const Symbol *name) {
    if (name && !naming->is_named[name->id]) {
        naming->is_named[name->id] = true;
        VECTOR_PUSH(naming->arena, &naming->pending, name->id);
    }
}

static void note_names(Naming *naming, const Site *root) {
    for (const Site *site = root; site < root + root->size; site++) {
        note_name(naming, site->node->name);
        note_name(naming, site->node->kind == NODE_FROM_CALL ? site->node->parent : NULL);
    }
}

/* All the functions and boxes that the entry does not lead to go at once. */
EditResult drop_unreached(const Draft *draft, const Site *site, uint32_t variant) {
    if (site->parent || variant > 0) {
        return EDIT_DONE;
    }
    Compilation *compilation = draft->compilation;
    Arena *arena = &compilation->arena;
    Naming naming = {ARENA_ARRAY(arena, bool, compilation->symbols.count), .arena = arena};
    const Site **declarations = ARENA_ARRAY(arena, const Site *, compilation->symbols.count);
    for (const Site *part = site + 1; part < site + site->size; part += part->size) {
        if (node_is_statement(part->node)) {
            note_names(&naming, part);
        } else {
            declarations[part->node->name->id] = part;
        }
    }
    note_name(&naming, symbol_find(&compilation->symbols, TEXT("Main")));
    note_name(&naming, symbol_find(&compilation->symbols, TEXT("main")));
    while (naming.pending.count) {
        const Site *declaration = declarations[VECTOR_POP(&naming.pending)];
        if (declaration) {
            note_names(&naming, declaration);
        }
    }
    NodeList *parts = &site->node->children;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < parts->count; index++) {
        if (node_is_statement(parts->items[index]) ||
            naming.is_named[parts->items[index]->name->id]) {
            parts->items[kept++] = parts->items[index];
        }
    }
    bool drops = kept < parts->count;
    parts->count = kept;
    return drops ? EDIT_MADE : EDIT_DONE;
}
