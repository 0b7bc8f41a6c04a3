/* Lays out one function: its entry, its blocks, and the copies that stand for its Phis. */
#include "compiler/udon/emit/emitter.h"

typedef struct {
    SlotId source;
    SlotId target;
} Move;

typedef VECTOR(Move) Moves;

/* One of the function's slots, while the moves of an edge are put in order. */
typedef struct {
    uint32_t readers; /* moves still to come that read it */
    SlotId source;    /* of the move still to come that writes it; 0 if none does */
} MoveState;

typedef struct {
    Emitter *emitter;
    LabelId first_label; /* of block 0; the other blocks' follow */
    MoveState *states;
    Moves moves;
} Layout;

void emit_note(Emitter *emitter, Text note) {
    code_add(emitter->code, STEP_COMMENT, emitter->program.notes.count);
    VECTOR_PUSH(emitter->arena, &emitter->program.notes, note);
}

/* NULL for a slot that is not the function's own, such as a constant. */
static MoveState *state_of(const Layout *layout, SlotId slot) {
    uint32_t index = slot - layout->emitter->first_slot;
    return index < layout->emitter->allocation.slot_count ? &layout->states[index] : NULL;
}

/* Returns whether the edge needs any copy. */
static bool gather_moves(Layout *layout, const MirEdge *edge) {
    Emitter *emitter = layout->emitter;
    const MirValueId *phis = mir_block(emitter->function, edge->target)->instructions.items;
    layout->moves.count = 0;
    for (uint32_t index = 0; index < edge->args.values.count; index++) {
        if (emitter->allocation.place[phis[index]] != NO_ID) {
            Move move = {value_operand(emitter, edge->args.values.items[index]).slot,
                         value_target(emitter, phis[index])};
            if (move.source != move.target) {
                VECTOR_PUSH(emitter->arena, &layout->moves, move);
            }
        }
    }
    return layout->moves.count > 0;
}

/* Writes `target` if nothing more reads it, and then each slot that this sets free. The old value
 * of `sheltered` is in the first temporary. */
static void emit_chain(Layout *layout, SlotId target, SlotId sheltered) {
    for (MoveState *state = state_of(layout, target); state && state->source && !state->readers;) {
        SlotId source = state->source;
        state->source = 0;
        if (source == sheltered) {
            code_copy(layout->emitter->code, emitter_temporary(layout->emitter, 0), target);
            return;
        }
        code_copy(layout->emitter->code, source, target);
        target = source;
        state = state_of(layout, source);
        if (state) {
            state->readers--;
        }
    }
}

/* The Phis of a block are assigned at once. After the chains, only cycles are left. */
static void emit_moves(Layout *layout) {
    const Move *end = layout->moves.items + layout->moves.count;
    for (const Move *move = layout->moves.items; move < end; move++) {
        state_of(layout, move->target)->source = move->source;
        if (state_of(layout, move->source)) {
            state_of(layout, move->source)->readers++;
        }
    }
    for (const Move *move = layout->moves.items; move < end; move++) {
        emit_chain(layout, move->target, NO_ID);
    }
    for (const Move *move = layout->moves.items; move < end; move++) {
        if (state_of(layout, move->target)->source) {
            code_copy(layout->emitter->code, move->target, emitter_temporary(layout->emitter, 0));
            state_of(layout, move->target)->readers = 0;
            emit_chain(layout, move->target, move->target);
        }
    }
}

static void emit_edge(Layout *layout, const MirEdge *edge, MirBlockId next) {
    if (gather_moves(layout, edge)) {
        emit_moves(layout);
    }
    if (edge->target != next) {
        code_add(layout->emitter->code, STEP_JUMP, layout->first_label + edge->target);
    }
}

static void emit_terminator(Layout *layout, MirValueId value, MirBlockId next) {
    Emitter *emitter = layout->emitter;
    const MirInstruction *terminator = mir_instruction(emitter->function, value);
    if (terminator->opcode == MIR_RETURN) {
        code_copy(emitter->code, value_operand(emitter, terminator->operands[0]).slot,
                  emitter->library->result);
        emit_deepen(emitter, emitter->function->counts_depth ? -1 : 0);
        code_return(emitter->code, emitter->library);
    } else if (terminator->opcode == MIR_JUMP) {
        emit_edge(layout, &terminator->edges[0], next);
    } else if (gather_moves(layout, &terminator->edges[1])) {
        LabelId otherwise = code_new_label(emitter->code);
        code_jump_unless(emitter->code, emit_condition(emitter, value), otherwise);
        emit_edge(layout, &terminator->edges[0], NO_ID);
        code_add(emitter->code, STEP_LABEL, otherwise);
        emit_edge(layout, &terminator->edges[1], next);
    } else {
        code_jump_unless(emitter->code, emit_condition(emitter, value),
                         layout->first_label + terminator->edges[1].target);
        emit_edge(layout, &terminator->edges[0], next);
    }
}

static void emit_prologue(Emitter *emitter) {
    emit_note(emitter, emitter->function->name->text);
    code_add(emitter->code, STEP_LABEL, emitter->function_id);
    const MirValueId *parameters = mir_block(emitter->function, 0)->instructions.items;
    for (uint32_t index = emitter->function->parameter_count; index-- > 0;) {
        if (emitter->allocation.place[parameters[index]] == NO_ID) {
            code_add(emitter->code, STEP_POP, 0);
        } else {
            code_take(emitter->code, value_target(emitter, parameters[index]));
        }
    }
    if (emitter->function->counts_depth && emitter->graph.may_run_too_deep) {
        emit_macro(emitter, "enter_call", NULL, NO_ID, emitter->too_deep);
    }
}

void emit_function_body(Emitter *emitter, MirFunctionId id) {
    const MirFunction *function = emitter->module->functions.items[id];
    const CallNode *node = &emitter->graph.nodes.items[id];
    emitter->function_id = id;
    emitter->function = function;
    emitter->allocation = allocate_slots(emitter->arena, emitter->module, &emitter->graph, id);
    emitter->constant_slots = ARENA_ARRAY(emitter->arena, SlotId, function->instructions.count);
    emitter->first_slot = emitter->library->slots.count + emitter->program.slots.count;
    for (uint32_t slot = 0; slot < emitter->allocation.slot_count; slot++) {
        emitter_add_blank_slot(emitter);
    }
    Layout layout = {emitter, emitter->code->label_count,
                     ARENA_ARRAY(emitter->arena, MoveState, emitter->allocation.slot_count)};
    emitter->code->label_count += function->blocks.count;

    emit_prologue(emitter);
    for (uint32_t position = 0; position < node->flow.count; position++) {
        MirBlockId block = node->loops.layout[position];
        emitter->is_hot = node->is_hot || node->loops.innermost[block] != NO_ID;
        code_add(emitter->code, STEP_LABEL, layout.first_label + block);
        IdList values = mir_block(function, block)->instructions;
        for (uint32_t index = 0; index + 1 < values.count; index++) {
            emit_value(emitter, values.items[index]);
        }
        emit_terminator(&layout, VECTOR_LAST(&values),
                        position + 1 < node->flow.count ? node->loops.layout[position + 1] : NO_ID);
    }
    emit_slow_paths(emitter);
}
