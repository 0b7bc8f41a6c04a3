/* What each statement means. A statement may leave values on the stack: the block that runs it
 * drops them, unless they are a new variable. */
#include "oracle/reference/interpreter.h"

static bool execute(Interpreter *self, const Node *node);

void declare_variable(Interpreter *self, const Symbol *name, uint32_t slot) {
    NameMeaning *meaning = &self->names[name->id];
    VECTOR_PUSH(&self->compilation->scratch, &self->scope, (ScopeEntry){name, meaning->slot});
    meaning->slot = slot;
}

void forget_variables(Interpreter *self, uint32_t size) {
    while (self->scope.count > size && !VECTOR_LAST(&self->scope).fini) {
        ScopeEntry variable = VECTOR_POP(&self->scope);
        self->names[variable.name->id].slot = variable.shadowed_slot;
    }
}

bool checkpoint(Interpreter *self, const Node *node) {
    uint64_t steps = self->unpaid_steps + 1;
    self->unpaid_steps = 0;
    return at_node(self, node,
                   runtime_charge(self->runtime, steps) &&
                       (!runtime_wants_collection(self->runtime) ||
                        runtime_collect(self->runtime, self->stack.items, self->stack.count)));
}

/* Runs `cleanup` after code that has `finished` or is being left, and then goes on in that way. */
static bool clean_up(Interpreter *self, const Node *cleanup, bool finished) {
    Leaving why = self->leaving;
    if (!finished && why == LEAVING_PROGRAM) {
        return false;
    }
    return evaluate_block(self, cleanup) && (finished || leave(self, why));
}

/* A `fini` block runs once the variables declared after it are gone, so it cannot see them. */
static bool close_scope(Interpreter *self, uint32_t size, bool finished) {
    for (forget_variables(self, size); self->scope.count > size; forget_variables(self, size)) {
        finished = clean_up(self, VECTOR_POP(&self->scope).fini, finished);
    }
    return finished;
}

bool evaluate_block(Interpreter *self, const Node *block) {
    uint32_t scope_size = self->scope.count;
    uint32_t value_slot = self->stack.count;
    bool finished = push(self, value_null());
    for (uint32_t index = 0; finished && index < block->children.count; index++) {
        const Node *statement = node_child(block, index);
        if (node_is_statement(statement)) {
            uint32_t height = self->stack.count;
            bool declares = statement->kind == NODE_LOCAL || statement->kind == NODE_NOWAIT;
            self->ran_something = true;
            finished = checkpoint(self, statement) && execute(self, statement);
            bool has_value = finished && statement->kind == NODE_EXPRESSION;
            *value_at(self, value_slot) = has_value ? *top(self) : value_null();
            self->stack.count = height + (finished && declares);
        }
    }
    finished = close_scope(self, scope_size, finished);
    self->stack.count = value_slot + 1;
    return finished;
}

static bool execute_declaration(Interpreter *self, const Node *node) {
    if (!(node->children.count ? evaluate(self, node_child(node, 0)) : push(self, value_null()))) {
        return false;
    }
    if (node->kind == NODE_NOWAIT) {
        *top(self) = runtime_new_future(self->runtime, *top(self));
    }
    declare_variable(self, node->name, self->stack.count - 1);
    return true;
}

/* Pops a value into `target`, whose object and index start at `slot`. */
static bool store(Interpreter *self, const Node *target, uint32_t slot) {
    Value value = pop(self);
    if (target->kind == NODE_NAME) {
        *value_at(self, variable_slot(self, target->name)) = value;
        return true;
    }
    const Value *parts = value_at(self, slot);
    return at_node(self, target,
                   target->kind == NODE_FIELD
                       ? runtime_set_field(self->runtime, parts[0], target->name, value)
                       : runtime_set_index(self->runtime, parts[0], parts[1], value));
}

static bool execute_assign(Interpreter *self, const Node *node) {
    const Node *target = node_child(node, 0);
    uint32_t slot = self->stack.count;
    return evaluate_children(self, target, 0) && evaluate(self, node_child(node, 1)) &&
           store(self, target, slot);
}

