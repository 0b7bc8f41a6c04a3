/* The decisions about a loop: what it carries, which pattern it is, and the order of its steps. */
#include "compiler/join/lower/lowering.h"

enum { MOST_INFERENCE_ROUNDS = 4, MOST_SUNK_LOCALS = 8, MOST_SUNK_OPERATIONS = 4 };

static void find_assignments(Lowering *lowering, LoopState *state, const Node *node,
                             bool under_if) {
    Emitter *emitter = lowering->emitter;
    VariableId variable = assigned_variable(node);
    /* What the loop itself declares is not declared yet. */
    if (variable != NO_ID && variable_is_declared(emitter, variable)) {
        uint32_t loop_number = emitter->function.loops.count + 1;
        if (lowering->carrier_marks[variable] != loop_number) {
            lowering->carrier_marks[variable] = loop_number;
            VECTOR_PUSH(emitter->scratch, &state->carriers, variable);
        }
        VECTOR_PUSH(emitter->scratch, &state->assignments, node);
        state->assigns_under_if |= under_if;
    }
    under_if |= node->kind == NODE_IF;
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (node_child(node, index)->children.count > 0) {
            find_assignments(lowering, state, node_child(node, index), under_if);
        }
    }
}

LoopState find_loop_state(Lowering *lowering, const Node *node) {
    LoopState state = {0};
    if (loop_header_test(node)) {
        find_assignments(lowering, &state, loop_header_test(node), false);
    }
    find_assignments(lowering, &state, loop_body(node), false);
    return state;
}

static LoopPattern classify(const Node *node, const LoopState *state) {
    bool breaks = holds_jump(loop_body(node), NODE_BREAK);
    if (holds_jump(loop_body(node), NODE_CONTINUE)) {
        bool is_endless = node->kind == NODE_LOOP && !loop_header_test(node);
        return is_endless && breaks ? PATTERN_EARLY_EXIT : PATTERN_CONTINUE;
    }
    if (breaks) {
        return PATTERN_BREAK;
    }
    return state->assigns_under_if ? PATTERN_IF_PHI : PATTERN_SIMPLE;
}

/* The values that Trim promotion and DigitPos add to the general loop. */
static void add_promoted_carriers(Lowering *lowering, JoinLoop *loop) {
    Compilation *compilation = lowering->emitter->compilation;
    const Symbol *const *names = lowering->emitter->function.variable_names.items;
    LoopScan *scan = &loop->scan;
    for (uint32_t index = 0; index < scan->tests.count; index++) {
        ScanTest *test = &scan->tests.items[index];
        if (test->kind == TEST_RANGE || test->is_in_header) {
            continue;
        }
        bool is_digit = test->kind == TEST_DIGIT;
        VariableId local = is_digit ? scan->digit : scan->character;
        const char *unnamed = is_digit ? "digit_pos" : "ch";
        test->promoted =
            intern(compilation, lowering_format(lowering, "is_%s%s",
                                                local == NO_ID ? unnamed : names[local]->text.bytes,
                                                is_digit ? "" : "_match"));
        VECTOR_PUSH(&compilation->arena, &loop->carriers,
                    (Carrier){test->promoted, ROLE_CONDITION_ONLY, NO_ID});
    }
    if (scan->total != NO_ID) {
        scan->digit_value = intern(compilation, TEXT("digit_value"));
        VECTOR_PUSH(&compilation->arena, &loop->carriers,
                    (Carrier){scan->digit_value, ROLE_LOOP_STATE, NO_ID});
    }
}

JoinLoop *analyse_loop(Lowering *lowering, const Node *node, const LoopState *state) {
    Emitter *emitter = lowering->emitter;
    Arena *arena = &emitter->compilation->arena;
    JoinLoop *loop = ARENA_NEW(arena, JoinLoop);
    loop->node = node;
    loop->pattern = classify(node, state);
    for (uint32_t index = 0; index < state->carriers.count; index++) {
        VariableId variable = state->carriers.items[index];
        VECTOR_PUSH(
            arena, &loop->carriers,
            (Carrier){emitter->function.variable_names.items[variable], ROLE_LOOP_STATE, variable});
    }
    if (lowering->use_shapes) {
        loop->scan = recognise_shape(emitter->compilation, node, state->carriers,
                                     &lowering->survey.properties);
        if (loop->scan.shape != SHAPE_GENERAL) {
            add_promoted_carriers(lowering, loop);
        }
    } else {
        loop->scan = (LoopScan){.reason = "shapes are turned off", .reason_span = node->span};
    }
    VECTOR_PUSH(emitter->scratch, &emitter->function.loops, loop);
    return loop;
}

