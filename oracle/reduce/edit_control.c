/* Edits that say the same with plainer control flow. Many make the program longer, and pay only by
 * ridding it of a telling construct. */
#include "oracle/reduce/edit.h"

static bool is_loop(const Node *node) {
    return node->kind == NODE_LOOP || node->kind == NODE_FOR;
}

static Node *block_of(const Draft *draft, Node *first, Node *second) {
    return draft_node(draft, NODE_BLOCK, NULL, first, second);
}

/* A block is opened, as it would be one more construct to get rid of. */
static void add_statements(const Draft *draft, Node *block, Node *part) {
    NodeList statements = part->kind == NODE_BLOCK ? part->children : (NodeList){&part, 1, 1};
    for (uint32_t index = 0; index < statements.count; index++) {
        node_add(draft->compilation, block, statements.items[index]);
    }
}

static bool leaves_loop(const Node *node) {
    bool leaves = node->kind == NODE_BREAK || node->kind == NODE_CONTINUE;
    for (uint32_t index = 0; !leaves && !is_loop(node) && index < node->children.count; index++) {
        leaves = leaves_loop(node_child(node, index));
    }
    return leaves;
}

/* Drops the enclosing loop's jumps, or with `whole` the outermost statements that hold them. */
static void drop_jumps(Node *node, bool whole) {
    for (uint32_t index = node->children.count; !is_loop(node) && index-- > 0;) {
        Node *child = node_child(node, index);
        if (leaves_loop(child) && (whole || child->children.count == 0)) {
            VECTOR_REMOVE(&node->children, index);
        } else {
            drop_jumps(child, false);
        }
    }
}

/* One pass of the body, or the body twice, with no loop around it. It stays a block only where its
 * locals need one. */
EditResult run_loop_once(const Draft *draft, const Site *site, uint32_t variant) {
    enum { WITHOUT_EXITS, WITHOUT_JUMPS, AS_BLOCK, TWICE };
    Node *loop = site->node;
    if (!is_loop(loop) || !site_is_listed_statement(site) || variant > TWICE) {
        return EDIT_DONE;
    }
    Node *body = node_child(loop, loop->kind == NODE_FOR ? 2 : 0);
    drop_jumps(body, variant == WITHOUT_EXITS);
    if (loop->kind == NODE_FOR) {
        VECTOR_INSERT(&draft->compilation->arena, &body->children, 0,
                      draft_node(draft, NODE_LOCAL, loop->name, node_child(loop, 0), NULL));
    }
    if (variant < AS_BLOCK) {
        site_splice(draft, site, body->children);
    } else {
        site_replace(site,
                     variant == TWICE ? block_of(draft, body, draft_copy(draft, body)) : body);
    }
    return EDIT_MADE;
}

/* In a loop with no header, an `if` that breaks gives its test to the header. */
EditResult move_test_to_header(const Draft *draft, const Site *site, uint32_t variant) {
    enum { FORMS = 3 };
    const Site *loop = site->node->kind == NODE_IF ? site->parent->parent : NULL;
    if (!loop || loop->node->kind != NODE_LOOP || variant >= FORMS || !leaves_loop(site->node)) {
        return EDIT_DONE;
    }
    Node *test = node_child(site->node, 0);
    loop->node->children.count = 1;
    node_add(draft->compilation, loop->node,
             variant == 0   ? test
             : variant == 1 ? draft_binary(draft, OPERATOR_EQUAL, test, draft_integer(draft, 0))
                            : draft_opposite(draft, test));
    VECTOR_REMOVE(&site->node->children, 0);
    site->node->kind = NODE_BLOCK;
    drop_jumps(site->node, false);
    return EDIT_MADE;
}

/* The two blocks of an `if` or a cleanup run one after the other, in either order. A `fini` runs
 * at the end of its block, but ahead of a `return` there. */
EditResult run_in_sequence(const Draft *draft, const Site *site, uint32_t variant) {
    Node *node = site->node;
    uint32_t count = node->children.count;
    if (variant > 1 || !site_is_listed_statement(site)) {
        return EDIT_DONE;
    }
    if (node->kind == NODE_FINI && variant == 0) {
        NodeList *around = &site->parent->node->children;
        uint32_t end = around->count - 1 - (VECTOR_LAST(around)->kind == NODE_RETURN);
        memmove(around->items + site->position, around->items + site->position + 1,
                (end - site->position) * sizeof *around->items);
        site_splice(draft, &(Site){node, site->parent, end}, node_child(node, 0)->children);
        return EDIT_MADE;
    }
    if (node->kind != NODE_CLEANUP && (node->kind != NODE_IF || count < 3)) {
        return EDIT_DONE;
    }
    Node *both = block_of(draft, NULL, NULL);
    add_statements(draft, both, node_child(node, count - 2 + variant));
    add_statements(draft, both, node_child(node, count - 1 - variant));
    site_splice(draft, site, both->children);
    return EDIT_MADE;
}

