/* An `if` or a `?:` that needs no join point: Select, IfMerge, NestedIfMerge and
 * ConditionalMethodCall.
 *
 * These compute both arms before they test, so an arm must be inert: free of effects and unable to
 * fail. The arms are written ahead of the condition, which therefore must not assign. */
#include "compiler/join/lower/lowering.h"

enum {
    /* Work for an arm that is not taken is wasted, so there is a limit to it. */
    SPECULATED_OPERATIONS = 2,
    MOST_MERGES = 4,
    MOST_TESTS = 4,
};

KindSet evident_kinds(const Lowering *lowering, const Node *node) {
    const Emitter *emitter = lowering->emitter;
    switch (node->kind) {
    case NODE_INT:
    case NODE_COMPLEMENT:
        return KINDS_INT;
    case NODE_NAME:
        if (node->binding != BINDING_VARIABLE ||
            !variable_is_declared(emitter, node->binding_index)) {
            return KINDS_ANY;
        }
        return value_at(emitter, emitter_read(emitter, node->binding_index))->kinds;
    case NODE_BINARY:
        return binary_result_kinds(node->operation, evident_kinds(lowering, node_child(node, 0)),
                                   evident_kinds(lowering, node_child(node, 1)));
    default:
        return KINDS_ANY;
    }
}

static bool is_atom(const Node *node) {
    return node_is_literal(node) || node->kind == NODE_ME ||
           (node->kind == NODE_NAME && node->binding == BINDING_VARIABLE);
}

static bool is_inert_binary(const Lowering *lowering, const Node *node, uint32_t *budget) {
    if (*budget == 0) {
        return false;
    }
    --*budget;
    const Node *left = node_child(node, 0);
    const Node *right = node_child(node, 1);
    return is_inert(lowering, left, budget) && is_inert(lowering, right, budget) &&
           binary_is_inert(node->operation, evident_kinds(lowering, left),
                           evident_kinds(lowering, right));
}

bool is_inert(const Lowering *lowering, const Node *node, uint32_t *budget) {
    return node->kind == NODE_BINARY ? is_inert_binary(lowering, node, budget) : is_atom(node);
}

/* A condition that is one value, and leaves every variable as it was. `&&` and `||` are better
 * served by Jumps. */
static bool is_plain_condition(const Node *node) {
    if (node->kind == NODE_AND || node->kind == NODE_OR || node->kind == NODE_NOT ||
        node->kind == NODE_TERNARY || node->kind == NODE_ASSIGN_VALUE ||
        node->kind == NODE_BLOCK_VALUE || node->kind == NODE_MATCH) {
        return false;
    }
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (!is_plain_condition(node_child(node, index))) {
            return false;
        }
    }
    return true;
}

static JoinValueId emit_select(Emitter *emitter, JoinValueId condition, JoinMerge merge,
                               Span span) {
    JoinValueId operands[] = {condition, merge.then_value, merge.else_value};
    return emit_operation(emitter, (JoinOperation){OPERATION_SELECT, 0, 3, operands, .span = span});
}

JoinValueId lower_as_select(Lowering *lowering, const Node *ternary) {
    uint32_t budget = SPECULATED_OPERATIONS;
    if (!is_inert(lowering, node_child(ternary, 1), &budget) ||
        !is_inert(lowering, node_child(ternary, 2), &budget) ||
        !is_plain_condition(node_child(ternary, 0))) {
        return NO_ID;
    }
    JoinMerge merge = {.then_value = lower_expression(lowering, node_child(ternary, 1))};
    merge.else_value = lower_expression(lowering, node_child(ternary, 2));
    JoinValueId condition = lower_expression(lowering, node_child(ternary, 0));
    return emit_select(lowering->emitter, condition, merge, ternary->span);
}

/* An `if`, with those nested in it, whose arms only assign variables. */
typedef struct {
    const Node *ifs[MOST_TESTS];
    uint32_t if_count;
    VariableId variables[MOST_MERGES];
    const Node *assignments[2][MOST_MERGES]; /* by arm, then by variable; NULL leaves it alone */
    uint32_t variable_count;
    uint32_t budget;
} MergePlan;

static bool plan_assignment(const Lowering *lowering, MergePlan *plan, uint32_t arm,
                            const Node *node) {
    if ((node->kind != NODE_ASSIGN && node->kind != NODE_UPDATE) ||
        node_child(node, 0)->kind != NODE_NAME) {
        return false;
    }
    if (node->kind == NODE_UPDATE ? !is_inert_binary(lowering, node, &plan->budget)
                                  : !is_inert(lowering, node_child(node, 1), &plan->budget)) {
        return false;
    }
    VariableId variable = node_child(node, 0)->binding_index;
    uint32_t slot = plan->variable_count;
    for (uint32_t index = 0; index < plan->variable_count; index++) {
        /* All values are computed from the variables as they were before the arm. */
        if (plan->assignments[arm][index] && mentions_variable(node, plan->variables[index])) {
            return false;
        }
        slot = plan->variables[index] == variable ? index : slot;
    }
    if (slot == MOST_MERGES) {
        return false;
    }
    plan->variable_count += slot == plan->variable_count;
    plan->variables[slot] = variable;
    plan->assignments[arm][slot] = node;
    return true;
}

static bool plan_arm(const Lowering *lowering, MergePlan *plan, uint32_t arm, const Node *block) {
    for (uint32_t index = 0; index < block->children.count; index++) {
        if (!plan_assignment(lowering, plan, arm, node_child(block, index))) {
            return false;
        }
    }
    return true;
}

