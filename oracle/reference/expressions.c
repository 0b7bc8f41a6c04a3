/* What each expression means. */
#include "oracle/reference/interpreter.h"

bool evaluate_children(Interpreter *self, const Node *node, uint32_t first) {
    for (uint32_t index = first; index < node->children.count; index++) {
        if (!evaluate(self, node_child(node, index))) {
            return false;
        }
    }
    return true;
}

bool evaluate_condition(Interpreter *self, const Node *condition, const Node *tester, bool *truth) {
    return evaluate(self, condition) &&
           at_node(self, tester, runtime_condition(self->runtime, pop(self), truth));
}

static bool evaluate_name(Interpreter *self, const Node *node) {
    uint32_t slot = variable_slot(self, node->name);
    return push(self,
                *value_at(self, slot ? slot : self->names[node->name->id].box->instance_slot));
}

static bool evaluate_unary(Interpreter *self, const Node *node,
                           bool (*operation)(Runtime *, Value, Value *)) {
    return evaluate(self, node_child(node, 0)) &&
           at_node(self, node, operation(self->runtime, *top(self), top(self)));
}

bool apply_operator(Interpreter *self, const Node *node) {
    Value right = pop(self);
    Value left = pop(self);
    Value *result = value_at(self, self->stack.count++);
    return at_node(self, node, runtime_binary(self->runtime, node->operation, left, right, result));
}

static bool evaluate_not(Interpreter *self, const Node *node) {
    bool truth = false;
    return evaluate_condition(self, node_child(node, 0), node, &truth) &&
           push(self, value_bool(!truth));
}

/* The right side is skipped when the left is `decisive`. */
static bool evaluate_logical(Interpreter *self, const Node *node, bool decisive) {
    bool truth = false;
    return evaluate_condition(self, node_child(node, 0), node, &truth) &&
           (truth == decisive || evaluate_condition(self, node_child(node, 1), node, &truth)) &&
           push(self, value_bool(truth));
}

static bool evaluate_coalesce(Interpreter *self, const Node *node) {
    if (!evaluate(self, node_child(node, 0))) {
        return false;
    }
    if (top(self)->kind != KIND_NULL) {
        return true;
    }
    self->stack.count--;
    return evaluate(self, node_child(node, 1));
}

static bool evaluate_ternary(Interpreter *self, const Node *node) {
    bool truth = false;
    return evaluate_condition(self, node_child(node, 0), node, &truth) &&
           evaluate(self, node_child(node, truth ? 1 : 2));
}

bool read_place(Interpreter *self, const Node *place, uint32_t slot) {
    if (place->kind == NODE_FIELD) {
        return read_field(self, place, place->name, slot);
    }
    push(self, value_null());
    return at_node(self, place,
                   runtime_get_index(self->runtime, *value_at(self, slot),
                                     *value_at(self, slot + 1), top(self)));
}

static bool evaluate_place(Interpreter *self, const Node *place) {
    uint32_t slot = self->stack.count;
    if (!evaluate_children(self, place, 0)) {
        return false;
    }
    if ((place->flags & FLAG_OPTIONAL) && top(self)->kind == KIND_NULL) {
        return true;
    }
    return read_place(self, place, slot) && collapse(self, slot, *top(self));
}

static bool evaluate_array(Interpreter *self, const Node *node) {
    uint32_t slot = self->stack.count;
    return evaluate_children(self, node, 0) &&
           collapse(self, slot,
                    runtime_new_array(self->runtime, value_at(self, slot), node->children.count));
}

static bool evaluate_map(Interpreter *self, const Node *node) {
    push(self, runtime_new_map(self->runtime));
    for (uint32_t index = 0; index < node->children.count; index++) {
        const Node *entry = node_child(node, index);
        if (!evaluate(self, node_child(entry, 0))) {
            return false;
        }
        Value value = pop(self);
        Value key = runtime_literal(self->runtime, entry->name);
        if (!at_node(self, entry, runtime_set_index(self->runtime, *top(self), key, value))) {
            return false;
        }
    }
    return true;
}

static bool evaluate_assign_value(Interpreter *self, const Node *node) {
    if (!evaluate(self, node_child(node, 1))) {
        return false;
    }
    *value_at(self, variable_slot(self, node_child(node, 0)->name)) = *top(self);
    return true;
}

