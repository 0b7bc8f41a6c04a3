/* Edits that cut a part out, or put an inner part in place of the whole. */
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

/* Runs of all, half, a quarter... of them. Later ones go first, as they use the earlier ones. */
EditResult drop_children(const Draft *draft, const Site *site, uint32_t variant) {
    Droppable range = droppable_children(site->node);
    uint32_t count = range.end > range.first ? range.end - range.first : 0;
    if (draft->reduction->literals_only && !site->parent) {
        return EDIT_DONE;
    }
    for (uint32_t size = count; size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
        uint32_t runs = (count + size - 1) / size;
        if (variant >= runs) {
            variant -= runs;
            continue;
        }
        uint32_t end = range.end - variant * size;
        uint32_t start = end - range.first > size ? end - size : range.first;
        NodeList *children = &site->node->children;
        memmove(children->items + start, children->items + end,
                (children->count - end) * sizeof *children->items);
        children->count -= end - start;
        return EDIT_MADE;
    }
    return EDIT_DONE;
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