/* The `if` that is all of this one's body, when neither has an `else`. */
static const Node *nested_if(const Node *node) {
    const Node *body = node_child(node, 1);
    const Node *inner = body->children.count == 1 ? node_child(body, 0) : NULL;
    bool nests = inner && inner->kind == NODE_IF && inner->children.count == 2;
    return nests && node->children.count == 2 ? inner : NULL;
}

static bool plan_merge(const Lowering *lowering, MergePlan *plan, const Node *node) {
    plan->ifs[plan->if_count++] = node;
    for (const Node *inner = nested_if(node); inner; inner = nested_if(inner)) {
        uint32_t budget = 1;
        if (plan->if_count == MOST_TESTS || !is_inert(lowering, node_child(inner, 0), &budget)) {
            return false;
        }
        plan->ifs[plan->if_count++] = inner;
    }
    const Node *otherwise = node_optional_child(node, 2);
    return plan_arm(lowering, plan, 0, node_child(plan->ifs[plan->if_count - 1], 1)) &&
           (!otherwise || plan_arm(lowering, plan, 1, otherwise)) && plan->variable_count > 0 &&
           is_plain_condition(node_child(node, 0));
}

static JoinValueId arm_value(Lowering *lowering, const MergePlan *plan, uint32_t arm,
                             uint32_t slot) {
    const Node *assignment = plan->assignments[arm][slot];
    JoinValueId old_value = emitter_read(lowering->emitter, plan->variables[slot]);
    if (!assignment) {
        return old_value;
    }
    JoinValueId value = lower_expression(lowering, node_child(assignment, 1));
    if (assignment->kind == NODE_ASSIGN) {
        return value;
    }
    return emit_binary(lowering->emitter, assignment->operation, old_value, value,
                       assignment->span);
}

bool lower_as_merge(Lowering *lowering, const Node *if_node) {
    MergePlan plan = {.budget = SPECULATED_OPERATIONS};
    if (!plan_merge(lowering, &plan, if_node)) {
        return false;
    }
    Emitter *emitter = lowering->emitter;
    Arena *arena = &emitter->compilation->arena;
    JoinIfMerge form = {0};
    for (uint32_t slot = 0; slot < plan.variable_count; slot++) {
        JoinValueId then_value = arm_value(lowering, &plan, 0, slot);
        VECTOR_PUSH(arena, &form.merges,
                    (JoinMerge){NO_ID, then_value, arm_value(lowering, &plan, 1, slot)});
    }
    for (uint32_t index = 0; index < plan.if_count; index++) {
        JoinValueId condition = lower_expression(lowering, node_child(plan.ifs[index], 0));
        VECTOR_PUSH(arena, &form.tests, (JoinTest){condition, true, plan.ifs[index]->span});
    }
    bool is_select = plan.if_count == 1 && plan.variable_count == 1;
    for (uint32_t slot = 0; slot < plan.variable_count; slot++) {
        JoinMerge *merge = &form.merges.items[slot];
        merge->result =
            is_select ? emit_select(emitter, form.tests.items[0].value, *merge, if_node->span)
                      : emitter_add_value(emitter, value_at(emitter, merge->then_value)->kinds |
                                                       value_at(emitter, merge->else_value)->kinds);
        emitter_assign(emitter, plan.variables[slot], merge->result);
    }
    if (!is_select) {
        JoinOpcode opcode = plan.if_count == 1 ? JOIN_IF_MERGE : JOIN_NESTED_IF_MERGE;
        emit_join_instruction(emitter, &(JoinInstruction){opcode, if_node->span, .if_merge = form});
    }
    return true;
}

/* The call in `if p { variable.method(atoms) }`, or NULL. */
static const Node *sole_method_call(const Node *if_node) {
    const Node *body = node_child(if_node, 1);
    if (if_node->children.count > 2 || body->children.count != 1 ||
        node_child(body, 0)->kind != NODE_EXPRESSION) {
        return NULL;
    }
    const Node *call = node_child(node_child(body, 0), 0);
    if (call->kind != NODE_METHOD_CALL || (call->flags & FLAG_OPTIONAL) ||
        node_child(call, 0)->kind != NODE_NAME) {
        return NULL;
    }
    for (uint32_t index = 0; index < call->children.count; index++) {
        if (!is_atom(node_child(call, index))) {
            return NULL;
        }
    }
    return call;
}

bool lower_as_conditional_call(Lowering *lowering, const Node *if_node) {
    const Node *node = sole_method_call(if_node);
    if (!node || !is_plain_condition(node_child(if_node, 0))) {
        return false;
    }
    Emitter *emitter = lowering->emitter;
    Operands operands = lower_operands(lowering, NO_ID, node, 0);
    JoinTest test = {lower_expression(lowering, node_child(if_node, 0)), true, if_node->span};
    JoinOperation *call = ARENA_NEW(&emitter->compilation->arena, JoinOperation);
    *call = (JoinOperation){OPERATION_BOX_CALL, SELECTOR_METHOD,    operands.count,
                            operands.items,     .span = node->span, .name = node->name};
    prepare_operation(emitter, call);
    emit_join_instruction(emitter, &(JoinInstruction){JOIN_CONDITIONAL_METHOD_CALL, if_node->span,
                                                      .conditional = {test, call}});
    return true;
}
