/* Join points under construction: which parameters each takes, and what each Jump passes. */
#include "compiler/join/lower/emitter.h"

void open_label(Emitter *emitter, Label *label, JoinPointKind kind, Span span) {
    *label = (Label){
        .kind = kind,
        .span = span,
        .point = NO_ID,
        .region_start = emitter->function.instructions.count,
        .first_inner_value = emitter->function.values.count,
        .last_outer_declaration = emitter->declaration_count,
        .log_start = emitter->log.count,
        .log_read = emitter->log.count,
    };
}

void open_loop_label(Emitter *emitter, Label *label, JoinPointKind kind, IdList carriers,
                     Span span) {
    open_label(emitter, label, kind, span);
    label->has_fixed_variables = true;
    for (uint32_t index = 0; index < carriers.count; index++) {
        VECTOR_PUSH(emitter->scratch, &label->variables, (Change){carriers.items[index]});
    }
}

/* Adds the outer variables that were first assigned since the label last looked. */
static void notice_changes(Emitter *emitter, Label *label) {
    if (label->has_fixed_variables) {
        return;
    }
    for (; label->log_read < emitter->log.count; label->log_read++) {
        Change change = emitter->log.items[label->log_read];
        if (change.previous_change <= label->log_start &&
            emitter->variables.items[change.variable].declared_at <=
                label->last_outer_declaration) {
            VECTOR_PUSH(emitter->scratch, &label->variables, change);
        }
    }
}

/* A slot is an index into the label's variables, or this for its result. */
#define RESULT_SLOT NO_ID

static JoinValueId arriving_value(const Label *label, const Arrival *arrival, uint32_t slot) {
    if (slot == RESULT_SLOT) {
        return arrival->result;
    }
    return slot < arrival->value_count ? arrival->values[slot]
                                       : label->variables.items[slot].old_value;
}

/* Gives the Jump its target, and an argument for each parameter. `slots` lists those parameters. */
static void complete_jump(Emitter *emitter, const Label *label, const Arrival *arrival,
                          IdList slots) {
    JoinJump *completed = &emitter->function.instructions.items[arrival->instruction].jump;
    completed->target = label->point;
    completed->arguments = (JoinBindings){
        arena_take(&emitter->compilation->arena, slots.count * sizeof(JoinBinding)), slots.count};
    for (uint32_t index = 0; index < slots.count; index++) {
        uint32_t slot = slots.items[index];
        completed->arguments.items[index] = (JoinBinding){
            arriving_value(label, arrival, slot),
            slot == RESULT_SLOT ? NO_ID : label->variables.items[slot].variable,
        };
    }
}

void jump_to_label_if(Emitter *emitter, JoinTest test, Label *label, JoinValueId result) {
    if (!emitter->reachable) {
        return;
    }
    notice_changes(emitter, label);
    uint32_t count = label->variables.count;
    Arrival arrival = {emitter->function.instructions.count, result,
                       arena_take(emitter->scratch, count * sizeof(JoinValueId)), count};
    for (uint32_t slot = 0; slot < count; slot++) {
        arrival.values[slot] = emitter_read(emitter, label->variables.items[slot].variable);
    }
    emit_join_instruction(emitter,
                          &(JoinInstruction){JOIN_JUMP, test.span, .jump = {.test = test}});
    if (label->point == NO_ID) {
        VECTOR_PUSH(emitter->scratch, &label->arrivals, arrival);
    } else {
        complete_jump(emitter, label, &arrival, label->parameter_slots);
    }
}

void jump_to_label(Emitter *emitter, Label *label, JoinValueId result, Span span) {
    jump_to_label_if(emitter, (JoinTest){NO_ID, true, span}, label, result);
}

/* When the only Jump is the last thing written, the label's body can simply follow in its place. */
static bool is_reached_by_falling(const Emitter *emitter, const Label *label) {
    const JoinFunction *function = &emitter->function;
    return !label->has_fixed_variables && label->arrivals.count == 1 &&
           label->arrivals.items[0].instruction == function->instructions.count - 1;
}

/* The slot's value in the label's body: an outer one that all Jumps agree on, or a parameter. */
static JoinValueId merge_slot(Emitter *emitter, Label *label, uint32_t slot) {
    JoinValueId first = arriving_value(label, &label->arrivals.items[0], slot);
    if (first == NO_ID || is_reached_by_falling(emitter, label)) {
        return first;
    }
    bool needs_parameter = label->has_fixed_variables || first >= label->first_inner_value;
    KindSet kinds = 0;
    for (uint32_t index = 0; index < label->arrivals.count; index++) {
        JoinValueId value = arriving_value(label, &label->arrivals.items[index], slot);
        needs_parameter |= value != first;
        kinds |= value_at(emitter, value)->kinds;
    }
    if (!needs_parameter) {
        return first;
    }
    VECTOR_PUSH(emitter->scratch, &label->parameter_slots, slot);
    /* A loop's back edges are still to come. */
    return emitter_add_value(emitter, label->kind == POINT_LOOP_STEP ? KINDS_ANY : kinds);
}

static void define_point(Emitter *emitter, Label *label, JoinValueId result) {
    IdList slots = label->parameter_slots;
    JoinPoint point = {
        .kind = label->kind,
        .parameters = {arena_take(&emitter->compilation->arena, slots.count * sizeof(JoinBinding)),
                       slots.count},
        .region_start = label->region_start,
        .definition = emitter->function.instructions.count,
    };
    for (uint32_t index = 0; index < slots.count; index++) {
        if (slots.items[index] == RESULT_SLOT) {
            point.layout = LAYOUT_RESULT_PLUS_CARRIERS;
            point.parameters.items[index] = (JoinBinding){result, NO_ID};
        } else {
            VariableId variable = label->variables.items[slots.items[index]].variable;
            point.parameters.items[index] =
                (JoinBinding){emitter_read(emitter, variable), variable};
        }
    }
    label->point = emitter->function.points.count;
    VECTOR_PUSH(emitter->scratch, &emitter->function.points, point);
    emit_join_instruction(emitter,
                          &(JoinInstruction){JOIN_DEFINE, label->span, .defined = label->point});
    for (uint32_t index = 0; index < label->arrivals.count; index++) {
        complete_jump(emitter, label, &label->arrivals.items[index], slots);
    }
}

JoinValueId close_label_with(Emitter *emitter, Label *label, JoinValueId result) {
    jump_to_label(emitter, label, result, label->span);
    if (label->arrivals.count == 0) {
        return result;
    }
    /* What was assigned after the last Jump did not happen on any path that leads here. */
    notice_changes(emitter, label);
    result = merge_slot(emitter, label, RESULT_SLOT);
    for (uint32_t slot = 0; slot < label->variables.count; slot++) {
        emitter_assign(emitter, label->variables.items[slot].variable,
                       merge_slot(emitter, label, slot));
    }
    emitter->reachable = true;
    if (is_reached_by_falling(emitter, label)) {
        emitter->function.instructions.count--;
    } else {
        define_point(emitter, label, result);
    }
    return result;
}

void close_label(Emitter *emitter, Label *label) {
    close_label_with(emitter, label, NO_ID);
}
