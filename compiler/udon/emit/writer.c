/* Udon refuses two labels on one address and has no label values, so labels are named after their
 * addresses: `L96` is the label at 96, and `a96` a slot that holds that number. A program's own
 * slots are `v0`, `v1` and so on. The text is on the fuzzer's hot path, hence the raw pointers. */
#include "compiler/udon/emit/writer.h"

#include "compiler/support/escape.h"

/* More than any one instruction and its label take. */
enum { LINE_ROOM = 160 };

typedef struct {
    const SupportLibrary *library;
    Compilation *compilation;
    const ProgramCode *program; /* or NULL */
    Buffer code;
    Buffer data;
    uint32_t address;
    /* When only the parts in use are written: by slot and by procedure of the library. */
    bool *slot_is_used;
    bool *procedure_is_used;
    UasmText result;
} Writer;

static inline char *put(char *out, Text text) {
    return (char *)memcpy(out, text.bytes, text.length) + text.length;
}

static inline char *put_number(char *out, uint32_t number) {
    char *end = out + 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10) {
        end++;
    }
    for (char *digit = end; digit > out; number /= 10) {
        *--digit = (char)('0' + number % 10);
    }
    return end;
}

static inline char *put_slot(const Writer *writer, char *out, SlotId slot) {
    const SlotList *shared = &writer->library->slots;
    if (slot >= shared->count) {
        return put_number(put(out, TEXT("v")), slot - shared->count);
    }
    if (writer->slot_is_used) {
        writer->slot_is_used[slot] = true;
    }
    return put(out, shared->items[slot].name);
}

static inline void end_line(Buffer *buffer, char *out) {
    *out++ = '\n';
    buffer->length = (size_t)(out - buffer->bytes);
}

static uint32_t step_size(Step step) {
    if (step.kind == STEP_LABEL || step.kind == STEP_COMMENT) {
        return 0;
    }
    return step.kind == STEP_COPY || step.kind == STEP_POP ? 4 : 8;
}

typedef struct {
    uint32_t address;
    bool is_target;
} LabelPlace;

static LabelPlace *place_labels(Writer *writer, const Code *code) {
    LabelPlace *labels = ARENA_ARRAY(&writer->compilation->scratch, LabelPlace, code->label_count);
    for (uint32_t index = 0; index < code->steps.count; index++) {
        Step step = code->steps.items[index];
        if (step.kind == STEP_LABEL) {
            labels[step.operand].address = writer->address;
        } else if (step.kind == STEP_JUMP || step.kind == STEP_JUMP_IF_FALSE) {
            labels[step.operand].is_target = true;
        }
        writer->address += step_size(step);
    }
    return labels;
}

static char *put_return_slot(Writer *writer, char *out, uint32_t address) {
    char *name = out;
    out = put_number(put(out, TEXT("a")), address);
    Text number = {name + 1, (size_t)(out - name - 1)};
    char *line = put(put(buffer_reserve(&writer->data, LINE_ROOM), TEXT("a")), number);
    end_line(&writer->data, put(put(line, TEXT(": %SystemUInt32, ")), number));
    return out;
}

static char *put_instruction(Writer *writer, char *out, Step step, const LabelPlace *labels) {
    switch (step.kind) {
    case STEP_PUSH:
        return put_slot(writer, put(out, TEXT("PUSH, ")), step.operand);
    case STEP_EXTERN:
        return put_slot(writer, put(out, TEXT("EXTERN, ")), step.operand);
    case STEP_JUMP_INDIRECT:
        return put_slot(writer, put(out, TEXT("JUMP_INDIRECT, ")), step.operand);
    case STEP_JUMP:
        return put_number(put(out, TEXT("JUMP, L")), labels[step.operand].address);
    case STEP_JUMP_IF_FALSE:
        return put_number(put(out, TEXT("JUMP_IF_FALSE, L")), labels[step.operand].address);
    case STEP_PUSH_ADDRESS:
        return put_return_slot(writer, put(out, TEXT("PUSH, ")), labels[step.operand].address);
    case STEP_ENTER:
        if (writer->procedure_is_used) {
            writer->procedure_is_used[step.operand] = true;
        }
        return put(put(out, TEXT("JUMP, ")), writer->library->procedures.items[step.operand].label);
    case STEP_COPY:
        return put(out, TEXT("COPY"));
    case STEP_POP:
        return put(out, TEXT("POP"));
    default:
        return put(out, TEXT("JUMP, 0xFFFFFFFC"));
    }
}

