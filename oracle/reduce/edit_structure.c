/* Edits that cut a part out, or put an inner part in place of the whole. */
#include "compiler/support/id_map.h"
#include "oracle/reduce/edit.h"

/* The children from `first` up to `end` can be left out. */
typedef struct {
    uint32_t first;
    uint32_t end;
} Droppable;

static Droppable droppable_children(const Node *node) {
    uint32_t count = node->children.count;
    switch (node->kind) {
    case NODE_PROGRAM:
    case NODE_BOX:
    case NODE_BLOCK:
    case NODE_BLOCK_VALUE:
    case NODE_ARRAY:
    case NODE_MAP:
    case NODE_NEW:
    case NODE_FROM_CALL:
    case NODE_LOCAL:
    case NODE_RETURN:
    case NODE_FIELD_DECLARATION:
        return (Droppable){node->flags & FLAG_SUGAR && node->kind == NODE_LOCAL, count};
    case NODE_CALL:
        return (Droppable){(node->flags & FLAG_PIPED) != 0, count};
    case NODE_METHOD_CALL:
        return (Droppable){1 + ((node->flags & FLAG_PIPED) != 0), count};
    case NODE_LOOP:
        return (Droppable){1 + ((node->flags & FLAG_SUGAR) != 0), count};
    case NODE_PATTERN:
        return (Droppable){1, count};
    case NODE_MATCH:
        return (Droppable){1, count - 1};
    case NODE_IF:
    case NODE_ARM:
        return (Droppable){2, count};
    default:
        return (Droppable){0, 0};
    }
}

/* Runs of all, half, a quarter... of them, until there would be more than `most_runs`. Later ones
 * go first, as they use the earlier ones. Past the last variant the run is empty. */
static Droppable run_to_drop(const Node *node, uint32_t variant, uint32_t most_runs) {
    Droppable range = droppable_children(node);
    uint32_t count = range.end > range.first ? range.end - range.first : 0;
    for (uint32_t size = count; size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
        uint32_t runs = (count + size - 1) / size;
        if (runs > most_runs) {
            break;
        }
        if (variant < runs) {
            uint32_t end = range.end - variant * size;
            return (Droppable){end - range.first > size ? end - size : range.first, end};
        }
        variant -= runs;
    }
    return (Droppable){0, 0};
}

static EditResult drop_run(Node *node, Droppable run) {
    if (run.first == run.end) {
        return EDIT_DONE;
    }
    NodeList *children = &node->children;
    memmove(children->items + run.first, children->items + run.end,
            (children->count - run.end) * sizeof *children->items);
    children->count -= run.end - run.first;
    return EDIT_MADE;
}

EditResult drop_children(const Draft *draft, const Site *site, uint32_t variant) {
    if (draft->reduction->literals_only && !site->parent) {
        return EDIT_DONE;
    }
    return drop_run(site->node, run_to_drop(site->node, variant, UINT32_MAX));
}

static bool uses_one_of(const Node *node, const IdMap *names) {
    bool uses = node->kind == NODE_NAME || node->kind == NODE_CALL || node->kind == NODE_NEW;
    return uses && id_map_get(names, node->name->id) != NO_ID;
}

/* A statement that is only a use of one of the names, or an assignment to it, goes. Elsewhere a 0
 * stands in. */
static void remove_uses(const Draft *draft, Node *parent, const IdMap *names) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < parent->children.count; index++) {
        Node *child = node_child(parent, index);
        bool is_simple = child->kind >= NODE_EXPRESSION && child->kind <= NODE_UPDATE &&
                         child->kind != NODE_LOCAL && child->kind != NODE_NOWAIT;
        if (is_simple && uses_one_of(node_child(child, 0), names)) {
            continue;
        }
        if (uses_one_of(child->kind == NODE_ASSIGN_VALUE ? node_child(child, 0) : child, names)) {
            child = draft_integer(draft, 0);
        }
        remove_uses(draft, child, names);
        parent->children.items[kept++] = child;
    }
    parent->children.count = kept;
}

/* Halves and quarters of a long list, together with the uses of what they declare. Without that, a
 * large program could only be taken apart from its loose ends. */
EditResult drop_with_uses(const Draft *draft, const Site *site, uint32_t variant) {
    enum { LONG_LIST = 8, MOST_RUNS = 4 };
    Node *node = site->node;
    if (node->children.count < LONG_LIST) {
        return EDIT_DONE;
    }
    Droppable run = run_to_drop(node, variant + 1, MOST_RUNS);
    IdMap names = {0};
    for (uint32_t index = run.first; index < run.end; index++) {
        const Node *child = node_child(node, index);
        if (child->name && !node_is_expression(child) && child->kind != NODE_FOR) {
            id_map_set(&draft->compilation->arena, &names, child->name->id, index);
        }
    }
    if (drop_run(node, run) == EDIT_DONE) {
        return EDIT_DONE;
    }
    remove_uses(draft, node, &names);
    return EDIT_MADE;
}

enum { NEAR_DEPTH = 3 };

/* The descendant number `variant` among those at most NEAR_DEPTH below `site`, or NULL. */
static const Site *near_descendant(const Site *site, uint32_t variant) {
    for (const Site *inner = site + 1; inner < site + site->size;) {
        uint32_t depth = 0;
        for (const Site *above = inner; above != site; above = above->parent) {
            depth++;
        }
        if (variant-- == 0) {
            return inner;
        }
        bool is_statement_list = inner->node->kind == NODE_BLOCK;
        inner += depth < NEAR_DEPTH && !is_statement_list ? 1 : inner->size;
    }
    return NULL;
}

/* A statement becomes the statements of one of its blocks, or prints one of its operands. */
EditResult unwrap_statement(const Draft *draft, const Site *site, uint32_t variant) {
    if (!site_is_listed_statement(site)) {
        return EDIT_DONE;
    }
    const Site *inner =
        site->node->kind == NODE_BLOCK ? (variant ? NULL : site) : near_descendant(site, variant);
    if (!inner) {
        return EDIT_DONE;
    }
    Node *node = inner->node;
    if (node->kind == NODE_BLOCK || node->kind == NODE_BLOCK_VALUE) {
        site_splice(draft, site, node->children);
    } else if (node_is_statement(node)) {
        site_replace(site, node);
    } else if (node_is_expression(node) && !node_is_literal(node)) {
        site_replace(site, draft_node(draft, NODE_PRINT, NULL, node, NULL));
    } else {
        return EDIT_SKIPPED;
    }
    return EDIT_MADE;
}

EditResult hoist_operand(const Draft *draft, const Site *site, uint32_t variant) {
    (void)draft;
    const Site *inner = site_is_operand(site) ? near_descendant(site, variant) : NULL;
    if (!inner) {
        return EDIT_DONE;
    }
    if (!node_is_expression(inner->node)) {
        return EDIT_SKIPPED;
    }
    site_replace(site, inner->node);
    return EDIT_MADE;
}