static bool test_type_pattern(Interpreter *self, const Node *pattern, Value subject,
                              bool *matches) {
    Value name = runtime_literal(self->runtime, pattern->name);
    Value answer = value_null();
    if (!at_node(self, pattern,
                 runtime_call_builtin(self->runtime, subject, symbol_of(self, "is"), &name, 1,
                                      &answer))) {
        return false;
    }
    *matches = answer.integer;
    if (pattern->children.count) {
        declare_variable(self, node_child(pattern, 0)->name, self->stack.count);
        push(self, subject);
    }
    return true;
}

static bool test_pattern(Interpreter *self, const Node *pattern, Value subject, bool *matches) {
    if (pattern->kind == NODE_TYPE_PATTERN) {
        return test_type_pattern(self, pattern, subject, matches);
    }
    *matches = pattern->children.count == 0;
    for (uint32_t index = 0; !*matches && index < pattern->children.count; index++) {
        Value equal = value_null();
        if (!evaluate(self, node_child(pattern, index)) ||
            !at_node(self, pattern,
                     runtime_binary(self->runtime, OPERATOR_EQUAL, subject, pop(self), &equal))) {
            return false;
        }
        *matches = equal.integer;
    }
    return true;
}

/* Pushes the arm's result if it is taken. */
static bool try_arm(Interpreter *self, const Node *arm, Value subject, bool *taken) {
    const Node *guard = node_optional_child(arm, 2);
    uint32_t scope_size = self->scope.count;
    bool finished = test_pattern(self, node_child(arm, 0), subject, taken) &&
                    (!*taken || !guard || evaluate_condition(self, guard, arm, taken)) &&
                    (!*taken || evaluate(self, node_child(arm, 1)));
    forget_variables(self, scope_size);
    return finished;
}

static bool evaluate_match(Interpreter *self, const Node *node) {
    uint32_t slot = self->stack.count;
    bool finished = evaluate(self, node_child(node, 0));
    bool taken = false;
    for (uint32_t index = 1; finished && !taken; index++) {
        finished = try_arm(self, node_child(node, index), *value_at(self, slot), &taken);
    }
    return finished && collapse(self, slot, *top(self));
}

bool evaluate(Interpreter *self, const Node *node) {
    self->unpaid_steps++;
    switch (node->kind) {
    case NODE_BOOL:
        return push(self, value_bool(node->integer));
    case NODE_INT:
        return push(self, value_int(node->integer));
    case NODE_FLOAT:
        return push(self, value_float(node->real));
    case NODE_STRING:
        return push(self, runtime_literal(self->runtime, node->name));
    case NODE_ME:
        return push(self, *value_at(self, self->frame.me_slot));
    case NODE_NAME:
        return evaluate_name(self, node);
    case NODE_NEGATE:
        return evaluate_unary(self, node, runtime_negate);
    case NODE_NOT:
        return evaluate_not(self, node);
    case NODE_COMPLEMENT:
        return evaluate_unary(self, node, runtime_complement);
    case NODE_AWAIT:
        return evaluate_unary(self, node, runtime_await);
    case NODE_BINARY:
        return evaluate_children(self, node, 0) && apply_operator(self, node);
    case NODE_AND:
        return evaluate_logical(self, node, false);
    case NODE_OR:
        return evaluate_logical(self, node, true);
    case NODE_COALESCE:
        return evaluate_coalesce(self, node);
    case NODE_TERNARY:
        return evaluate_ternary(self, node);
    case NODE_FIELD:
    case NODE_INDEX:
        return evaluate_place(self, node);
    case NODE_METHOD_CALL:
        return evaluate_method_call(self, node);
    case NODE_CALL:
        return evaluate_call(self, node);
    case NODE_FROM_CALL:
        return evaluate_from_call(self, node);
    case NODE_NEW:
        return evaluate_new(self, node);
    case NODE_ARRAY:
        return evaluate_array(self, node);
    case NODE_MAP:
        return evaluate_map(self, node);
    case NODE_BLOCK_VALUE:
        return evaluate_block(self, node);
    case NODE_ASSIGN_VALUE:
        return evaluate_assign_value(self, node);
    case NODE_MATCH:
        return evaluate_match(self, node);
    default:
        assert(node->kind == NODE_NULL);
        return push(self, value_null());
    }
}
