/* Statements and blocks. */
#include "compiler/join/lower/lowering.h"

/* Where a block that holds only `break` or `continue` goes, if a Jump can go straight there. */
static Label *sole_jump_target(const Lowering *lowering, const Node *block) {
    NodeKind kind = block->children.count == 1 ? node_child(block, 0)->kind : NODE_BLOCK;
    if (kind != NODE_BREAK && kind != NODE_CONTINUE) {
        return NULL;
    }
    return direct_target(lowering, kind == NODE_BREAK ? LEAVE_BREAK : LEAVE_CONTINUE);
}

static void branch_on_if(Lowering *lowering, const Node *node, bool expected, Label *target) {
    const Node *condition = node_child(node, 0);
    if (!lower_promoted_branch(lowering, condition, expected, target, node->span)) {
        lower_branch(lowering, condition, expected, target, node->span);
    }
}

/* One link of an `else if` chain. Returns what runs next on the path that did not go to `merge`. */
static const Node *lower_if_link(Lowering *lowering, const Node *node, Label *merge) {
    const Node *then_block = node_child(node, 1);
    const Node *otherwise = node_optional_child(node, 2);
    Label *then_target = sole_jump_target(lowering, then_block);
    if (then_target) {
        branch_on_if(lowering, node, true, then_target);
        return otherwise;
    }
    Label *else_target = otherwise ? sole_jump_target(lowering, otherwise) : merge;
    if (else_target) {
        branch_on_if(lowering, node, false, else_target);
        return then_block;
    }
    Label else_label;
    open_label(lowering->emitter, &else_label, POINT_ELSE, node->span);
    branch_on_if(lowering, node, false, &else_label);
    lower_block(lowering, then_block, false);
    jump_to_label(lowering->emitter, merge, NO_ID, node->span);
    close_label(lowering->emitter, &else_label);
    return otherwise;
}

static void lower_if(Lowering *lowering, const Node *node) {
    if (lower_as_merge(lowering, node) || lower_as_conditional_call(lowering, node)) {
        return;
    }
    Label merge;
    open_label(lowering->emitter, &merge, POINT_MERGE, node->span);
    while (node && node->kind == NODE_IF) {
        node = lower_if_link(lowering, node, &merge);
    }
    if (node) {
        lower_block(lowering, node, false);
    }
    close_label(lowering->emitter, &merge);
}

static JoinValueId read_target(Lowering *lowering, const Node *target, Operands parts) {
    if (target->kind == NODE_NAME) {
        return emitter_read(lowering->emitter, target->binding_index);
    }
    if (target->kind == NODE_FIELD) {
        return lower_field_read(lowering, parts.items[0], target->name, target->span);
    }
    return emit_box_call(lowering->emitter, SELECTOR_GET_INDEX, NULL, parts, target->span);
}

static void write_target(Lowering *lowering, const Node *target, Operands parts,
                         JoinValueId value) {
    if (target->kind == NODE_NAME) {
        emitter_assign(lowering->emitter, target->binding_index, value);
    } else if (target->kind == NODE_FIELD) {
        lower_field_write(lowering, parts.items[0], target->name, value, target->span);
    } else {
        emit_box_call(lowering->emitter, SELECTOR_SET_INDEX, NULL,
                      OPERANDS(parts.items[0], parts.items[1], value), target->span);
    }
}

static void lower_assignment(Lowering *lowering, const Node *node) {
    const Node *target = node_child(node, 0);
    Operands parts = lower_operands(lowering, NO_ID, target, 0);
    JoinValueId old_value =
        node->kind == NODE_UPDATE ? read_target(lowering, target, parts) : NO_ID;
    JoinValueId value = lower_expression(lowering, node_child(node, 1));
    if (old_value != NO_ID) {
        value = emit_binary(lowering->emitter, node->operation, old_value, value, node->span);
    }
    write_target(lowering, target, parts, value);
}

static JoinValueId lower_value_or_null(Lowering *lowering, const Node *node) {
    return node->children.count > 0 ? lower_expression(lowering, node_child(node, 0))
                                    : emit_null(lowering->emitter, node->span);
}

static JoinValueId lower_extern_call(Lowering *lowering, const Node *node, MirExtern which) {
    return emit_extern_call(lowering->emitter, which, lower_operands(lowering, NO_ID, node, 0),
                            node->span);
}

void lower_statement(Lowering *lowering, const Node *node) {
    Emitter *emitter = lowering->emitter;
    if (!emitter->reachable) {
        return;
    }
    switch (node->kind) {
    case NODE_BLOCK:
        lower_block(lowering, node, false);
        break;
    case NODE_EXPRESSION:
        lower_expression(lowering, node_child(node, 0));
        break;
    case NODE_PRINT:
        lower_extern_call(lowering, node, EXTERN_PRINT);
        break;
    case NODE_LOCAL:
        emitter_declare(emitter, node->binding_index, lower_value_or_null(lowering, node));
        break;
    case NODE_NOWAIT:
        emitter_declare(emitter, node->binding_index,
                        lower_extern_call(lowering, node, EXTERN_NEW_FUTURE));
        break;
    case NODE_ASSIGN:
    case NODE_UPDATE:
        lower_assignment(lowering, node);
        break;
    case NODE_IF:
        lower_if(lowering, node);
        break;
    case NODE_LOOP:
    case NODE_FOR:
        lower_loop(lowering, node);
        break;
    case NODE_BREAK:
        lower_leave(lowering, LEAVE_BREAK, NO_ID, node->span);
        break;
    case NODE_CONTINUE:
        lower_leave(lowering, LEAVE_CONTINUE, NO_ID, node->span);
        break;
    case NODE_RETURN:
        lower_leave(lowering, LEAVE_RETURN, lower_value_or_null(lowering, node), node->span);
        break;
    case NODE_CLEANUP:
        open_cleanup(lowering, node_child(node, 1));
        lower_block(lowering, node_child(node, 0), false);
        close_cleanups(lowering, lowering->cleanups.count - 1, NO_ID);
        break;
    case NODE_FINI:
        open_cleanup(lowering, node_child(node, 0));
        break;
    default: /* a box or a function among the script's statements */
        break;
    }
}

JoinValueId lower_block(Lowering *lowering, const Node *node, bool wants_value) {
    uint32_t cleanup_count = lowering->cleanups.count;
    uint32_t end = node->children.count;
    while (end > 0 && !node_is_statement(node_child(node, end - 1))) {
        end--;
    }
    bool yields_last = wants_value && end > 0 && node_child(node, end - 1)->kind == NODE_EXPRESSION;
    for (uint32_t index = 0; index < end - yields_last; index++) {
        lower_statement(lowering, node_child(node, index));
    }
    JoinValueId value = NO_ID;
    if (yields_last && lowering->emitter->reachable) {
        value = lower_expression(lowering, node_child(node_child(node, end - 1), 0));
    }
    value = close_cleanups(lowering, cleanup_count, value);
    if (wants_value && value == NO_ID) {
        return emit_null(lowering->emitter, node->span.line ? node->span : (Span){1, 1, 0});
    }
    return value;
}