static KindSet assigned_kinds(const Lowering *lowering, const Node *assignment) {
    KindSet kinds = evident_kinds(lowering, node_child(assignment, 1));
    if (assignment->kind != NODE_UPDATE) {
        return kinds;
    }
    return binary_result_kinds(assignment->operation,
                               evident_kinds(lowering, node_child(assignment, 0)), kinds);
}

static JoinValue *current_value(const Emitter *emitter, VariableId variable) {
    return value_at(emitter, emitter_read(emitter, variable));
}

/* Supposes that each carrier that starts as an Int stays one, and gives up on those that an
 * assignment may make something else. If that does not settle soon, it gives up on all. */
void infer_carrier_kinds(Lowering *lowering, const LoopState *state, const JoinValueId *starts) {
    const Emitter *emitter = lowering->emitter;
    for (uint32_t index = 0; index < state->carriers.count; index++) {
        if (value_at(emitter, starts[index])->kinds == KINDS_INT) {
            current_value(emitter, state->carriers.items[index])->kinds = KINDS_INT;
        }
    }
    bool changed = true;
    for (uint32_t round = 1; changed; round++) {
        changed = false;
        for (uint32_t index = 0; index < state->assignments.count; index++) {
            const Node *assignment = state->assignments.items[index];
            JoinValue *carrier = current_value(emitter, assigned_variable(assignment));
            if (carrier->kinds == KINDS_INT &&
                (round > MOST_INFERENCE_ROUNDS ||
                 assigned_kinds(lowering, assignment) != KINDS_INT)) {
                carrier->kinds = KINDS_ANY;
                changed = true;
            }
        }
    }
}

static StepKind step_kind(const JoinLoop *loop, const Node *statement) {
    if (statement->kind == NODE_LOCAL) {
        return STEP_BODY_INIT;
    }
    bool may_break = loop->pattern != PATTERN_SIMPLE && loop->pattern != PATTERN_IF_PHI;
    return may_break && holds_jump(statement, NODE_BREAK) ? STEP_BREAK_CHECK : STEP_UPDATES;
}

static bool assigns_anything(const Node *node) {
    for (uint32_t index = 0; index < node->children.count; index++) {
        if (assigns_anything(node_child(node, index))) {
            return true;
        }
    }
    return assigned_variable(node) != NO_ID;
}

/* Whether the break test after the body's first `count` locals may run before them: they are inert,
 * and it neither reads them nor changes what they read. */
static bool test_may_go_first(const Lowering *lowering, const Node *body, uint32_t count) {
    const Node *test = node_child(body, count);
    uint32_t budget = MOST_SUNK_OPERATIONS;
    if (count > MOST_SUNK_LOCALS || test->kind != NODE_IF) {
        return false;
    }
    for (uint32_t index = 0; index < count; index++) {
        const Node *local = node_child(body, index);
        const Node *value = node_optional_child(local, 0);
        if ((value && !is_inert(lowering, value, &budget)) ||
            mentions_variable(test, local->binding_index)) {
            return false;
        }
    }
    return !assigns_anything(test);
}

void schedule_steps(const Lowering *lowering, JoinLoop *loop) {
    Arena *arena = &lowering->emitter->compilation->arena;
    const Node *body = loop_body(loop->node);
    uint32_t leading_locals = 0;
    for (uint32_t index = 0; index < body->children.count; index++) {
        LoopStep step = {step_kind(loop, node_child(body, index)), index};
        bool follows_locals = index == leading_locals;
        bool goes_first = follows_locals && index > 0 && step.kind == STEP_BREAK_CHECK &&
                          test_may_go_first(lowering, body, index);
        VECTOR_INSERT(arena, &loop->schedule, goes_first ? 0 : index, step);
        leading_locals += follows_locals && step.kind == STEP_BODY_INIT;
    }
}
