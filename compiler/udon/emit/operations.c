/* Each MIR operation is an entry of the library. Where the operands' types prove that one of its
 * inline forms applies, that form is used instead. In hot code a form is also tried on a guess,
 * behind tests that fall back on the entry. */
#include "compiler/udon/emit/emitter.h"

/* An instance has an element for each of the first so many field names of the program. */
enum { MOST_DIRECT_FIELDS = 32 };

/* The most operands that an operation has besides those of its instruction. */
enum { EXTRA_OPERANDS = 2 };

typedef enum { FIT_NEVER, FIT_MAYBE, FIT_ALWAYS } Fit;

static Fit operand_fit(Operand operand, Traits wanted) {
    if (wanted > KINDS_ANY) {
        return operand.traits & wanted ? FIT_ALWAYS : FIT_NEVER;
    }
    if (!(operand.traits & KINDS_ANY & ~wanted)) {
        return FIT_ALWAYS;
    }
    return operand.traits & wanted ? FIT_MAYBE : FIT_NEVER;
}

static const Procedure *choose_form(const Emitter *emitter, const SlowPath *call) {
    const Procedure *guess = NULL;
    for (uint32_t index = 0; index < call->operation->inline_forms.count; index++) {
        const Procedure *form =
            &emitter->library->procedures.items[call->operation->inline_forms.items[index]];
        Fit fit = FIT_ALWAYS;
        for (uint32_t operand = 0; operand < form->parameter_count; operand++) {
            Fit next = operand_fit(call->operands[operand], form->wanted[operand]);
            fit = next < fit ? next : fit;
        }
        if (fit == FIT_ALWAYS && !form->may_decline) {
            return form;
        }
        if (fit != FIT_NEVER && !guess && emitter->is_hot) {
            guess = form;
        }
    }
    return guess;
}

/* `kinds` holds just one. */
static void emit_kind_test(Emitter *emitter, SlotId slot, KindSet kinds, LabelId otherwise) {
#define AS_TEST_NAME(name, text) "is_" text,
    static const char *const tests[] = {VALUE_KINDS(AS_TEST_NAME)};
#undef AS_TEST_NAME
    emit_macro(emitter, tests[__builtin_ctz(kinds)], &slot, NO_ID, otherwise);
}

static void emit_general_call(Emitter *emitter, const SlowPath *call) {
    const MirInstruction *instruction = mir_instruction(emitter->function, call->value);
    if (!call->operation ||
        call_graph_callee(&emitter->graph, emitter->function, instruction) != NO_ID) {
        emit_user_call(emitter, call->value, call->operands);
    } else {
        emit_jump_and_return(emitter, STEP_ENTER, call->operation->entry, call->operands,
                             call->operand_count, instruction->span);
    }
    code_copy(emitter->code, emitter->library->result, call->result);
}

/* `operands` must last until the end of the function. Without an `operation` it is a user call. */
static void emit_operation(Emitter *emitter, MirValueId value, const Meaning *operation,
                           const Operand *operands, uint32_t count) {
    SlowPath call = {NO_ID, NO_ID, value, operation, operands, count, value_target(emitter, value)};
    const Procedure *form = operation ? choose_form(emitter, &call) : NULL;
    if (!form) {
        emit_general_call(emitter, &call);
        return;
    }
    call.start = code_new_label(emitter->code);
    bool may_decline = form->may_decline;
    SlotId arguments[MOST_PARAMETERS] = {0};
    for (uint32_t index = 0; index < count; index++) {
        arguments[index] = operands[index].slot;
        if (operand_fit(operands[index], form->wanted[index]) == FIT_MAYBE) {
            emit_kind_test(emitter, arguments[index], form->wanted[index], call.start);
            may_decline = true;
        }
    }
    code_expand(emitter->code, &form->code, arguments, call.result, call.start);
    if (may_decline) {
        call.resume = code_new_label(emitter->code);
        code_add(emitter->code, STEP_LABEL, call.resume);
        VECTOR_PUSH(emitter->arena, &emitter->slow_paths, call);
    }
}

void emit_slow_paths(Emitter *emitter) {
    for (uint32_t index = 0; index < emitter->slow_paths.count; index++) {
        const SlowPath *call = &emitter->slow_paths.items[index];
        code_add(emitter->code, STEP_LABEL, call->start);
        emit_general_call(emitter, call);
        code_add(emitter->code, STEP_JUMP, call->resume);
    }
    emitter->slow_paths.count = 0;
}

static Operand *gather_operands(Emitter *emitter, const MirInstruction *instruction) {
    Operand *operands = arena_take(emitter->arena, (instruction->operand_count + EXTRA_OPERANDS) *
                                                       sizeof *operands);
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        operands[index] = value_operand(emitter, instruction->operands[index]);
    }
    return operands;
}

SlotId emit_condition(Emitter *emitter, MirValueId branch) {
    const Operand *operands = gather_operands(emitter, mir_instruction(emitter->function, branch));
    if (operand_fit(operands[0], KINDS_BOOL) == FIT_ALWAYS) {
        return operands[0].slot;
    }
    emit_operation(emitter, branch, library_name(emitter, "truth"), operands, 1);
    return value_target(emitter, branch);
}

