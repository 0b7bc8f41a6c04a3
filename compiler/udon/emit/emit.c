/* Emits a module: its functions, their dispatchers, and last the code that sets up what those were
 * found to need. */
#include "compiler/support/escape.h"
#include "compiler/udon/emit/emitter.h"

/* One path a line, for the message of a run-time error. */
static Text file_table(Compilation *compilation) {
    Buffer table = {&compilation->arena};
    for (uint32_t index = 0; index < compilation->sources.count; index++) {
        Text path = compilation->sources.items[index].path;
        for (Text line; text_next_piece(&path, '\n', &line);) {
            buffer_append_visible(&table, line);
        }
        buffer_append_byte(&table, '\n');
    }
    return buffer_text(&table);
}

static void set_library_variable(Emitter *emitter, const char *name, SlotId source) {
    code_copy(emitter->code, source, library_name(emitter, name)->slot);
}

static void call_entry(Emitter *emitter, const char *name, const Operand *operands, uint32_t count,
                       SlotId target) {
    emit_jump_and_return(emitter, STEP_ENTER, library_name(emitter, name)->entry, operands, count,
                         (Span){0});
    code_copy(emitter->code, emitter->library->result, target);
}

static void emit_static_instances(Emitter *emitter) {
    for (MirBoxId box = 0; box < emitter->module->boxes.count; box++) {
        MirConstant instance = {KIND_INSTANCE, .static_box = box};
        SlotId slot = id_map_get(&emitter->constants[KIND_INSTANCE], mir_constant_bits(instance));
        if (slot != NO_ID) {
            Operand operands[] = {index_operand(emitter, box),
                                  string_operand(emitter, emitter->module->boxes.items[box].name)};
            call_entry(emitter, "new_box", operands, 2, slot);
        }
    }
}

static void emit_start(Emitter *emitter) {
    const MirModule *module = emitter->module;
    emitter->program.places_slot =
        emitter_add_slot(emitter, (Slot){.value = {UDON_CONSTANT_STRING}});
    set_library_variable(emitter, "places", emitter->program.places_slot);
    UdonConstant files = {UDON_CONSTANT_STRING, .text = file_table(module->compilation)};
    set_library_variable(emitter, "files",
                         emitter_add_slot(emitter, (Slot){.value = files, .patched = true}));
    set_library_variable(
        emitter, "instance_size",
        index_operand(emitter, INSTANCE_HEADER + emitter->field_elements.count).slot);
    if (emitter->frame_size) {
        SlotId size = index_operand(emitter, emitter->frame_size).slot;
        emit_macro(emitter, "first_frame", &size, NO_ID, NO_ID);
    }
    emit_static_instances(emitter);
    for (uint32_t index = 0; index < emitter->wide_strings.count; index++) {
        Operand raw = {emitter->wide_strings.items[index]};
        call_entry(emitter, "adopt", &raw, 1, raw.slot);
    }
    emit_jump_and_return(emitter, STEP_JUMP, module->start, NULL, 0,
                         module->functions.items[module->start]->span);
    code_add(emitter->code, STEP_PUSH, emitter->library->result);
    code_add(emitter->code, STEP_ENTER, library_name(emitter, "exit")->entry);
}

/* All but the Consts' list is in the Compilation's scratch arena. */
static ProgramCode emit_module(const SupportLibrary *library, const MirModule *module) {
    Arena *arena = &module->compilation->scratch;
    Emitter emitter = {library, module, arena, call_graph_build(arena, module),
                       .program = {.code = {arena, .label_count = module->functions.count}}};
    Code *code = emitter.code = &emitter.program.code;
    for (Operator operation = 0; operation < OPERATOR_COUNT; operation++) {
        emitter.operators[operation] = library_name(&emitter, operator_ir_name(operation));
    }
    LabelId start = code_new_label(code);
    emitter.too_deep = code_new_label(code);
    code_add(code, STEP_JUMP, start);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        emit_function_body(&emitter, id);
    }
    emit_dispatchers(&emitter);
    if (emitter.graph.may_run_too_deep) {
        code_add(code, STEP_LABEL, emitter.too_deep);
        code_add(code, STEP_ENTER, library_name(&emitter, "too_deep")->entry);
    }
    emit_note(&emitter, TEXT("The set-up"));
    code_add(code, STEP_LABEL, start);
    emit_start(&emitter);
    return emitter.program;
}

UasmText uasm_emit_whole(const SupportLibrary *library, const MirModule *module) {
    ArenaMark mark = arena_mark(&module->compilation->scratch);
    ProgramCode program = emit_module(library, module);
    UasmText text = uasm_write_whole(library, module->compilation, &program);
    arena_rewind(&module->compilation->scratch, mark);
    return text;
}

UasmText uasm_emit_linked(const SupportLibrary *library, const MirModule *module,
                          uint32_t address) {
    ArenaMark mark = arena_mark(&module->compilation->scratch);
    ProgramCode program = emit_module(library, module);
    UasmText text = uasm_write_linked(library, module->compilation, &program, address);
    arena_rewind(&module->compilation->scratch, mark);
    return text;
}
