/* The body of a procedure, turned into Udon code as it is read. */
#include "compiler/udon/emit/macro/reader.h"

static void call_routine(Code *code, const Procedure *routine, uint32_t id,
                         const SlotId *arguments) {
    for (uint32_t index = 0; index < routine->parameter_count; index++) {
        code_copy(code, arguments[index], routine->parameters[index]);
    }
    LabelId back = code_new_label(code);
    code_add(code, STEP_PUSH_ADDRESS, back);
    code_take(code, routine->slot);
    code_add(code, STEP_ENTER, id);
    code_add(code, STEP_LABEL, back);
}

/* Reads a value into `target`, or any slot if that is NO_ID, and returns the slot. A macro that
 * gives no value is a test: it jumps to `otherwise` when it fails, and the result is NO_ID. */
static SlotId read_value(MacroReader *reader, SlotId target, LabelId otherwise, bool is_needed) {
    Code *code = reader->code;
    Text name = take_token(reader);
    if (!take_if(reader, "(")) {
        SlotId slot = find_named_slot(reader, name);
        assert(slot != NO_ID);
        code_copy(code, slot, target == NO_ID ? slot : target);
        return target == NO_ID ? slot : target;
    }
    SlotId arguments[MOST_PARAMETERS] = {0};
    uint32_t count = 0;
    while (!take_if(reader, ")")) {
        assert(count < MOST_PARAMETERS);
        arguments[count++] = read_value(reader, NO_ID, NO_ID, true);
        take_if(reader, ",");
    }
    uint32_t id = meaning_of_name(reader, name)->callable;
    assert(id != NO_ID);
    const Procedure *callee = &reader->library->procedures.items[id];
    assert(callee->kind == PROCEDURE_EXTERN || callee->parameter_count == count);
    assert(!callee->may_decline || otherwise != NO_ID);
    if (callee->gives_value && target == NO_ID) {
        target = take_temporary(reader);
    }
    if (callee->kind == PROCEDURE_MACRO) {
        code_expand(code, &callee->code, arguments, target, otherwise);
    } else if (callee->kind == PROCEDURE_ROUTINE) {
        call_routine(code, callee, id, arguments);
        if (is_needed) {
            code_copy(code, callee->result, target);
        }
    } else {
        for (uint32_t index = 0; index < count; index++) {
            code_add(code, STEP_PUSH, arguments[index]);
        }
        if (callee->gives_value) {
            code_add(code, STEP_PUSH, target);
        }
        code_add(code, STEP_EXTERN, callee->slot);
    }
    return target;
}

static void read_test(MacroReader *reader, LabelId otherwise) {
    if (take_if(reader, "not")) {
        LabelId failed = code_new_label(reader->code);
        read_test(reader, failed);
        code_add(reader->code, STEP_JUMP, otherwise);
        code_add(reader->code, STEP_LABEL, failed);
        return;
    }
    SlotId condition = read_value(reader, NO_ID, otherwise, true);
    if (condition != NO_ID) {
        code_jump_unless(reader->code, condition, otherwise);
    }
}

/* Tests joined by `and`, which binds tighter, and `or`. Falls through when they hold. */
static void read_condition(MacroReader *reader, LabelId otherwise) {
    LabelId holds = code_new_label(reader->code);
    for (bool more = true; more;) {
        more = text_contains((Text){reader->rest, strcspn(reader->rest, "\n")}, TEXT(" or "));
        LabelId failed = more ? code_new_label(reader->code) : otherwise;
        do {
            read_test(reader, failed);
        } while (take_if(reader, "and"));
        if (more) {
            skip_token(reader, "or");
            code_add(reader->code, STEP_JUMP, holds);
            code_add(reader->code, STEP_LABEL, failed);
        }
    }
    code_add(reader->code, STEP_LABEL, holds);
}

static void read_if(MacroReader *reader) {
    LabelId done = code_new_label(reader->code);
    for (;;) {
        LabelId otherwise = code_new_label(reader->code);
        read_condition(reader, otherwise);
        read_statements(reader);
        bool has_else = take_if(reader, "else");
        if (has_else) {
            code_add(reader->code, STEP_JUMP, done);
        }
        code_add(reader->code, STEP_LABEL, otherwise);
        if (!has_else || !take_if(reader, "if")) {
            break;
        }
    }
    read_statements(reader);
    skip_token(reader, "end");
    code_add(reader->code, STEP_LABEL, done);
}

static void read_while(MacroReader *reader) {
    LabelId again = code_new_label(reader->code);
    LabelId done = code_new_label(reader->code);
    code_add(reader->code, STEP_LABEL, again);
    read_condition(reader, done);
    read_statements(reader);
    skip_token(reader, "end");
    code_add(reader->code, STEP_JUMP, again);
    code_add(reader->code, STEP_LABEL, done);
}

void leave_procedure(MacroReader *reader, bool gave_value) {
    const Procedure *procedure = &reader->procedure;
    if (procedure->kind == PROCEDURE_ROUTINE) {
        code_add(reader->code, STEP_JUMP_INDIRECT, procedure->slot);
    } else if (procedure->kind == PROCEDURE_ENTRY) {
        if (!gave_value) {
            code_copy(reader->code, find_named_slot(reader, TEXT("null")), procedure->result);
        }
        code_return(reader->code, reader->library);
    } else {
        code_add(reader->code, STEP_JUMP, reader->exit);
    }
}

static void read_statement(MacroReader *reader) {
    reader->temporaries_used = 0;
    if (take_if(reader, "if")) {
        read_if(reader);
    } else if (take_if(reader, "while")) {
        read_while(reader);
    } else if (take_if(reader, "require")) {
        reader->procedure.may_decline = true;
        read_condition(reader, HOLE_BIT | HOLE_OTHERWISE);
    } else if (take_if(reader, "return")) {
        bool gives_value = !text_is(reader->token, "\n");
        if (gives_value) {
            reader->procedure.gives_value = true;
            read_value(reader, reader->procedure.result, NO_ID, true);
        }
        leave_procedure(reader, gives_value);
    } else if (take_if(reader, "take")) {
        code_take(reader->code, local_variable(reader, take_token(reader)));
    } else if (take_if(reader, "halt")) {
        code_add(reader->code, STEP_HALT, 0);
    } else if (reader->rest[0] == '(') {
        read_value(reader, NO_ID, NO_ID, false);
    } else {
        SlotId target = local_variable(reader, take_token(reader));
        skip_token(reader, "=");
        read_value(reader, target, NO_ID, true);
    }
}

void read_statements(MacroReader *reader) {
    while (!text_is(reader->token, "end") && !text_is(reader->token, "else")) {
        if (!take_if(reader, "\n")) {
            read_statement(reader);
        }
    }
}
