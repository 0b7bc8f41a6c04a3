/* Expressions, strictly left to right. A condition is lowered to Jumps, so `&&`, `||` and `!` make
 * a Bool only where one is wanted. */
#include "compiler/join/lower/lowering.h"

static void branch_on_logic(Lowering *lowering, const Node *node, bool expected, Label *target) {
    bool deciding = node->kind == NODE_OR; /* the truth with which the left side decides alone */
    if (expected == deciding) {
        lower_branch(lowering, node_child(node, 0), deciding, target, node->span);
        lower_branch(lowering, node_child(node, 1), deciding, target, node->span);
        return;
    }
    Label decided;
    open_label(lowering->emitter, &decided, deciding ? POINT_THEN : POINT_ELSE, node->span);
    lower_branch(lowering, node_child(node, 0), deciding, &decided, node->span);
    lower_branch(lowering, node_child(node, 1), expected, target, node->span);
    close_label(lowering->emitter, &decided);
}

void lower_branch(Lowering *lowering, const Node *condition, bool expected, Label *target,
                  Span span) {
    if (condition->kind == NODE_NOT) {
        lower_branch(lowering, node_child(condition, 0), !expected, target, condition->span);
    } else if (condition->kind == NODE_AND || condition->kind == NODE_OR) {
        branch_on_logic(lowering, condition, expected, target);
    } else {
        JoinValueId value = lower_expression(lowering, condition);
        jump_to_label_if(lowering->emitter, (JoinTest){value, expected, span}, target, NO_ID);
    }
}

static JoinValueId lower_logic(Lowering *lowering, const Node *node) {
    Emitter *emitter = lowering->emitter;
    const Node *right = node_child(node, 1);
    bool deciding = node->kind == NODE_OR;
    Label merge;
    Label decided;
    open_label(emitter, &merge, POINT_MERGE, node->span);
    open_label(emitter, &decided, deciding ? POINT_THEN : POINT_ELSE, node->span);
    lower_branch(lowering, node_child(node, 0), deciding, &decided, node->span);
    JoinValueId result = lower_expression(lowering, right);
    if (value_at(emitter, result)->kinds != KINDS_BOOL) {
        jump_to_label_if(emitter, (JoinTest){result, deciding, node->span}, &decided, NO_ID);
        result = emit_bool(emitter, !deciding, node->span);
    }
    jump_to_label(emitter, &merge, result, node->span);
    close_label(emitter, &decided);
    return close_label_with(emitter, &merge, emit_bool(emitter, deciding, node->span));
}

static JoinValueId lower_ternary(Lowering *lowering, const Node *node) {
    JoinValueId selected = lower_as_select(lowering, node);
    if (selected != NO_ID) {
        return selected;
    }
    Emitter *emitter = lowering->emitter;
    Label merge;
    Label otherwise;
    open_label(emitter, &merge, POINT_MERGE, node->span);
    open_label(emitter, &otherwise, POINT_ELSE, node->span);
    lower_branch(lowering, node_child(node, 0), false, &otherwise, node->span);
    jump_to_label(emitter, &merge, lower_expression(lowering, node_child(node, 1)), node->span);
    close_label(emitter, &otherwise);
    return close_label_with(emitter, &merge, lower_expression(lowering, node_child(node, 2)));
}

/* Opens `merge`, and jumps there with `value` if its being null is `when_null`. */
static void skip_on_null(Emitter *emitter, Label *merge, JoinValueId value, bool when_null,
                         Span span) {
    JoinValueId is_null =
        emit_binary(emitter, OPERATOR_EQUAL, value, emit_null(emitter, span), span);
    open_label(emitter, merge, POINT_MERGE, span);
    jump_to_label_if(emitter, (JoinTest){is_null, when_null, span}, merge, value);
}

static JoinValueId lower_coalesce(Lowering *lowering, const Node *node) {
    Label merge;
    skip_on_null(lowering->emitter, &merge, lower_expression(lowering, node_child(node, 0)), false,
                 node->span);
    return close_label_with(lowering->emitter, &merge,
                            lower_expression(lowering, node_child(node, 1)));
}

static JoinValueId lower_member_of(Lowering *lowering, const Node *node, JoinValueId object) {
    return node->kind == NODE_FIELD ? lower_field_read(lowering, object, node->name, node->span)
                                    : lower_method_call(lowering, node, object);
}

