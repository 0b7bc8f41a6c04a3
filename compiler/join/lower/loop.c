/* One lowering for every loop:
 *
 *   k_exit's region:   [the scan, which leaves for k_exit unless a guard fails]
 *                      loop_step(carriers): header test; the steps of its schedule; back edge
 *   k_exit(carriers):  what follows the loop
 */
#include "compiler/join/lower/lowering.h"

/* A `for` counts in a variable of its own, so that the body may assign the one that it sees. */
typedef struct {
    VariableId counter; /* NO_ID for any other loop */
    JoinValueId end;
} Range;

static Range lower_range(Lowering *lowering, const Node *node) {
    if (node->kind != NODE_FOR) {
        return (Range){NO_ID, NO_ID};
    }
    Emitter *emitter = lowering->emitter;
    JoinValueId from = lower_expression(lowering, node_child(node, 0));
    JoinValueId to = lower_expression(lowering, node_child(node, 1));
    VariableId counter = emitter_add_variable(emitter, node->name);
    emitter_declare(emitter, counter, emit_cast(emitter, from, KINDS_INT, node->span));
    /* Each pass declares it afresh. Until then, this tells the analysis that it is an Int. */
    emitter_declare(emitter, node->binding_index, emitter_read(emitter, counter));
    return (Range){counter, emit_cast(emitter, to, KINDS_INT, node->span)};
}

void jump_unless_below(Emitter *emitter, VariableId counter, JoinValueId end, Label *target,
                       Span span) {
    JoinValueId below =
        emit_binary(emitter, OPERATOR_LESS, emitter_read(emitter, counter), end, span);
    jump_to_label_if(emitter, (JoinTest){below, false, span}, target, NO_ID);
}

void lower_increment(Emitter *emitter, VariableId counter, Span span) {
    emitter_assign(emitter, counter,
                   emit_binary(emitter, OPERATOR_ADD, emitter_read(emitter, counter),
                               emit_int(emitter, 1, span), span));
}

static void lower_steps(Lowering *lowering, JoinLoop *loop, Label *exit, Label *next) {
    const JoinFunction *function = &lowering->emitter->function;
    LoopTargets *outer = lowering->loop;
    LoopTargets targets = {loop, exit, next, lowering->cleanups.count};
    lowering->loop = &targets;
    schedule_steps(lowering, loop);
    for (uint32_t index = 0; index < loop->schedule.count; index++) {
        LoopStep *step = &loop->schedule.items[index];
        step->first_instruction = function->instructions.count;
        lower_statement(lowering, node_child(loop_body(loop->node), step->statement));
        step->end_instruction = function->instructions.count;
    }
    close_cleanups(lowering, targets.cleanup_count, NO_ID);
    lowering->loop = outer;
}

static void lower_range_pass(Lowering *lowering, JoinLoop *loop, Range range, Label *exit) {
    Emitter *emitter = lowering->emitter;
    Span span = loop->node->span;
    JoinValueId current = emitter_read(emitter, range.counter);
    jump_unless_below(emitter, range.counter, range.end, exit, span);
    emitter_declare(emitter, loop->node->binding_index, current);
    Label next;
    open_label(emitter, &next, POINT_NEXT, span);
    lower_steps(lowering, loop, exit, &next);
    close_label(emitter, &next);
    lower_increment(emitter, range.counter, span);
}

static void lower_general_loop(Lowering *lowering, JoinLoop *loop, const LoopState *state,
                               Range range, Label *exit) {
    Emitter *emitter = lowering->emitter;
    const Node *node = loop->node;
    JoinValueId *starts = ARENA_ARRAY(emitter->scratch, JoinValueId, state->carriers.count);
    for (uint32_t index = 0; index < state->carriers.count; index++) {
        starts[index] = emitter_read(emitter, state->carriers.items[index]);
    }
    Label step;
    open_loop_label(emitter, &step, POINT_LOOP_STEP, state->carriers, node->span);
    close_label(emitter, &step);
    loop->step = step.point;
    infer_carrier_kinds(lowering, state, starts);
    if (node->kind == NODE_FOR) {
        lower_range_pass(lowering, loop, range, exit);
    } else {
        if (loop_header_test(node)) {
            lower_branch(lowering, loop_header_test(node), false, exit, node->span);
        }
        lower_steps(lowering, loop, exit, &step);
    }
    jump_to_label(emitter, &step, NO_ID, node->span);
}

/* Says which of k_exit's parameters each host variable is from here on. */
static void bind_exits(Emitter *emitter, JoinLoop *loop) {
    JoinBindings exit_values = emitter->function.points.items[loop->exit].parameters;
    for (uint32_t index = 0; index < exit_values.count; index++) {
        Carrier carrier = loop->carriers.items[index];
        ExitBinding binding = {carrier.name, exit_values.items[index].value, carrier.host_slot,
                               carrier.role};
        VECTOR_PUSH(&emitter->compilation->arena, &loop->exit_bindings, binding);
        emitter_assign(emitter, binding.host_slot, binding.exit_value);
    }
}

void lower_loop(Lowering *lowering, const Node *node) {
    Emitter *emitter = lowering->emitter;
    Range range = lower_range(lowering, node);
    if (!emitter->reachable) {
        return;
    }
    LoopState state = find_loop_state(lowering, node);
    if (range.counter != NO_ID) {
        VECTOR_PUSH(emitter->scratch, &state.carriers, range.counter);
    }
    JoinLoop *loop = analyse_loop(lowering, node, &state);
    Label exit;
    open_loop_label(emitter, &exit, POINT_EXIT, state.carriers, node->span);
    if (loop->scan.shape != SHAPE_GENERAL) {
        lower_scan(lowering, &loop->scan, &exit, node->span);
    }
    lower_general_loop(lowering, loop, &state, range, &exit);
    close_label(emitter, &exit);
    loop->exit = exit.point;
    if (loop->exit != NO_ID) {
        bind_exits(emitter, loop);
    }
}