static bool execute_update(Interpreter *self, const Node *node) {
    const Node *target = node_child(node, 0);
    uint32_t slot = self->stack.count;
    return evaluate_children(self, target, 0) &&
           (target->kind == NODE_NAME ? evaluate(self, target) : read_place(self, target, slot)) &&
           evaluate(self, node_child(node, 1)) && apply_operator(self, node) &&
           store(self, target, slot);
}

static bool execute_if(Interpreter *self, const Node *node) {
    bool truth = false;
    if (!evaluate_condition(self, node_child(node, 0), node, &truth)) {
        return false;
    }
    const Node *branch = node_optional_child(node, truth ? 1 : 2);
    return !branch || execute(self, branch);
}

/* Runs a loop's body once, and says whether the loop goes on. */
static bool run_pass(Interpreter *self, const Node *body, bool *goes_on) {
    uint32_t height = self->stack.count;
    bool finished = checkpoint(self, body) && evaluate_block(self, body);
    self->stack.count = height;
    *goes_on = finished || self->leaving == LEAVING_CONTINUE;
    return *goes_on || self->leaving == LEAVING_BREAK;
}

static bool execute_loop(Interpreter *self, const Node *loop) {
    const Node *condition = node_optional_child(loop, 1);
    for (bool goes_on = true; goes_on;) {
        if (condition && !evaluate_condition(self, condition, loop, &goes_on)) {
            return false;
        }
        if (goes_on && !run_pass(self, node_child(loop, 0), &goes_on)) {
            return false;
        }
    }
    return true;
}

static bool execute_for(Interpreter *self, const Node *loop) {
    if (!evaluate(self, node_child(loop, 0)) || !evaluate(self, node_child(loop, 1))) {
        return false;
    }
    Value end = pop(self);
    Value start = *top(self);
    if (start.kind != KIND_INT || end.kind != KIND_INT) {
        return RAISE_AT(self, loop, ERROR_TYPE, "a range needs two ints, not %s and %s",
                        kind_name(start.kind), kind_name(end.kind));
    }
    uint32_t scope_size = self->scope.count;
    declare_variable(self, loop->name, self->stack.count - 1);
    bool finished = true;
    bool goes_on = true;
    for (int64_t counter = start.integer; goes_on && counter < end.integer; counter++) {
        *top(self) = value_int(counter);
        finished = run_pass(self, node_child(loop, 2), &goes_on);
    }
    forget_variables(self, scope_size);
    return finished;
}

static bool execute_return(Interpreter *self, const Node *node) {
    if (!evaluate_children(self, node, 0)) {
        return false;
    }
    *value_at(self, self->frame.result_slot) = node->children.count ? *top(self) : value_null();
    return leave(self, LEAVING_RETURN);
}

static bool execute(Interpreter *self, const Node *node) {
    switch (node->kind) {
    case NODE_EXPRESSION:
        return evaluate(self, node_child(node, 0));
    case NODE_PRINT:
        return evaluate(self, node_child(node, 0)) &&
               at_node(self, node, runtime_print(self->runtime, *top(self)));
    case NODE_LOCAL:
    case NODE_NOWAIT:
        return execute_declaration(self, node);
    case NODE_ASSIGN:
        return execute_assign(self, node);
    case NODE_UPDATE:
        return execute_update(self, node);
    case NODE_IF:
        return execute_if(self, node);
    case NODE_LOOP:
        return execute_loop(self, node);
    case NODE_FOR:
        return execute_for(self, node);
    case NODE_BREAK:
        return leave(self, LEAVING_BREAK);
    case NODE_CONTINUE:
        return leave(self, LEAVING_CONTINUE);
    case NODE_RETURN:
        return execute_return(self, node);
    case NODE_CLEANUP:
        return clean_up(self, node_child(node, 1), evaluate_block(self, node_child(node, 0)));
    case NODE_FINI:
        VECTOR_PUSH(&self->compilation->scratch, &self->scope,
                    (ScopeEntry){.fini = node_child(node, 0)});
        return true;
    default:
        assert(node->kind == NODE_BLOCK);
        return evaluate_block(self, node);
    }
}
