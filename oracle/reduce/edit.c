#include "oracle/reduce/edit.h"

static uint32_t count_nodes(const Node *node) {
    uint32_t count = 1;
    for (uint32_t index = 0; index < node->children.count; index++) {
        count += count_nodes(node_child(node, index));
    }
    return count;
}

static void fill_sites(Site *site) {
    site->size = 1;
    for (uint32_t index = 0; index < site->node->children.count; index++) {
        Site *child = site + site->size;
        *child = (Site){node_child(site->node, index), site, index};
        fill_sites(child);
        site->size += child->size;
    }
}

const Site *list_sites(Compilation *compilation, Node *root) {
    Site *sites = ARENA_ARRAY(&compilation->arena, Site, count_nodes(root));
    sites->node = root;
    fill_sites(sites);
    return sites;
}

bool site_is_operand(const Site *site) {
    if (!site->parent || !node_is_expression(site->node)) {
        return false;
    }
    NodeKind parent = site->parent->node->kind;
    bool assigns = parent == NODE_ASSIGN || parent == NODE_UPDATE || parent == NODE_ASSIGN_VALUE;
    return parent != NODE_PATTERN && !(assigns && site->position == 0);
}

bool site_is_listed_statement(const Site *site) {
    NodeKind parent = site->parent ? site->parent->node->kind : NODE_NULL;
    return node_is_statement(site->node) &&
           (parent == NODE_BLOCK || parent == NODE_BLOCK_VALUE || parent == NODE_PROGRAM);
}

const Site *enclosing_statement(const Site *site) {
    while (site && !site_is_listed_statement(site)) {
        site = site->parent;
    }
    return site;
}

const Symbol *earlier_variable(const Site *site, uint32_t skipped) {
    for (; site->parent; site = site->parent) {
        for (uint32_t index = site->position; index-- > 0;) {
            const Node *sibling = node_child(site->parent->node, index);
            if (sibling->kind == NODE_LOCAL && skipped-- == 0) {
                return sibling->name;
            }
        }
    }
    return NULL;
}

void site_replace(const Site *site, Node *replacement) {
    site->parent->node->children.items[site->position] = replacement;
}

void site_splice(const Draft *draft, const Site *site, NodeList nodes) {
    Node *parent = site->parent->node;
    NodeList old = parent->children;
    parent->children = (NodeList){0};
    for (uint32_t index = 0; index < old.count; index++) {
        if (index != site->position) {
            node_add(draft->compilation, parent, old.items[index]);
            continue;
        }
        for (uint32_t added = 0; added < nodes.count; added++) {
            node_add(draft->compilation, parent, nodes.items[added]);
        }
    }
}

Node *draft_node(const Draft *draft, NodeKind kind, const Symbol *name, Node *first, Node *second) {
    Node *node = node_new(draft->compilation, kind, (Span){0});
    node->name = name;
    if (first) {
        node_add(draft->compilation, node, first);
    }
    return second ? node_add(draft->compilation, node, second) : node;
}

Node *draft_integer(const Draft *draft, int64_t value) {
    Node *node = draft_node(draft, NODE_INT, NULL, NULL, NULL);
    node->integer = value;
    return node;
}

Node *draft_name(const Draft *draft, const Symbol *name) {
    return draft_node(draft, NODE_NAME, name, NULL, NULL);
}

Node *draft_binary(const Draft *draft, Operator operation, Node *left, Node *right) {
    Node *node = draft_node(draft, NODE_BINARY, NULL, left, right);
    node->operation = (uint8_t)operation;
    return node;
}

Node *draft_copy(const Draft *draft, const Node *node) {
    return node_clone(draft->compilation, node);
}

Node *draft_opposite(const Draft *draft, Node *test) {
    static const Operator opposites[OPERATOR_COUNT] = {
        [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,    [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
        [OPERATOR_LESS] = OPERATOR_GREATER_EQUAL, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS,
        [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER, [OPERATOR_GREATER] = OPERATOR_LESS_EQUAL,
    };
    if (test->kind == NODE_NOT) {
        return node_child(test, 0);
    }
    if (test->kind == NODE_BINARY && operator_compares(test->operation)) {
        return draft_binary(draft, opposites[test->operation], node_child(test, 0),
                            node_child(test, 1));
    }
    return draft_binary(draft, OPERATOR_EQUAL, test,
                        draft_node(draft, NODE_BOOL, NULL, NULL, NULL));
}