static void write_comment(Writer *writer, Text note) {
    Text line = note;
    text_next_piece(&note, '\n', &line);
    buffer_append(&writer->code, TEXT("\n# "));
    buffer_append_visible(&writer->code, line);
    buffer_append_byte(&writer->code, '\n');
}

static const LabelPlace *write_code(Writer *writer, Text name, const Code *code) {
    buffer_append_byte(&writer->code, '\n');
    buffer_append(&writer->code, name);
    buffer_append(&writer->code, TEXT(":\n"));
    if (code->steps.items[0].kind == STEP_LABEL) {
        buffer_append(&writer->code, TEXT("NOP\n"));
        writer->address += udon_opcode_size(UDON_NOP);
    }
    const LabelPlace *labels = place_labels(writer, code);
    uint32_t labelled = NO_ID;
    for (uint32_t index = 0; index < code->steps.count; index++) {
        Step step = code->steps.items[index];
        char *out = buffer_reserve(&writer->code, LINE_ROOM);
        if (step.kind == STEP_COMMENT) {
            write_comment(writer, writer->program->notes.items[step.operand]);
        } else if (step.kind != STEP_LABEL) {
            end_line(&writer->code, put_instruction(writer, out, step, labels));
        } else if (labels[step.operand].is_target && labels[step.operand].address != labelled) {
            labelled = labels[step.operand].address;
            end_line(&writer->code, put(put_number(put(out, TEXT("L")), labelled), TEXT(":")));
        }
    }
    return labels;
}

static void add_patch(Writer *writer, SlotId id, const Slot *slot, Text name) {
    Compilation *compilation = writer->compilation;
    HeapPatchEntry entry = {text_copy(&compilation->arena, name), slot->value};
    if (slot->span.line && slot->span.file < compilation->sources.count) {
        entry.file = compilation->sources.items[slot->span.file].path;
        entry.line = slot->span.line;
        entry.column = slot->span.column;
    }
    writer->result.patch_of_slot[id] = writer->result.patches.count;
    VECTOR_PUSH(&compilation->arena, &writer->result.patches, entry);
}

static Text declared_type(UdonConstant value) {
#define AS_TYPE_NAME(name, manifest_name, udon_name) {udon_name, sizeof(udon_name) - 1},
    static const Text names[] = {UDON_CONSTANT_TYPES(AS_TYPE_NAME)};
#undef AS_TYPE_NAME
    if (value.type == UDON_CONSTANT_NULL) {
        return TEXT("SystemObject");
    }
    return value.type == UDON_CONSTANT_ENUM ? value.text : names[value.type];
}

/* What is not patched is null, an Int32, or a string that needs no escape. */
static void declare(Writer *writer, SlotId id, const Slot *slot) {
    Buffer *data = &writer->data;
    if (slot->exported) {
        buffer_append(data, TEXT(".export "));
        end_line(data, put_slot(writer, buffer_reserve(data, LINE_ROOM), id));
    }
    char *name = buffer_reserve(data, LINE_ROOM);
    char *out = put_slot(writer, name, id);
    if (slot->patched) {
        add_patch(writer, id, slot, (Text){name, (size_t)(out - name)});
    }
    out = put(put(put(out, TEXT(": %")), declared_type(slot->value)), TEXT(", "));
    data->length = (size_t)(out - data->bytes);
    if (slot->patched || slot->value.type == UDON_CONSTANT_NULL) {
        buffer_append(data, TEXT("null"));
    } else if (slot->value.type == UDON_CONSTANT_I32) {
        buffer_append_integer(data, slot->value.integer);
    } else {
        buffer_append_byte(data, '"');
        buffer_append(data, slot->value.text);
        buffer_append_byte(data, '"');
    }
    buffer_append_byte(data, '\n');
}

