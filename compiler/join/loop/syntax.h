/* Questions about the syntax of a loop, whose names are resolved. */
#pragma once

#include "compiler/syntax/ast.h"

static inline bool names_variable(const Node *node) {
    return node->kind == NODE_NAME && node->binding == BINDING_VARIABLE;
}

static inline bool is_variable(const Node *node, uint32_t variable) {
    return names_variable(node) && node->binding_index == variable;
}

static inline bool is_number(const Node *node) {
    return node->kind == NODE_INT || node->kind == NODE_FLOAT;
}

/* The literal in `variable * BASE`, or NULL. */
static inline const Node *scaled_base(const Node *node, uint32_t variable) {
    bool scales = node->kind == NODE_BINARY && node->operation == OPERATOR_MULTIPLY &&
                  is_variable(node_child(node, 0), variable) && is_number(node_child(node, 1));
    return scales ? node_child(node, 1) : NULL;
}

/* The variable that this node itself assigns, or NO_ID. */
static inline uint32_t assigned_variable(const Node *node) {
    bool assigns =
        node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node->kind == NODE_ASSIGN_VALUE;
    return assigns && names_variable(node_child(node, 0)) ? node_child(node, 0)->binding_index
                                                          : NO_ID;
}

static inline const Node *loop_body(const Node *loop) {
    return node_child(loop, loop->kind == NODE_FOR ? 2 : 0);
}

/* NULL for `loop { }`, `loop(true)` and `for`. */
static inline const Node *loop_header_test(const Node *loop) {
    const Node *test = loop->kind == NODE_LOOP ? node_optional_child(loop, 1) : NULL;
    return test && test->kind == NODE_BOOL && test->integer ? NULL : test;
}

/* Whether the variable is read or assigned anywhere in `node`. */
bool mentions_variable(const Node *node, uint32_t variable);
/* Whether `node` holds a BREAK or a CONTINUE, as `kind` says, for the loop around it. */
bool holds_jump(const Node *node, NodeKind kind);
