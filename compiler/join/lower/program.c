/* Lowers a program to Structured JoinIR. Function k is routine k; after those come the functions
 * that no source declares: ConsoleBox's methods and `start`. */
#include "compiler/join/lower/lowering.h"

Text lowering_format(const Lowering *lowering, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text name =
        text_format_list(&lowering->module->interface.compilation->scratch, format, arguments);
    va_end(arguments);
    return name;
}

uint32_t lowering_add_function(Lowering *lowering, JoinSignature signature) {
    JoinModule *module = lowering->module;
    Arena *arena = &module->interface.compilation->arena;
    VECTOR_PUSH(arena, &module->interface.signatures, signature);
    VECTOR_PUSH(arena, &module->functions, NULL);
    return module->functions.count - 1;
}

/* Unique in the module: what a source name cannot tell apart gets a suffix that it cannot spell. */
static const Symbol *routine_name(const Lowering *lowering, const Routine *routine) {
    Compilation *compilation = lowering->module->interface.compilation;
    Buffer name = {.arena = &compilation->scratch};
    if (routine->box != NO_ID) {
        buffer_append(&name, lowering->program->boxes.items[routine->box].node->name->text);
        buffer_append_byte(&name, '.');
    }
    if (routine->kind == ROUTINE_SCRIPT || routine->kind == ROUTINE_INITIALISER) {
        buffer_append_string(&name, routine->kind == ROUTINE_SCRIPT ? "#script" : "#fields");
    } else {
        buffer_append(&name, routine->node->name->text);
    }
    if (routine->kind == ROUTINE_PROPERTY) {
        buffer_append_string(&name, "#get");
    } else if (routine->kind == ROUTINE_CONSTRUCTOR) {
        buffer_append_byte(&name, '#');
        buffer_append_integer(&name, routine->parameter_count);
    }
    return intern(compilation, buffer_text(&name));
}

static JoinSignature routine_signature(const Lowering *lowering, const Routine *routine) {
    return (JoinSignature){
        .name = routine_name(lowering, routine),
        .span = routine->node->span.line ? routine->node->span : (Span){1, 1, 0},
        .parameter_count = routine->parameter_count + (routine->box != NO_ID),
        .counts_depth = true,
    };
}

static void lower_field_initialisers(Lowering *lowering, const Node *box) {
    for (uint32_t index = 0; index < box->children.count; index++) {
        const Node *member = node_child(box, index);
        if (member->kind == NODE_FIELD_DECLARATION && member->children.count > 0) {
            JoinValueId value = lower_expression(lowering, node_child(member, 0));
            lower_field_write(lowering, ME_VALUE, member->name, value, member->span);
        }
    }
}

static void declare_parameters(Lowering *lowering, const Routine *routine) {
    Emitter *emitter = lowering->emitter;
    bool has_me = routine->box != NO_ID;
    if (has_me) {
        *value_at(emitter, ME_VALUE) =
            (JoinValue){intern(emitter->compilation, TEXT("me")), KINDS_INSTANCE, NO_ID};
    }
    for (uint32_t index = 0; index < routine->variables.count; index++) {
        emitter_add_variable(emitter, routine->variables.items[index]);
    }
    for (uint32_t index = 0; index < routine->parameter_count; index++) {
        emitter_declare(emitter, index, index + has_me);
    }
}

/* Only as the entry does a routine that runs off its end give its last expression's value. */
static void lower_routine(Lowering *lowering, uint32_t index, uint32_t function, bool as_entry) {
    Compilation *compilation = lowering->module->interface.compilation;
    const Routine *routine = &lowering->program->routines.items[index];
    JoinSignature signature = lowering->module->interface.signatures.items[function];
    ArenaMark mark = arena_mark(&compilation->scratch);
    Lowering inner = *lowering;
    inner.routine = index;
    inner.carrier_marks = ARENA_ARRAY(&compilation->scratch, uint32_t, routine->variables.count);
    emitter_begin(inner.emitter, compilation, signature.parameter_count);
    declare_parameters(&inner, routine);

    JoinValueId result = NO_ID;
    if (routine->kind == ROUTINE_INITIALISER) {
        lower_field_initialisers(&inner, routine->node);
    } else {
        bool is_script = routine->kind == ROUTINE_SCRIPT;
        result =
            lower_block(&inner, is_script ? routine->node : node_child(routine->node, 0), as_entry);
    }
    emit_ret(inner.emitter, result == NO_ID ? emit_null(inner.emitter, signature.span) : result,
             signature.span);
    lowering->module->functions.items[function] = emitter_finish(inner.emitter);
    arena_rewind(&compilation->scratch, mark);
}

