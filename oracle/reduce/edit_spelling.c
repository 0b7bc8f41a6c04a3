/* Edits that put a plainer construct in place of a fancier one. */
#include "compiler/support/memory.h"
#include "oracle/reduce/edit.h"

/* With the step first, `continue` cannot skip it. */
static Node *for_as_loop(const Draft *draft, Node *node, bool step_first) {
    Node *counter = draft_name(draft, node->name);
    Node *body = node_child(node, 2);
    Node *step = draft_node(
        draft, NODE_ASSIGN, NULL, draft_copy(draft, counter),
        draft_binary(draft, OPERATOR_ADD, draft_copy(draft, counter), draft_integer(draft, 1)));
    VECTOR_INSERT(&draft->compilation->arena, &body->children,
                  step_first ? 0 : body->children.count, step);
    return draft_node(draft, NODE_BLOCK, NULL,
                      draft_node(draft, NODE_LOCAL, node->name, node_child(node, 0), NULL),
                      draft_node(draft, NODE_LOOP, NULL, body,
                                 draft_binary(draft, OPERATOR_LESS, counter, node_child(node, 1))));
}

static Node *as_operator(const Draft *draft, Node *node, uint32_t variant) {
    static const Operator plain[] = {OPERATOR_ADD, OPERATOR_SUBTRACT, OPERATOR_DIVIDE,
                                     OPERATOR_EQUAL, OPERATOR_LESS};
    Node *right = node_optional_child(node, 1);
    return variant < COUNT_OF(plain) ? draft_binary(draft, plain[variant], node_child(node, 0),
                                                    right ? right : draft_integer(draft, 0))
                                     : NULL;
}

static Node *with_kind(Node *node, NodeKind kind) {
    node->kind = kind;
    return node;
}

static Node *as_method_call(const Draft *draft, Node *receiver, const char *name, Node *argument) {
    return draft_node(draft, NODE_METHOD_CALL, intern(draft->compilation, text_of(name)), receiver,
                      argument);
}

static Node *method_respelled(const Draft *draft, Node *call, uint32_t variant) {
    Node *receiver = node_child(call, 0);
    Node *argument = node_optional_child(call, 1);
    if (variant == 0) {
        return as_method_call(draft, receiver, "length", NULL);
    }
    if (variant > 1 || !argument || !text_is(call->name->text, "charAt")) {
        return NULL;
    }
    Node *end = draft_copy(draft, argument);
    bool looks_back = end->kind == NODE_BINARY && end->operation == OPERATOR_SUBTRACT;
    return node_add(draft->compilation, as_method_call(draft, receiver, "substring", argument),
                    looks_back ? node_child(end, 0)
                               : draft_binary(draft, OPERATOR_ADD, end, draft_integer(draft, 1)));
}

/* One arm against the last, chosen by 0 or by 1. */
static Node *match_as_ternary(const Draft *draft, Node *match, uint32_t variant) {
    Node *arm = node_optional_child(match, 1 + variant / 2);
    if (!arm) {
        return NULL;
    }
    Node *ternary = draft_node(draft, NODE_TERNARY, NULL, draft_integer(draft, variant % 2),
                               draft_copy(draft, node_child(arm, 1)));
    return node_add(draft->compilation, ternary, node_child(VECTOR_LAST(&match->children), 1));
}

/* Only the `else` side is kept: under the same condition, a true one, or the opposite. */
static Node *else_side_alone(const Draft *draft, Node *node, uint32_t variant) {
    Node *side = node_optional_child(node, 2);
    if (!side || side->kind != NODE_BLOCK || variant > 2) {
        return NULL;
    }
    Node *test = node_child(node, 0);
    test = variant == 0   ? test
           : variant == 1 ? draft_integer(draft, 1)
                          : draft_opposite(draft, test);
    return draft_node(draft, NODE_IF, NULL, test, side);
}

/* For constructs with one plainer form. NULL for the rest. */
static Node *plainer_form(const Draft *draft, const Site *site) {
    Node *node = site->node;
    Node *first = node_optional_child(node, 0);
    Node *second = node_optional_child(node, 1);
    switch (node->kind) {
    case NODE_UPDATE:
        return draft_node(draft, NODE_ASSIGN, NULL, first,
                          draft_binary(draft, node->operation, draft_copy(draft, first), second));
    case NODE_NOWAIT:
        return with_kind(node, NODE_LOCAL);
    case NODE_LOOP:
        return second && site_is_listed_statement(site)
                   ? draft_node(draft, NODE_IF, NULL, second, first)
                   : NULL;
    case NODE_INDEX:
        return site_is_operand(site) ? as_method_call(draft, first, "get", second) : NULL;
    case NODE_NEW:
        return text_is(node->name->text, "MapBox") ? draft_node(draft, NODE_MAP, NULL, NULL, NULL)
                                                   : NULL;
    default:
        return NULL;
    }
}

static Node *respelled(const Draft *draft, const Site *site, uint32_t variant) {
    Node *node = site->node;
    switch (node->kind) {
    case NODE_OR:
    case NODE_COALESCE:
        return variant == 0 ? with_kind(node, NODE_AND) : as_operator(draft, node, variant - 1);
    case NODE_NOT:
        return variant == 0 ? draft_opposite(draft, node_child(node, 0))
                            : as_operator(draft, node, variant - 1);
    case NODE_METHOD_CALL:
        return method_respelled(draft, node, variant);
    case NODE_IF:
        return else_side_alone(draft, node, variant);
    case NODE_MATCH:
        return match_as_ternary(draft, node, variant);
    case NODE_BINARY:
    case NODE_AND:
    case NODE_NEGATE:
    case NODE_COMPLEMENT:
        return as_operator(draft, node, variant);
    case NODE_FOR:
        return variant < 2 ? for_as_loop(draft, node, variant) : NULL;
    default:
        return variant == 0 ? plainer_form(draft, site) : NULL;
    }
}

EditResult respell(const Draft *draft, const Site *site, uint32_t variant) {
    if (variant == 0) {
        uint8_t plain_flags = site->node->flags & FLAG_STATIC;
        bool changes = plain_flags != site->node->flags;
        site->node->flags = plain_flags;
        return changes ? EDIT_MADE : EDIT_SKIPPED;
    }
    Node *replacement = site->parent ? respelled(draft, site, variant - 1) : NULL;
    if (!replacement) {
        return EDIT_DONE;
    }
    site_replace(site, replacement);
    return EDIT_MADE;
}
