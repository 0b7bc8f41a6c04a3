/* The top level of a file: externs, globals and procedures. */
#include "compiler/udon/emit/macro/reader.h"

static Traits traits_named(Text name) {
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        if (text_is(name, kind_name(kind))) {
            return (Traits)(1 << kind);
        }
    }
    assert(text_is(name, "positive") || text_is(name, "atom"));
    return text_is(name, "positive") ? TRAIT_POSITIVE : TRAIT_ATOM;
}

static void read_parameters(MacroReader *reader) {
    Procedure *procedure = &reader->procedure;
    while (!take_if(reader, ")")) {
        uint32_t index = procedure->parameter_count++;
        Text name = take_token(reader);
        procedure->parameters[index] =
            procedure->kind == PROCEDURE_MACRO
                ? HOLE_BIT | (HOLE_FIRST_PARAMETER + index)
                : add_library_variable(reader, join_names(reader, procedure->label, name));
        VECTOR_PUSH(reader->arena, &reader->locals, (Local){name, procedure->parameters[index]});
        procedure->wanted[index] =
            take_if(reader, ":") ? traits_named(take_token(reader)) : KINDS_ANY;
        take_if(reader, ",");
    }
}

/* Reads the names of a procedure, each of which stands for the next one to be added. */
static void read_names(MacroReader *reader, ProcedureKind kind, bool is_inline) {
    uint32_t id = reader->library->procedures.count;
    while (!take_if(reader, "(")) {
        Meaning *meaning = meaning_of_name(reader, take_token(reader));
        if (is_inline) {
            VECTOR_PUSH(reader->arena, &meaning->inline_forms, id);
        } else {
            uint32_t *place = kind == PROCEDURE_ENTRY ? &meaning->entry : &meaning->callable;
            assert(*place == NO_ID);
            *place = id;
        }
    }
}

static void read_procedure(MacroReader *reader, ProcedureKind kind, bool is_inline) {
    Procedure *procedure = &reader->procedure;
    Text label =
        kind == PROCEDURE_ENTRY ? join_names(reader, TEXT("do"), reader->token) : reader->token;
    *procedure = (Procedure){kind, label, .code = {reader->arena}};
    reader->code = &procedure->code;
    reader->locals.count = reader->temporaries.count = 0;
    reader->exit = code_new_label(reader->code);
    read_names(reader, kind, is_inline);
    read_parameters(reader);
    if (kind == PROCEDURE_ROUTINE) {
        procedure->slot = add_library_variable(reader, join_names(reader, label, TEXT("return")));
        procedure->result = add_library_variable(reader, join_names(reader, label, TEXT("result")));
    } else if (kind == PROCEDURE_ENTRY) {
        procedure->result = reader->library->result;
        for (uint32_t index = procedure->parameter_count; index-- > 0;) {
            code_take(reader->code, procedure->parameters[index]);
        }
    } else {
        procedure->result = HOLE_BIT | HOLE_RESULT;
    }
    read_statements(reader);
    skip_token(reader, "end");
    Step last = VECTOR_LAST(&reader->code->steps);
    if (kind == PROCEDURE_MACRO) {
        reader->code->steps.count -= last.kind == STEP_JUMP;
        code_add(reader->code, STEP_LABEL, reader->exit);
    } else if (last.kind != STEP_JUMP_INDIRECT && last.kind != STEP_HALT) {
        leave_procedure(reader, false);
    }
    VECTOR_PUSH(reader->arena, &reader->library->procedures, *procedure);
}

static void read_extern(MacroReader *reader) {
    Text name = take_token(reader);
    skip_token(reader, "=");
    Text signature = take_token(reader);
    SlotId slot =
        add_library_slot(reader, name, (UdonConstant){UDON_CONSTANT_STRING, .text = signature});
    reader->library->slots.items[slot].patched = false;
    meaning_of_name(reader, name)->callable = reader->library->procedures.count;
    VECTOR_PUSH(reader->arena, &reader->library->procedures,
                (Procedure){PROCEDURE_EXTERN, .slot = slot,
                            .gives_value = !text_ends_with(signature, TEXT("__SystemVoid"))});
}

static UdonConstant read_initial_value(MacroReader *reader) {
    if (!take_if(reader, "=")) {
        return (UdonConstant){UDON_CONSTANT_NULL};
    }
    if (take_if(reader, "type")) {
        return (UdonConstant){UDON_CONSTANT_TYPE, .text = take_token(reader)};
    }
    if (take_if(reader, "enum")) {
        Text type = take_token(reader);
        return (UdonConstant){UDON_CONSTANT_ENUM, .text = type,
                              .integer = literal_of_token(reader, take_token(reader)).integer};
    }
    return literal_of_token(reader, take_token(reader));
}

static void read_global(MacroReader *reader, bool exported) {
    Text name = take_token(reader);
    SlotId slot = add_library_slot(reader, name, read_initial_value(reader));
    reader->library->slots.items[slot].exported = exported;
    meaning_of_name(reader, name)->slot = slot;
}

void read_macro_file(MacroReader *reader, const char *text) {
    reader->rest = text;
    take_token(reader);
    while (reader->token.length) {
        if (take_if(reader, "extern")) {
            read_extern(reader);
        } else if (take_if(reader, "const") || take_if(reader, "var")) {
            read_global(reader, false);
        } else if (take_if(reader, "export")) {
            read_global(reader, true);
        } else if (take_if(reader, "routine")) {
            read_procedure(reader, PROCEDURE_ROUTINE, false);
        } else if (take_if(reader, "entry")) {
            read_procedure(reader, PROCEDURE_ENTRY, false);
        } else if (take_if(reader, "macro")) {
            read_procedure(reader, PROCEDURE_MACRO, false);
        } else if (take_if(reader, "inline")) {
            read_procedure(reader, PROCEDURE_MACRO, true);
        }
        skip_token(reader, "\n");
    }
}