/* A field read or a method call. */
static JoinValueId lower_member(Lowering *lowering, const Node *node) {
    const Node *receiver = node_child(node, 0);
    if (node->kind == NODE_METHOD_CALL && is_env_call(node)) {
        return lower_env_call(lowering, node);
    }
    if (receiver->kind == NODE_NAME && receiver->binding == BINDING_NONE) {
        lower_operands(lowering, NO_ID, node, 1);
        return emit_raise(
            lowering->emitter, ERROR_NO_METHOD,
            lowering_format(lowering, "there is no static box %s", receiver->name->text.bytes),
            node->span);
    }
    JoinValueId object = lower_expression(lowering, receiver);
    if (!(node->flags & FLAG_OPTIONAL)) {
        return lower_member_of(lowering, node, object);
    }
    Label merge;
    skip_on_null(lowering->emitter, &merge, object, true, node->span);
    return close_label_with(lowering->emitter, &merge, lower_member_of(lowering, node, object));
}

static void lower_pattern(Lowering *lowering, const Node *pattern, JoinValueId subject,
                          Label *mismatch) {
    Emitter *emitter = lowering->emitter;
    Span span = pattern->span;
    if (pattern->kind == NODE_TYPE_PATTERN) {
        JoinValueId fits = lower_type_test(lowering, subject, pattern->name, false, span);
        jump_to_label_if(emitter, (JoinTest){fits, false, span}, mismatch, NO_ID);
        if (pattern->children.count > 0) {
            emitter_declare(emitter, node_child(pattern, 0)->binding_index, subject);
        }
        return;
    }
    Label matched;
    open_label(emitter, &matched, POINT_THEN, span);
    for (uint32_t index = 0; index < pattern->children.count; index++) {
        JoinValueId literal = lower_expression(lowering, node_child(pattern, index));
        JoinValueId equal = emit_binary(emitter, OPERATOR_EQUAL, subject, literal, span);
        bool has_more = index + 1 < pattern->children.count;
        jump_to_label_if(emitter, (JoinTest){equal, has_more, span}, has_more ? &matched : mismatch,
                         NO_ID);
    }
    close_label(emitter, &matched);
}

static JoinValueId lower_match(Lowering *lowering, const Node *node) {
    Emitter *emitter = lowering->emitter;
    JoinValueId subject = lower_expression(lowering, node_child(node, 0));
    JoinValueId result = subject;
    Label merge;
    open_label(emitter, &merge, POINT_MERGE, node->span);
    for (uint32_t index = 1; index < node->children.count; index++) {
        const Node *arm = node_child(node, index);
        Label mismatch;
        open_label(emitter, &mismatch, POINT_ELSE, arm->span);
        lower_pattern(lowering, node_child(arm, 0), subject, &mismatch);
        if (arm->children.count > 2) {
            lower_branch(lowering, node_child(arm, 2), false, &mismatch, arm->span);
        }
        result = lower_expression(lowering, node_child(arm, 1));
        jump_to_label(emitter, &merge, result, arm->span);
        close_label(emitter, &mismatch);
    }
    return close_label_with(emitter, &merge, result);
}

/* An element that waits for the array is live across all that follow it, and so is in each of their
 * Normalized layouts. A long literal therefore appends what it computes, one element at a time. */
static JoinValueId lower_array(Lowering *lowering, const Node *node) {
    enum { MOST_WAITING_ELEMENTS = 64 };
    Emitter *emitter = lowering->emitter;
    Node head = {.children = {node->children.items}};
    while (head.children.count < node->children.count &&
           (head.children.count < MOST_WAITING_ELEMENTS ||
            node_is_literal(node_child(node, head.children.count)))) {
        head.children.count++;
    }
    JoinValueId array = emit_extern_call(emitter, EXTERN_NEW_ARRAY,
                                         lower_operands(lowering, NO_ID, &head, 0), node->span);
    for (uint32_t index = head.children.count; index < node->children.count; index++) {
        JoinValueId element = lower_expression(lowering, node_child(node, index));
        JoinValueId end = emit_int(emitter, index, node->span);
        emit_box_call(emitter, SELECTOR_SET_INDEX, NULL, OPERANDS(array, end, element), node->span);
    }
    return array;
}