/* An entry that the program also calls, and that would then give another result, is two functions.
 */
static uint32_t add_entry_function(Lowering *lowering) {
    uint32_t entry = lowering->program->entry;
    const Routine *routine = &lowering->program->routines.items[entry];
    if (routine->kind == ROUTINE_SCRIPT || !lowering->survey.calls_entry) {
        return entry;
    }
    const NodeList *body = &node_child(routine->node, 0)->children;
    if (body->count == 0 || VECTOR_LAST(body)->kind != NODE_EXPRESSION) {
        return entry;
    }
    JoinSignature signature = lowering->module->interface.signatures.items[entry];
    signature.name = intern(lowering->module->interface.compilation,
                            lowering_format(lowering, "%s#entry", signature.name->text.bytes));
    uint32_t function = lowering_add_function(lowering, signature);
    lower_routine(lowering, entry, function, true);
    return function;
}

static JoinValueId entry_receiver(Lowering *lowering, uint32_t box, Span span) {
    if (lowering->module->interface.boxes.items[box].is_static) {
        return emit_static_instance(lowering->emitter, box, span);
    }
    return lower_instantiation(lowering, box, span);
}

static Operands entry_operands(Lowering *lowering, Span span) {
    Emitter *emitter = lowering->emitter;
    const Routine *entry = &lowering->program->routines.items[lowering->program->entry];
    IdList operands = {0};
    if (entry->box != NO_ID) {
        VECTOR_PUSH(emitter->scratch, &operands, entry_receiver(lowering, entry->box, span));
    }
    for (uint32_t index = 0; index < entry->parameter_count; index++) {
        VECTOR_PUSH(emitter->scratch, &operands,
                    text_is(entry->variables.items[index]->text, "args")
                        ? emit_extern_call(emitter, EXTERN_ARGUMENTS, NO_OPERANDS, span)
                        : emit_null(emitter, span));
    }
    return (Operands){operands.items, operands.count};
}

static void lower_start(Lowering *lowering, uint32_t entry) {
    JoinInterface *interface = &lowering->module->interface;
    Emitter *emitter = lowering->emitter;
    Span span = interface->signatures.items[entry].span;
    interface->start = lowering_add_function(
        lowering, (JoinSignature){intern(interface->compilation, TEXT("#start")), span});
    emitter_begin(emitter, interface->compilation, 0);
    initialise_env(lowering);
    for (uint32_t box = 0; box < lowering->program->boxes.count; box++) {
        const BoxDeclaration *declaration = &lowering->program->boxes.items[box];
        bool has_work = declaration->initialiser != NO_ID || declaration->properties.count > 0;
        if (interface->boxes.items[box].is_static && has_work) {
            Span box_span = declaration->node->span;
            lower_initialisation(lowering, box, emit_static_instance(emitter, box, box_span),
                                 box_span);
        }
    }
    emit_ret(emitter, emit_call(emitter, entry, entry_operands(lowering, span), span), span);
    lowering->module->functions.items[interface->start] = emitter_finish(emitter);
}

JoinModule *join_lower(Compilation *compilation, const Program *program, bool use_shapes) {
    ArenaMark mark = arena_mark(&compilation->scratch);
    JoinModule *module = ARENA_NEW(&compilation->arena, JoinModule);
    module->interface.compilation = compilation;
    Emitter emitter;
    Lowering lowering = {program, module, use_shapes, .emitter = &emitter};
    survey_program(&lowering);
    for (uint32_t index = 0; index < program->routines.count; index++) {
        lowering_add_function(&lowering,
                              routine_signature(&lowering, &program->routines.items[index]));
    }
    add_host_boxes(&lowering);
    uint32_t entry = add_entry_function(&lowering);
    for (uint32_t index = 0; index < program->routines.count; index++) {
        lower_routine(&lowering, index, index, index == entry);
    }
    lower_start(&lowering, entry);
    arena_rewind(&compilation->scratch, mark);
    return module;
}
