#include "compiler/syntax/ast.h"

#include "compiler/support/limits.h"

const char *node_kind_name(NodeKind kind) {
#define AS_NAME(name, text) text,
    static const char *const names[] = {NODE_KINDS(AS_NAME)};
    return names[kind];
}

Node *node_new(Compilation *compilation, NodeKind kind, Span span) {
    Node *node = ARENA_NEW(&compilation->arena, Node);
    node->kind = kind;
    node->span = span;
    return node;
}

Node *node_add(Compilation *compilation, Node *parent, Node *child) {
    VECTOR_PUSH(&compilation->arena, &parent->children, child);
    return parent;
}

Node *node_new_named(Compilation *compilation, NodeKind kind, Span span, const Symbol *name) {
    Node *node = node_new(compilation, kind, span);
    node->name = name;
    return node;
}

Node *node_wrap(Compilation *compilation, NodeKind kind, Node *child) {
    return node_add(compilation, node_new(compilation, kind, child->span), child);
}

const Symbol *fresh_name(Compilation *compilation, Text stem) {
    Text name = stem;
    /* Counting on from the table's size makes a clash rare, however many names are asked for. */
    for (uint32_t number = compilation->symbols.count; symbol_find(&compilation->symbols, name);
         number++) {
        name = text_format(&compilation->arena, "%.*s_%u", TEXT_ARGUMENTS(stem), number);
    }
    return intern(compilation, name);
}

Node *node_clone(Compilation *compilation, const Node *node) {
    Node *copy = arena_copy(&compilation->arena, node, sizeof *node);
    if (node->name) {
        copy->name = intern(compilation, node->name->text);
    }
    if (node->kind == NODE_FROM_CALL) {
        copy->parent = intern(compilation, node->parent->text);
    }
    copy->children = (NodeList){0};
    VECTOR_RESERVE(&compilation->arena, &copy->children, node->children.count);
    for (uint32_t index = 0; index < node->children.count; index++) {
        node_add(compilation, copy, node_clone(compilation, node_child(node, index)));
    }
    return copy;
}

static const Node *first_too_deep(const Node *node, uint32_t levels_left) {
    const Node *found = levels_left ? NULL : node;
    for (uint32_t index = 0; !found && index < node->children.count; index++) {
        found = first_too_deep(node_child(node, index), levels_left - 1);
    }
    return found;
}

bool tree_check_depth(Compilation *compilation, const Node *tree) {
    const Node *node = first_too_deep(tree, LIMIT_TREE_DEPTH);
    return !node || report_error(compilation, DIAGNOSTIC_INPUT, node->span, TOO_DEEP_FORMAT,
                                 LIMIT_TREE_DEPTH);
}
