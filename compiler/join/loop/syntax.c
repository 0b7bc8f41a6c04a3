/* The questions that need a walk over the tree. */
#include "compiler/join/loop/syntax.h"

bool mentions_variable(const Node *node, uint32_t variable) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (mentions_variable(node_child(node, index), variable)) {
            return true;
        }
    }
    return is_variable(node, variable);
}

bool holds_jump(const Node *node, NodeKind kind) {
    bool is_loop = node->kind == NODE_LOOP || node->kind == NODE_FOR;
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *child = node_child(node, index);
        if (!(is_loop && child == loop_body(node)) && holds_jump(child, kind)) {
            return true;
        }
    }
    return node->kind == kind;
}
