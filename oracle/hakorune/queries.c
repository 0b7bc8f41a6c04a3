#include "oracle/hakorune/queries.h"

bool tree_holds(const Node *node, bool (*test)(const Node *)) {
    bool found = test(node);
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = tree_holds(node_child(node, index), test);
    }
    return found;
}

bool tree_assigns(const Node *node, const Symbol *name) {
    bool is_assignment =
        node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node->kind == NODE_ASSIGN_VALUE;
    bool found =
        is_assignment &&
        (!name || (node_child(node, 0)->kind == NODE_NAME && node_child(node, 0)->name == name));
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = tree_assigns(node_child(node, index), name);
    }
    return found;
}

bool mentions_assigned(const Node *node, const Node *code, const Symbol *except) {
    bool found = node->kind == NODE_NAME && node->name != except && tree_assigns(code, node->name);
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = mentions_assigned(node_child(node, index), code, except);
    }
    return found;
}

static const Symbol *first_variable(const Node *node) {
    const Symbol *name =
        node->kind == NODE_NAME && node->binding != BINDING_BOX ? node->name : NULL;
    for (uint32_t index = 0; !name && index < node->children.count; index++) {
        name = first_variable(node_child(node, index));
    }
    return name;
}

const Symbol *loop_variable(const Node *loop) {
    return loop->children.count > 1 ? first_variable(node_child(loop, 1)) : NULL;
}

bool loop_is_endless(const Node *loop) {
    const Node *test = node_optional_child(loop, 1);
    return !test || (test->kind == NODE_BOOL && test->integer);
}