static JoinValueId lower_map(Lowering *lowering, const Node *node) {
    Emitter *emitter = lowering->emitter;
    JoinValueId map = emit_extern_call(emitter, EXTERN_NEW_MAP, NO_OPERANDS, node->span);
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *entry = node_child(node, index);
        JoinValueId value = lower_expression(lowering, node_child(entry, 0));
        JoinValueId key = emit_string(emitter, entry->name, entry->span);
        emit_box_call(emitter, SELECTOR_SET_INDEX, NULL, OPERANDS(map, key, value), entry->span);
    }
    return map;
}

static JoinValueId lower_name(Lowering *lowering, const Node *node) {
    if (node->binding == BINDING_VARIABLE) {
        return emitter_read(lowering->emitter, node->binding_index);
    }
    uint32_t box = node->binding == BINDING_BOX ? node->binding_index : lowering->env_box;
    return emit_static_instance(lowering->emitter, box, node->span);
}

static JoinValueId lower_unary(Lowering *lowering, const Node *node, JoinOperationKind kind) {
    JoinValueId operand = lower_expression(lowering, node_child(node, 0));
    return emit_operation(lowering->emitter,
                          (JoinOperation){(uint8_t)kind, 0, 1, &operand, .span = node->span});
}

static JoinValueId lower_binary(Lowering *lowering, const Node *node) {
    JoinValueId left = lower_expression(lowering, node_child(node, 0));
    JoinValueId right = lower_expression(lowering, node_child(node, 1));
    return emit_binary(lowering->emitter, node->operation, left, right, node->span);
}

static JoinValueId lower_selector(Lowering *lowering, const Node *node, MirSelector selector) {
    return emit_box_call(lowering->emitter, selector, NULL,
                         lower_operands(lowering, NO_ID, node, 0), node->span);
}

Operands lower_operands(Lowering *lowering, JoinValueId receiver, const Node *node,
                        uint32_t first) {
    Operands operands = {
        arena_take(lowering->emitter->scratch, (node->children.count + 1) * sizeof(JoinValueId))};
    if (receiver != NO_ID) {
        operands.items[operands.count++] = receiver;
    }
    for (uint32_t index = first; index < node->children.count; index++) {
        operands.items[operands.count++] = lower_expression(lowering, node_child(node, index));
    }
    return operands;
}

JoinValueId lower_expression(Lowering *lowering, const Node *node) {
    Emitter *emitter = lowering->emitter;
    switch (node->kind) {
    case NODE_NULL:
        return emit_null(emitter, node->span);
    case NODE_BOOL:
        return emit_bool(emitter, node->integer != 0, node->span);
    case NODE_INT:
        return emit_int(emitter, node->integer, node->span);
    case NODE_FLOAT:
        return emit_const(emitter, (MirConstant){KIND_FLOAT, .real = node->real}, node->span);
    case NODE_STRING:
        return emit_string(emitter, node->name, node->span);
    case NODE_ME:
        return ME_VALUE;
    case NODE_NAME:
        return lower_name(lowering, node);
    case NODE_NEGATE:
        return lower_unary(lowering, node, OPERATION_NEGATE);
    case NODE_NOT:
        return lower_unary(lowering, node, OPERATION_NOT);
    case NODE_COMPLEMENT:
        return lower_unary(lowering, node, OPERATION_COMPLEMENT);
    case NODE_AWAIT:
        return lower_selector(lowering, node, SELECTOR_AWAIT);
    case NODE_BINARY:
        return lower_binary(lowering, node);
    case NODE_AND:
    case NODE_OR:
        return lower_logic(lowering, node);
    case NODE_COALESCE:
        return lower_coalesce(lowering, node);
    case NODE_TERNARY:
        return lower_ternary(lowering, node);
    case NODE_FIELD:
    case NODE_METHOD_CALL:
        return lower_member(lowering, node);
    case NODE_INDEX:
        return lower_selector(lowering, node, SELECTOR_GET_INDEX);
    case NODE_CALL:
        return lower_call(lowering, node);
    case NODE_FROM_CALL:
        return lower_from_call(lowering, node);
    case NODE_NEW:
        return lower_new(lowering, node);
    case NODE_ARRAY:
        return lower_array(lowering, node);
    case NODE_MAP:
        return lower_map(lowering, node);
    case NODE_ASSIGN_VALUE: {
        JoinValueId value = lower_expression(lowering, node_child(node, 1));
        emitter_assign(emitter, node_child(node, 0)->binding_index, value);
        return value;
    }
    case NODE_MATCH:
        return lower_match(lowering, node);
    default:
        return lower_block(lowering, node, true);
    }
}