static Text place_table(Writer *writer, const LabelPlace *labels) {
    Buffer table = {&writer->compilation->scratch};
    for (uint32_t index = 0; index < writer->program->places.count; index++) {
        Place place = writer->program->places.items[index];
        char *out = put_number(buffer_reserve(&table, LINE_ROOM), labels[place.label].address);
        out = put_number(put(out, TEXT(",")), place.span.file);
        out = put(put_number(put(out, TEXT(",")), place.span.line), TEXT(" "));
        table.length = (size_t)(out - table.bytes);
    }
    return buffer_text(&table);
}

static void write_program(Writer *writer, ProgramCode *program) {
    uint32_t first_slot = writer->library->slots.count;
    buffer_reserve(&writer->code, (size_t)program->code.steps.count * 14);
    buffer_append(&writer->code, TEXT(".export " UASM_START_EVENT "\n"));
    const LabelPlace *labels = write_code(writer, TEXT(UASM_START_EVENT), &program->code);
    program->slots.items[program->places_slot - first_slot].value.text =
        place_table(writer, labels);
    for (uint32_t index = 0; index < program->slots.count; index++) {
        declare(writer, first_slot + index, &program->slots.items[index]);
    }
    writer->result.constants = program->constants;
}

/* A procedure uses only earlier ones, so one pass backwards reaches all that are needed. */
static void write_library(Writer *writer) {
    const SupportLibrary *library = writer->library;
    for (uint32_t id = library->procedures.count; id-- > 0;) {
        const Procedure *procedure = &library->procedures.items[id];
        if (procedure->kind >= PROCEDURE_ROUTINE &&
            (!writer->procedure_is_used || writer->procedure_is_used[id])) {
            write_code(writer, procedure->label, &procedure->code);
        }
    }
    for (SlotId id = 0; id < library->slots.count; id++) {
        const Slot *slot = &library->slots.items[id];
        if (!writer->slot_is_used || writer->slot_is_used[id] || slot->exported) {
            declare(writer, id, slot);
        }
    }
}

static Writer begin(const SupportLibrary *library, Compilation *compilation,
                    const ProgramCode *program) {
    Writer writer = {
        library, compilation, program, {&compilation->scratch}, {&compilation->scratch}};
    size_t size = (library->slots.count + (program ? program->slots.count : 0)) * sizeof(uint32_t);
    writer.result.patch_of_slot = memset(arena_take(&compilation->arena, size), 0xFF, size);
    return writer;
}

static UasmText finish(Writer *writer, bool with_hash) {
    Buffer text = {&writer->compilation->arena};
    buffer_reserve(&text, writer->data.length + writer->code.length + 2 * LINE_ROOM);
    if (with_hash) {
        heap_patches_write_comment(&writer->result.patches, &text);
    }
    buffer_append(&text, TEXT(".data_start\n"));
    buffer_append(&text, buffer_text(&writer->data));
    buffer_append(&text, TEXT(".data_end\n\n.code_start\n"));
    buffer_append(&text, buffer_text(&writer->code));
    buffer_append(&text, TEXT(".code_end\n"));
    writer->result.text = buffer_text(&text);
    return writer->result;
}

UasmText uasm_write_whole(const SupportLibrary *library, Compilation *compilation,
                          ProgramCode *program) {
    Writer writer = begin(library, compilation, program);
    writer.slot_is_used = ARENA_ARRAY(&compilation->scratch, bool, library->slots.count);
    writer.procedure_is_used = ARENA_ARRAY(&compilation->scratch, bool, library->procedures.count);
    write_program(&writer, program);
    write_library(&writer);
    return finish(&writer, true);
}

UasmText uasm_write_linked(const SupportLibrary *library, Compilation *compilation,
                           ProgramCode *program, uint32_t address) {
    Writer writer = begin(library, compilation, program);
    writer.address = address;
    write_program(&writer, program);
    return finish(&writer, false);
}

UasmText uasm_emit_library(const SupportLibrary *library, Compilation *compilation) {
    ArenaMark mark = arena_mark(&compilation->scratch);
    Writer writer = begin(library, compilation, NULL);
    write_library(&writer);
    UasmText result = finish(&writer, false);
    arena_rewind(&compilation->scratch, mark);
    return result;
}
