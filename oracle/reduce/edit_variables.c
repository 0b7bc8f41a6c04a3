/* Edits that remove a declaration together with all that depends on it. They go by names, not by
 * scopes: where that is wrong, the candidate is merely rejected. */
#include "oracle/reduce/edit.h"

static bool is_use_of(const Node *node, const Symbol *name) {
    return node->kind == NODE_NAME && node->name == name;
}

static bool assigns(const Node *node, const Symbol *name) {
    return (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE ||
            node->kind == NODE_ASSIGN_VALUE) &&
           is_use_of(node_child(node, 0), name);
}

/* In the children from `first` on, puts `value` for each use of `name`. Unless `value` is another
 * variable, assignments to `name` go too. */
static void substitute(const Draft *draft, Node *parent, uint32_t first, const Symbol *name,
                       const Node *value) {
    for (uint32_t index = parent->children.count; index-- > first;) {
        Node **child = &parent->children.items[index];
        if (value->kind != NODE_NAME && assigns(*child, name) && node_is_statement(*child)) {
            VECTOR_REMOVE(&parent->children, index);
            continue;
        }
        while (value->kind != NODE_NAME && assigns(*child, name)) {
            *child = node_child(*child, 1);
        }
        if (is_use_of(*child, name)) {
            *child = draft_copy(draft, value);
        } else {
            substitute(draft, *child, 0, name, value);
        }
    }
}

/* Its uses become its first value, 0, 1, or an earlier variable. */
EditResult remove_variable(const Draft *draft, const Site *site, uint32_t variant) {
    enum { BY_VALUE = 3, MOST_MERGES = 4 };
    Node *local = site->node;
    if (local->kind != NODE_LOCAL || !site_is_listed_statement(site) ||
        variant >= BY_VALUE + MOST_MERGES) {
        return EDIT_DONE;
    }
    const Node *value = NULL;
    if (variant == 0) {
        value = node_optional_child(local, 0);
    } else if (variant < BY_VALUE) {
        value = draft_integer(draft, variant - 1);
    } else {
        const Symbol *other = earlier_variable(site, variant - BY_VALUE);
        value = other ? draft_name(draft, other) : NULL;
    }
    if (!value) {
        return EDIT_SKIPPED;
    }
    substitute(draft, site->parent->node, site->position + 1, local->name, value);
    site_splice(draft, site, (NodeList){0});
    return EDIT_MADE;
}

/* Where a call's arguments start among its children, or NO_ID if it cannot be to `routine`. */
static uint32_t first_argument(const Node *call, const Site *routine) {
    if (routine->node->kind == NODE_CONSTRUCTOR) {
        return call->kind == NODE_NEW && call->name == routine->parent->node->name ? 0 : NO_ID;
    }
    if (call->name != routine->node->name) {
        return NO_ID;
    }
    return call->kind == NODE_METHOD_CALL                            ? 1
           : call->kind == NODE_CALL || call->kind == NODE_FROM_CALL ? 0
                                                                     : NO_ID;
}

/* Each call loses that argument. The parameter becomes a local that starts as one of them. */
EditResult remove_parameter(const Draft *draft, const Site *site, uint32_t variant) {
    enum { MOST_VALUES = 3 };
    if (site->node->kind != NODE_PARAMETER || site->parent->node->kind == NODE_TYPE_PATTERN ||
        variant >= MOST_VALUES) {
        return EDIT_DONE;
    }
    Node *routine = site->parent->node;
    Node *value = draft_integer(draft, 0);
    uint32_t calls = 0;
    for (uint32_t index = 0; index < draft->sites->size; index++) {
        Node *call = draft->sites[index].node;
        uint32_t first = first_argument(call, site->parent);
        if (first != NO_ID && call->children.count - first == routine->children.count - 1) {
            uint32_t position = first + site->position - 1;
            value = ++calls == variant ? node_child(call, position) : value;
            call->flags &= (uint8_t)~FLAG_PIPED;
            VECTOR_REMOVE(&call->children, position);
        }
    }
    VECTOR_INSERT(&draft->compilation->arena, &node_child(routine, 0)->children, 0,
                  draft_node(draft, NODE_LOCAL, site->node->name, value, NULL));
    site_splice(draft, site, (NodeList){0});
    return calls < variant ? EDIT_SPOILED : EDIT_MADE;
}
