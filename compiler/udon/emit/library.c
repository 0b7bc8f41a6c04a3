/* Expands macro UASM, one line at a time. A name must be defined before it is used, so no routine
 * can recurse, and each variable can have a slot of its own. The text is part of the build: a
 * mistake in it is an assertion failure. */
#include "compiler/udon/emit/library.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

#include "compiler/support/json.h"
#include "compiler/support/memory.h"

#define LIBRARY_FILES(X)                                                                           \
    X(externs)                                                                                     \
    X(values)                                                                                      \
    X(calls) X(lists) X(strings) X(floats) X(text) X(operators) X(collections) X(string_methods)

#define AS_DECLARATION(name) extern const char embedded_##name##_umacro[];
LIBRARY_FILES(AS_DECLARATION)
#undef AS_DECLARATION

typedef struct {
    Text name;
    SlotId slot;
} Local;

typedef struct {
    SupportLibrary *library;
    Arena *arena;
    const char *rest;
    Text token; /* an LF ends a line; empty at the end of the file */
    /* The procedure being read. */
    Procedure procedure;
    Code *code;
    VECTOR(Local) locals;
    IdList temporaries;
    uint32_t temporaries_used;
    LabelId exit;
} Reader;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '.' || byte == '-';
}

static Text next(Reader *reader) {
    const char *start = reader->rest;
    while (*start == ' ') {
        start++;
    }
    if (*start == '#') {
        start = strchr(start, '\n');
    }
    const char *end = *start ? start + 1 : start;
    if (*start == '"') {
        end = strchr(end, '"') + 1;
    } else if (is_word_byte(*start)) {
        while (is_word_byte(*end)) {
            end++;
        }
    }
    Text taken = reader->token;
    reader->token = (Text){start, (size_t)(end - start)};
    reader->rest = end;
    return taken;
}

static inline bool accept(Reader *reader, const char *token) {
    bool found = text_is(reader->token, token);
    if (found) {
        next(reader);
    }
    return found;
}

static inline void expect(Reader *reader, const char *token) {
    bool found = accept(reader, token);
    assert(found);
}

static Meaning *meaning_of(Reader *reader, Text name) {
    SupportLibrary *library = reader->library;
    uint32_t id = intern(&library->compilation, name)->id;
    if (id == library->meanings.count) {
        VECTOR_PUSH(reader->arena, &library->meanings, (Meaning){NO_ID, NO_ID, NO_ID});
    }
    return &library->meanings.items[id];
}

static Text joined(Reader *reader, Text prefix, Text name) {
    char *bytes = arena_take(reader->arena, prefix.length + 1 + name.length);
    memcpy(bytes, prefix.bytes, prefix.length);
    bytes[prefix.length] = '_';
    memcpy(bytes + prefix.length + 1, name.bytes, name.length);
    return (Text){bytes, prefix.length + 1 + name.length};
}

/* Without a name, the slot is called after its number. */
static SlotId add_slot(Reader *reader, Text name, UdonConstant value) {
    SlotList *slots = &reader->library->slots;
    if (name.length == 0) {
        Buffer numbered = {reader->arena};
        buffer_append_byte(&numbered, value.type == UDON_CONSTANT_NULL ? 't' : 'c');
        buffer_append_integer(&numbered, slots->count);
        name = buffer_text(&numbered);
    }
    bool patched = value.type != UDON_CONSTANT_NULL && value.type != UDON_CONSTANT_I32;
    VECTOR_PUSH(reader->arena, slots, (Slot){name, value, patched});
    return slots->count - 1;
}

static SlotId add_variable(Reader *reader, Text name) {
    return add_slot(reader, name, (UdonConstant){UDON_CONSTANT_NULL});
}

static Text decode_string(Reader *reader, Text token) {
    if (!memchr(token.bytes, '\\', token.length)) {
        return text_slice(token, 1, token.length - 1);
    }
    json_t *string = json_loadb(token.bytes, token.length, JSON_DECODE_ANY, NULL);
    Text text = text_copy(reader->arena, json_text(string));
    json_decref(string);
    return text;
}