/* 0 for a field that has no element of its own. */
static uint32_t field_element(Emitter *emitter, const Symbol *name) {
    uint32_t element = id_map_get(&emitter->field_elements, name->id);
    if (element == NO_ID && emitter->field_elements.count < MOST_DIRECT_FIELDS) {
        element = INSTANCE_HEADER + emitter->field_elements.count;
        id_map_set(emitter->arena, &emitter->field_elements, name->id, element);
    }
    return element == NO_ID ? 0 : element;
}

static void emit_box_call(Emitter *emitter, MirValueId value, Operand *operands) {
    const MirInstruction *call = mir_instruction(emitter->function, value);
    uint32_t count = call->operand_count;
    if (call->operation == SELECTOR_METHOD) {
        emit_operation(emitter, value, builtin_method(emitter, call->name, count), operands, count);
        return;
    }
    if (mir_selector_has_name(call->operation)) {
        operands[count++] = string_operand(emitter, call->name);
        operands[count++] = index_operand(emitter, field_element(emitter, call->name));
    }
    const char *name_without_hash = mir_selectors[call->operation].name + 1;
    emit_operation(emitter, value, library_name(emitter, name_without_hash), operands, count);
}

static void emit_extern_call(Emitter *emitter, MirValueId value, Operand *operands) {
    static const char *const entries[EXTERN_COUNT] = {
        [EXTERN_PRINT] = "print",
        [EXTERN_NEW_BOX] = "new_box",
        [EXTERN_NEW_ARRAY] = "new_array",
        [EXTERN_NEW_MAP] = "new_map",
        [EXTERN_NEW_FUTURE] = "new_future",
        [EXTERN_ARGUMENTS] = "arguments",
        [EXTERN_RAISE] = "raise",
        [EXTERN_EXIT] = "exit",
        [EXTERN_CHECK_DEPTH] = "check_depth",
    };
    const MirInstruction *call = mir_instruction(emitter->function, value);
    uint32_t count = call->operand_count;
    if (call->operation == EXTERN_NEW_BOX) {
        operands[count++] = index_operand(emitter, call->new_box);
        operands[count++] =
            string_operand(emitter, emitter->module->boxes.items[call->new_box].name);
    } else if (call->operation == EXTERN_NEW_ARRAY) {
        operands[count++] = index_operand(emitter, call->operand_count);
    } else if (call->operation == EXTERN_RAISE) {
        const Symbol *kind =
            intern(emitter->module->compilation, text_of(error_kind_name(call->raise.kind)));
        operands[count++] = string_operand(emitter, kind);
        operands[count++] =
            string_operand(emitter, call->raise.message ? call->raise.message : kind);
    } else if (call->operation == EXTERN_CHECK_DEPTH) {
        if (!emitter->graph.may_run_too_deep) {
            code_copy(emitter->code, library_name(emitter, "null")->slot,
                      value_target(emitter, value));
            return;
        }
        operands[count++] = index_operand(emitter, call->inlined_depth);
    }
    emit_operation(emitter, value, library_name(emitter, entries[call->operation]), operands,
                   count);
}

static void emit_type_op(Emitter *emitter, MirValueId value, Operand *operands) {
    const MirInstruction *instruction = mir_instruction(emitter->function, value);
    MirType tested = instruction->tested;
    bool is_check = instruction->operation == TYPE_OP_CHECK;
    if (is_check && emitter->is_hot && tested.box == NO_ID &&
        __builtin_popcount(tested.kinds) == 1) {
        LabelId failed = code_new_label(emitter->code);
        LabelId done = code_new_label(emitter->code);
        emit_kind_test(emitter, operands[0].slot, tested.kinds, failed);
        code_copy(emitter->code, library_name(emitter, "true")->slot, value_target(emitter, value));
        code_add(emitter->code, STEP_JUMP, done);
        code_add(emitter->code, STEP_LABEL, failed);
        code_copy(emitter->code, library_name(emitter, "false")->slot,
                  value_target(emitter, value));
        code_add(emitter->code, STEP_LABEL, done);
        return;
    }
    operands[1] = int_operand(emitter, tested.kinds);
    operands[2] = index_operand(emitter, tested.box == NO_ID ? -1 : (int64_t)tested.box);
    emit_operation(emitter, value, library_name(emitter, is_check ? "check" : "cast"), operands, 3);
}

void emit_value(Emitter *emitter, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(emitter->function, value);
    switch (instruction->opcode) {
    case MIR_BINOP:
    case MIR_COMPARE:
        emit_operation(emitter, value, emitter->operators[instruction->operation],
                       gather_operands(emitter, instruction), 2);
        break;
    case MIR_CALL:
        emit_operation(emitter, value, NULL, gather_operands(emitter, instruction),
                       instruction->operand_count);
        break;
    case MIR_BOX_CALL:
        emit_box_call(emitter, value, gather_operands(emitter, instruction));
        break;
    case MIR_EXTERN_CALL:
        emit_extern_call(emitter, value, gather_operands(emitter, instruction));
        break;
    case MIR_TYPE_OP:
        emit_type_op(emitter, value, gather_operands(emitter, instruction));
        break;
    default:
        /* Consts and Phis are slots, and Udon has its own collector. */
        break;
    }
}
