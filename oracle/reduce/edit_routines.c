/* Edits that move code out of the functions and boxes that hold it. */
#include "oracle/reduce/edit.h"

static bool is_routine(const Node *node) {
    return node->kind == NODE_FUNCTION || node->kind == NODE_METHOD ||
           node->kind == NODE_CONSTRUCTOR || node->kind == NODE_PROPERTY;
}

static bool is_call(const Node *node) {
    return node->kind == NODE_CALL || node->kind == NODE_METHOD_CALL;
}

static void replace_me(const Draft *draft, Node *node, const Node *receiver) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (node_child(node, index)->kind == NODE_ME) {
            node->children.items[index] = node_clone(draft->compilation, receiver);
        } else {
            replace_me(draft, node_child(node, index), receiver);
        }
    }
}

/* A block that declares the parameters, from `call` or else as 0, and then runs the body. A final
 * `return` becomes a statement of kind `ending`. */
static Node *body_as_block(const Draft *draft, const Site *routine, const Node *call,
                           NodeKind ending) {
    Compilation *compilation = draft->compilation;
    Node *body = node_clone(compilation, node_child(routine->node, 0));
    bool has_receiver = call && call->kind == NODE_METHOD_CALL;
    if (has_receiver) {
        replace_me(draft, body, node_child(call, 0));
    } else if (routine->parent->node->flags & FLAG_STATIC) {
        replace_me(draft, body,
                   draft_node(draft, NODE_NAME, routine->parent->node->name, NULL, NULL));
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

/* The body of a routine becomes the program's top-level statements, in place of its entry. */
EditResult promote_body(const Draft *draft, const Site *site, uint32_t variant) {
    enum { ENDINGS = 2, MOST_CALLS = 2 };
    if (!is_routine(site->node) || draft->reduction->keep_main_box ||
        variant >= ENDINGS * MOST_CALLS) {
        return EDIT_DONE;
    }
    const Site *call = find_site(draft, is_call, site->node->name, variant / ENDINGS);
    if (!call && variant >= ENDINGS) {
        return EDIT_DONE;
    }
    Node *body = body_as_block(draft, site, call ? call->node : NULL,
                               variant % ENDINGS ? NODE_RETURN : NODE_PRINT);
    site_splice(draft, site, (NodeList){0});
    Node *program = draft->sites->node;
    remove_entry(program);
    for (uint32_t index = 0; index < body->children.count; index++) {
        node_add(draft->compilation, program, node_child(body, index));
    }
    rename_main_box(draft, program);
    return EDIT_MADE;
}

/* The only call of a routine becomes its body, or the statement around that call does. */
EditResult inline_call(const Draft *draft, const Site *site, uint32_t variant) {
    if (!is_call(site->node) || variant > 1) {
        return EDIT_DONE;
    }
    const Site *routine = find_site(draft, is_routine, site->node->name, 0);
    if (!routine || (site > routine && site < routine + routine->size)) {
        return EDIT_DONE;
    }
    if (variant == 0) {
        const Site *statement = site;
        while (statement && !site_is_listed_statement(statement)) {
            statement = statement->parent;
        }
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
    replace_me(draft, method, draft_node(draft, NODE_NAME, site->parent->node->name, NULL, NULL));
    site_splice(draft, site, (NodeList){0});
    VECTOR_INSERT(&draft->compilation->arena, &draft->sites->node->children, 0, method);
    return EDIT_MADE;
}