/* Gives the type THIS if the token is no literal. */
static UdonConstant literal_of(Reader *reader, Text token) {
    if (token.bytes[0] == '"') {
        return (UdonConstant){UDON_CONSTANT_STRING, .text = decode_string(reader, token)};
    }
    if (text_is(token, "true") || text_is(token, "false")) {
        return (UdonConstant){UDON_CONSTANT_BOOL, .integer = text_is(token, "true")};
    }
    if (token.bytes[0] != '-' && !isdigit((unsigned char)token.bytes[0])) {
        return (UdonConstant){text_is(token, "null") ? UDON_CONSTANT_NULL : UDON_CONSTANT_THIS};
    }
    if (memchr(token.bytes, '.', token.length)) {
        return (UdonConstant){UDON_CONSTANT_F64, .real = strtod(token.bytes, NULL)};
    }
    return (UdonConstant){text_ends_with(token, TEXT("L")) ? UDON_CONSTANT_I64 : UDON_CONSTANT_I32,
                          .integer = strtoll(token.bytes, NULL, 10)};
}

/* A local, a global or a literal. NO_ID if it is none. */
static SlotId find_slot(Reader *reader, Text name) {
    for (uint32_t index = 0; index < reader->locals.count; index++) {
        if (text_equals(reader->locals.items[index].name, name)) {
            return reader->locals.items[index].slot;
        }
    }
    Meaning *meaning = meaning_of(reader, name);
    if (meaning->slot == NO_ID) {
        UdonConstant value = literal_of(reader, name);
        if (value.type != UDON_CONSTANT_THIS) {
            meaning->slot = add_slot(reader, TEXT(""), value);
        }
    }
    return meaning->slot;
}

static SlotId variable(Reader *reader, Text name) {
    SlotId slot = find_slot(reader, name);
    if (slot == NO_ID) {
        slot = add_variable(reader, joined(reader, reader->procedure.label, name));
        VECTOR_PUSH(reader->arena, &reader->locals, (Local){name, slot});
    }
    return slot;
}