/* `if c { a; continue } b` becomes `if c { a } else { b }`, and likewise for any other way out. */
EditResult jump_to_else(const Draft *draft, const Site *site, uint32_t variant) {
    Node *node = site->node;
    if (node->kind != NODE_IF || node->children.count > 2 || variant > 0 ||
        !site_is_listed_statement(site) || !site->parent->parent) {
        return EDIT_DONE;
    }
    NodeList *taken = &node_child(node, 1)->children;
    NodeKind last = taken->count ? VECTOR_LAST(taken)->kind : NODE_BLOCK;
    if (last < NODE_BREAK || last > NODE_RETURN) {
        return EDIT_DONE;
    }
    taken->count--;
    Node *rest = block_of(draft, NULL, NULL);
    NodeList *around = &site->parent->node->children;
    for (uint32_t index = site->position + 1; index < around->count; index++) {
        node_add(draft->compilation, rest, around->items[index]);
    }
    around->count = site->position + 1;
    node_add(draft->compilation, node, rest);
    return EDIT_MADE;
}

static Node *assignment_block(const Draft *draft, const Symbol *name, Node *value) {
    return block_of(draft, draft_node(draft, NODE_ASSIGN, NULL, draft_name(draft, name), value),
                    NULL);
}

/* Adds to `statements` what computes the expression, and returns its value. NULL, with nothing
 * changed, if it is not one that holds statements or branches. */
static Node *as_statements(const Draft *draft, Node *node, Node *statements) {
    Compilation *compilation = draft->compilation;
    Node *first = node_optional_child(node, 0);
    Node *second = node_optional_child(node, 1);
    if (node->kind == NODE_ASSIGN_VALUE) {
        node_add(compilation, statements, draft_node(draft, NODE_ASSIGN, NULL, first, second));
        return draft_copy(draft, first);
    }
    if (node->kind == NODE_BLOCK_VALUE) {
        statements->children = node->children;
        bool has_value = first && VECTOR_LAST(&node->children)->kind == NODE_EXPRESSION;
        return has_value ? node_child(VECTOR_POP(&statements->children), 0)
                         : draft_integer(draft, 0);
    }
    if (node->kind < NODE_AND || node->kind > NODE_TERNARY) {
        return NULL;
    }
    const Symbol *name = fresh_name(compilation, TEXT("chosen"));
    Node *other = node->kind == NODE_TERNARY ? node_child(node, 2) : draft_integer(draft, 0);
    bool on_truth = node->kind == NODE_AND || node->kind == NODE_TERNARY;
    Node *choice = draft_node(draft, NODE_IF, NULL, first,
                              assignment_block(draft, name, on_truth ? second : other));
    node_add(compilation, choice, assignment_block(draft, name, on_truth ? other : second));
    node_add(compilation, statements, draft_node(draft, NODE_LOCAL, name, NULL, NULL));
    node_add(compilation, statements, choice);
    return draft_name(draft, name);
}

/* What an expression does moves into statements: ahead of the statement that holds it, in place of
 * that statement, or into the body of the loop whose header it is in. */
EditResult spill_expression(const Draft *draft, const Site *site, uint32_t variant) {
    enum { AHEAD, INSTEAD, AT_END_OF_BODY, AS_ONLY_PASS };
    const Site *statement = site_is_operand(site) ? enclosing_statement(site) : NULL;
    if (!statement || variant > (statement->node->kind == NODE_LOOP ? AS_ONLY_PASS : INSTEAD)) {
        return EDIT_DONE;
    }
    Node *spilled = block_of(draft, NULL, NULL);
    Node *value = as_statements(draft, site->node, spilled);
    if (!value) {
        return EDIT_DONE;
    }
    site_replace(site, value);
    if (variant <= INSTEAD) {
        if (variant == AHEAD) {
            node_add(draft->compilation, spilled, statement->node);
        }
        site_splice(draft, statement, spilled->children);
        return EDIT_MADE;
    }
    Node *body = node_add(draft->compilation, node_child(statement->node, 0), spilled);
    if (variant == AS_ONLY_PASS) {
        node_add(draft->compilation, body, draft_node(draft, NODE_BREAK, NULL, NULL, NULL));
        statement->node->children.count = 1;
        statement->node->flags = 0;
    }
    return EDIT_MADE;
}
