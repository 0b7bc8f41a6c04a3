/* Statements in the Stage-1 form. */
#include "compiler/syntax/json/exporter.h"

json_t *export_assignment(const Symbol *variable, json_t *value) {
    return json_pack("{ss ss so}", "type", "Local", "name", variable->text.bytes, "expr", value);
}

json_t *export_discard(json_t *value) {
    return json_pack("{ss so}", "type", "Expr", "expr", value);
}

static json_t *child_or(Exporter *exporter, const Node *node, uint32_t index, json_t *fallback) {
    if (index >= node->children.count) {
        return fallback;
    }
    json_decref(fallback);
    return export_expression(exporter, node_child(node, index));
}

static json_t *export_statement(Exporter *exporter, const Node *node);

static json_t *export_branch(Exporter *exporter, const Node *node) {
    return node->kind == NODE_BLOCK ? export_statements(exporter, node, node->children.count)
                                    : json_pack("[o]", export_statement(exporter, node));
}

static json_t *export_store(Exporter *exporter, const Node *node) {
    const Node *target = node_child(node, 0);
    if (target->kind == NODE_FIELD) {
        return refuse_construct(exporter, node, "an assignment to a field");
    }
    if (target->kind == NODE_INDEX) {
        return export_discard(export_element_store(exporter, node));
    }
    json_t *value = export_expression(exporter, node_child(node, 1));
    if (node->kind == NODE_UPDATE) {
        value = export_operation(node->operation, export_expression(exporter, target), value);
    }
    return export_assignment(variable_of(exporter, target), value);
}

static json_t *if_then(json_t *condition, json_t *statements) {
    return json_pack("{ss so so}", "type", "If", "cond", condition, "then", statements);
}

static json_t *loop_while(json_t *condition, json_t *statements) {
    return json_pack("{ss so so}", "type", "Loop", "cond", condition, "body", statements);
}

static json_t *export_if(Exporter *exporter, const Node *node) {
    json_t *condition = export_expression(exporter, node_child(node, 0));
    json_t *result = if_then(condition, export_branch(exporter, node_child(node, 1)));
    if (node->children.count > 2) {
        json_object_set_new(result, "else", export_branch(exporter, node_child(node, 2)));
    }
    return result;
}

static json_t *export_loop(Exporter *exporter, const Node *node) {
    json_t *condition = child_or(exporter, node, 1, export_bool(true));
    return loop_while(condition, export_branch(exporter, node_child(node, 0)));
}

/* `next = a; end = b; next & end; loop(next < end) { i = next; next = next + 1; ... }`, where the
 * `&` raises `type` unless both are Ints. */
static json_t *export_for(Exporter *exporter, const Node *node) {
    const Symbol *next = temporary(exporter);
    const Symbol *end = temporary(exporter);
    json_t *from = export_assignment(next, export_expression(exporter, node_child(node, 0)));
    json_t *to = export_assignment(end, export_expression(exporter, node_child(node, 1)));
    json_t *check = export_operation(OPERATOR_BIT_AND, export_variable(next), export_variable(end));
    json_t *test = export_operation(OPERATOR_LESS, export_variable(next), export_variable(end));
    json_t *step = export_operation(OPERATOR_ADD, export_variable(next), export_integer(1));
    json_t *body = export_branch(exporter, node_child(node, 2));
    json_array_insert_new(body, 0,
                          export_assignment(variable_of(exporter, node), export_variable(next)));
    json_array_insert_new(body, 1, export_assignment(next, step));
    return if_then(export_bool(true),
                   json_pack("[oooo]", from, to, export_discard(check), loop_while(test, body)));
}

static json_t *export_cleanup(Exporter *exporter, const Node *node) {
    json_t *body = export_branch(exporter, node_child(node, 0));
    return json_pack("{ss so s[] so}", "type", "Try", "try", body, "catches", "finally",
                     export_branch(exporter, node_child(node, 1)));
}

static json_t *export_statement(Exporter *exporter, const Node *node) {
    switch (node->kind) {
    case NODE_BLOCK:
        return if_then(export_bool(true), export_branch(exporter, node));
    case NODE_EXPRESSION:
        return export_discard(export_expression(exporter, node_child(node, 0)));
    case NODE_PRINT:
        return export_discard(json_pack("{ss ss s[o]}", "type", "Call", "name", "env.console.log",
                                        "args", export_expression(exporter, node_child(node, 0))));
    case NODE_LOCAL:
        return export_assignment(variable_of(exporter, node),
                                 child_or(exporter, node, 0, export_null()));
    case NODE_ASSIGN:
    case NODE_UPDATE:
        return export_store(exporter, node);
    case NODE_IF:
        return export_if(exporter, node);
    case NODE_LOOP:
        return export_loop(exporter, node);
    case NODE_FOR:
        return export_for(exporter, node);
    case NODE_BREAK:
    case NODE_CONTINUE:
        return json_pack("{ss}", "type", node->kind == NODE_BREAK ? "Break" : "Continue");
    case NODE_RETURN:
        return json_pack("{ss so}", "type", "Return", "expr",
                         child_or(exporter, node, 0, export_null()));
    case NODE_CLEANUP:
        return export_cleanup(exporter, node);
    case NODE_FINI:
        return json_pack("{ss s[] so}", "type", "FiniReg", "prelude", "fini",
                         export_branch(exporter, node_child(node, 0)));
    default:
        return refuse_construct(exporter, node, "`nowait`");
    }
}

json_t *export_statements(Exporter *exporter, const Node *block, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t index = 0; index < count; index++) {
        if (node_is_statement(node_child(block, index))) {
            json_array_append_new(list, export_statement(exporter, node_child(block, index)));
        }
    }
    return list;
}