/* Lasts until the end of the line. */
static SlotId temporary(Reader *reader) {
    if (reader->temporaries_used == reader->temporaries.count) {
        VECTOR_PUSH(reader->arena, &reader->temporaries, add_variable(reader, TEXT("")));
    }
    return reader->temporaries.items[reader->temporaries_used++];
}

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
static SlotId read_value(Reader *reader, SlotId target, LabelId otherwise, bool is_needed) {
    Code *code = reader->code;
    Text name = next(reader);
    if (!accept(reader, "(")) {
        SlotId slot = find_slot(reader, name);
        assert(slot != NO_ID);
        code_copy(code, slot, target == NO_ID ? slot : target);
        return target == NO_ID ? slot : target;
    }
    SlotId arguments[MOST_PARAMETERS] = {0};
    uint32_t count = 0;
    while (!accept(reader, ")")) {
        assert(count < MOST_PARAMETERS);
        arguments[count++] = read_value(reader, NO_ID, NO_ID, true);
        accept(reader, ",");
    }
    uint32_t id = meaning_of(reader, name)->callable;
    assert(id != NO_ID);
    const Procedure *callee = &reader->library->procedures.items[id];
    assert(callee->kind == PROCEDURE_EXTERN || callee->parameter_count == count);
    assert(!callee->may_decline || otherwise != NO_ID);
    if (callee->gives_value && target == NO_ID) {
        target = temporary(reader);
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

static void read_test(Reader *reader, LabelId otherwise) {
    if (accept(reader, "not")) {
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
static void read_condition(Reader *reader, LabelId otherwise) {
    LabelId holds = code_new_label(reader->code);
    for (bool more = true; more;) {
        more = text_contains((Text){reader->rest, strcspn(reader->rest, "\n")}, TEXT(" or "));
        LabelId failed = more ? code_new_label(reader->code) : otherwise;
        do {
            read_test(reader, failed);
        } while (accept(reader, "and"));
        if (more) {
            expect(reader, "or");
            code_add(reader->code, STEP_JUMP, holds);
            code_add(reader->code, STEP_LABEL, failed);
        }
    }
    code_add(reader->code, STEP_LABEL, holds);
}

static void read_block(Reader *reader);

static void read_if(Reader *reader) {
    LabelId done = code_new_label(reader->code);
    for (;;) {
        LabelId otherwise = code_new_label(reader->code);
        read_condition(reader, otherwise);
        read_block(reader);
        bool has_else = accept(reader, "else");
        if (has_else) {
            code_add(reader->code, STEP_JUMP, done);
        }
        code_add(reader->code, STEP_LABEL, otherwise);
        if (!has_else || !accept(reader, "if")) {
            break;
        }
    }
    read_block(reader);
    expect(reader, "end");
    code_add(reader->code, STEP_LABEL, done);
}

static void read_while(Reader *reader) {
    LabelId again = code_new_label(reader->code);
    LabelId done = code_new_label(reader->code);
    code_add(reader->code, STEP_LABEL, again);
    read_condition(reader, done);
    read_block(reader);
    expect(reader, "end");
    code_add(reader->code, STEP_JUMP, again);
    code_add(reader->code, STEP_LABEL, done);
}

/* An entry with no value to give gives null. */
static void leave(Reader *reader, bool gave_value) {
    const Procedure *procedure = &reader->procedure;
    if (procedure->kind == PROCEDURE_ROUTINE) {
        code_add(reader->code, STEP_JUMP_INDIRECT, procedure->slot);
    } else if (procedure->kind == PROCEDURE_ENTRY) {
        if (!gave_value) {
            code_copy(reader->code, find_slot(reader, TEXT("null")), procedure->result);
        }
        code_return(reader->code, reader->library);
    } else {
        code_add(reader->code, STEP_JUMP, reader->exit);
    }
}

static void read_statement(Reader *reader) {
    reader->temporaries_used = 0;
    if (accept(reader, "if")) {
        read_if(reader);
    } else if (accept(reader, "while")) {
        read_while(reader);
    } else if (accept(reader, "require")) {
        reader->procedure.may_decline = true;
        read_condition(reader, HOLE_BIT | HOLE_OTHERWISE);
    } else if (accept(reader, "return")) {
        bool gives_value = !text_is(reader->token, "\n");
        if (gives_value) {
            reader->procedure.gives_value = true;
            read_value(reader, reader->procedure.result, NO_ID, true);
        }
        leave(reader, gives_value);
    } else if (accept(reader, "take")) {
        code_take(reader->code, variable(reader, next(reader)));
    } else if (accept(reader, "halt")) {
        code_add(reader->code, STEP_HALT, 0);
    } else if (reader->rest[0] == '(') {
        read_value(reader, NO_ID, NO_ID, false);
    } else {
        SlotId target = variable(reader, next(reader));
        expect(reader, "=");
        read_value(reader, target, NO_ID, true);
    }
}

/* Stops before `end` or `else`. */
static void read_block(Reader *reader) {
    while (!text_is(reader->token, "end") && !text_is(reader->token, "else")) {
        if (!accept(reader, "\n")) {
            read_statement(reader);
        }
    }
}

static Traits traits_named(Text name) {
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        if (text_is(name, kind_name(kind))) {
            return (Traits)(1 << kind);
        }
    }
    assert(text_is(name, "positive") || text_is(name, "atom"));
    return text_is(name, "positive") ? TRAIT_POSITIVE : TRAIT_ATOM;
}

static void read_parameters(Reader *reader) {
    Procedure *procedure = &reader->procedure;
    while (!accept(reader, ")")) {
        uint32_t index = procedure->parameter_count++;
        Text name = next(reader);
        procedure->parameters[index] =
            procedure->kind == PROCEDURE_MACRO
                ? HOLE_BIT | (HOLE_FIRST_PARAMETER + index)
                : add_variable(reader, joined(reader, procedure->label, name));
        VECTOR_PUSH(reader->arena, &reader->locals, (Local){name, procedure->parameters[index]});
        procedure->wanted[index] = accept(reader, ":") ? traits_named(next(reader)) : KINDS_ANY;
        accept(reader, ",");
    }
}

/* Reads the names of a procedure, each of which stands for the next one to be added. */
static void read_names(Reader *reader, ProcedureKind kind, bool is_inline) {
    uint32_t id = reader->library->procedures.count;
    while (!accept(reader, "(")) {
        Meaning *meaning = meaning_of(reader, next(reader));
        if (is_inline) {
            VECTOR_PUSH(reader->arena, &meaning->inline_forms, id);
        } else {
            uint32_t *place = kind == PROCEDURE_ENTRY ? &meaning->entry : &meaning->callable;
            assert(*place == NO_ID);
            *place = id;
        }
    }
}

static void read_procedure(Reader *reader, ProcedureKind kind, bool is_inline) {
    Procedure *procedure = &reader->procedure;
    Text label =
        kind == PROCEDURE_ENTRY ? joined(reader, TEXT("do"), reader->token) : reader->token;
    *procedure = (Procedure){kind, label, .code = {reader->arena}};
    reader->code = &procedure->code;
    reader->locals.count = reader->temporaries.count = 0;
    reader->exit = code_new_label(reader->code);
    read_names(reader, kind, is_inline);
    read_parameters(reader);
    if (kind == PROCEDURE_ROUTINE) {
        procedure->slot = add_variable(reader, joined(reader, label, TEXT("return")));
        procedure->result = add_variable(reader, joined(reader, label, TEXT("result")));
    } else if (kind == PROCEDURE_ENTRY) {
        procedure->result = reader->library->result;
        for (uint32_t index = procedure->parameter_count; index-- > 0;) {
            code_take(reader->code, procedure->parameters[index]);
        }
    } else {
        procedure->result = HOLE_BIT | HOLE_RESULT;
    }
    read_block(reader);
    expect(reader, "end");
    Step last = VECTOR_LAST(&reader->code->steps);
    if (kind == PROCEDURE_MACRO) {
        reader->code->steps.count -= last.kind == STEP_JUMP;
        code_add(reader->code, STEP_LABEL, reader->exit);
    } else if (last.kind != STEP_JUMP_INDIRECT && last.kind != STEP_HALT) {
        leave(reader, false);
    }
    VECTOR_PUSH(reader->arena, &reader->library->procedures, *procedure);
}

static void read_extern(Reader *reader) {
    Text name = next(reader);
    expect(reader, "=");
    Text signature = next(reader);
    SlotId slot = add_slot(reader, name, (UdonConstant){UDON_CONSTANT_STRING, .text = signature});
    reader->library->slots.items[slot].patched = false;
    meaning_of(reader, name)->callable = reader->library->procedures.count;
    VECTOR_PUSH(reader->arena, &reader->library->procedures,
                (Procedure){PROCEDURE_EXTERN, .slot = slot,
                            .gives_value = !text_ends_with(signature, TEXT("__SystemVoid"))});
}

static UdonConstant read_initial_value(Reader *reader) {
    if (!accept(reader, "=")) {
        return (UdonConstant){UDON_CONSTANT_NULL};
    }
    if (accept(reader, "type")) {
        return (UdonConstant){UDON_CONSTANT_TYPE, .text = next(reader)};
    }
    if (accept(reader, "enum")) {
        Text type = next(reader);
        return (UdonConstant){UDON_CONSTANT_ENUM, .text = type,
                              .integer = literal_of(reader, next(reader)).integer};
    }
    return literal_of(reader, next(reader));
}

static void read_global(Reader *reader, bool exported) {
    Text name = next(reader);
    SlotId slot = add_slot(reader, name, read_initial_value(reader));
    reader->library->slots.items[slot].exported = exported;
    meaning_of(reader, name)->slot = slot;
}

static void read_file(Reader *reader, const char *text) {
    reader->rest = text;
    next(reader);
    while (reader->token.length) {
        if (accept(reader, "extern")) {
            read_extern(reader);
        } else if (accept(reader, "const") || accept(reader, "var")) {
            read_global(reader, false);
        } else if (accept(reader, "export")) {
            read_global(reader, true);
        } else if (accept(reader, "routine")) {
            read_procedure(reader, PROCEDURE_ROUTINE, false);
        } else if (accept(reader, "entry")) {
            read_procedure(reader, PROCEDURE_ENTRY, false);
        } else if (accept(reader, "macro")) {
            read_procedure(reader, PROCEDURE_MACRO, false);
        } else if (accept(reader, "inline")) {
            read_procedure(reader, PROCEDURE_MACRO, true);
        }
        expect(reader, "\n");
    }
}

SupportLibrary *support_library_create(void) {
    SupportLibrary *library = memory_allocate(sizeof *library);
    Reader reader = {library, &library->compilation.arena};
    library->result = add_variable(&reader, TEXT("result"));
    library->return_address = add_variable(&reader, TEXT("caller"));
#define AS_READ(name) read_file(&reader, embedded_##name##_umacro);
    LIBRARY_FILES(AS_READ)
#undef AS_READ
    return library;
}

void support_library_destroy(SupportLibrary *library) {
    compilation_destroy(&library->compilation);
    free(library);
}

const Meaning *support_library_find(const SupportLibrary *library, Text name) {
    const Symbol *symbol = symbol_find(&library->compilation.symbols, name);
    return symbol ? &library->meanings.items[symbol->id] : NULL;
}
