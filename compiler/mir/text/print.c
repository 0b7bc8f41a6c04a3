/* MIR as text, one instruction a line, with the ids that the verifier's messages use. The syntax is
 * in docs/mir.md. Every id is checked before use, as the module may be a broken one. */
#include "compiler/mir/text.h"

#include "compiler/mir/legacy.h"
#include "compiler/mir/text/spelling.h"
#include "compiler/mir/types.h"
#include "compiler/runtime/float_text.h"

static void print_quoted(Buffer *out, Text text) {
    buffer_append_byte(out, '"');
    for (size_t index = 0; index < text.length; index++) {
        unsigned char byte = (unsigned char)text.bytes[index];
        if (byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F) {
            buffer_format(out, "\\%02X", byte);
        } else {
            buffer_append_byte(out, (char)byte);
        }
    }
    buffer_append_byte(out, '"');
}

static void print_name(Buffer *out, const Symbol *name) {
    Text text = name ? name->text : TEXT("");
    buffer_append_byte(out, ' ');
    if (text.length > 0 && mir_word_length(text) == text.length) {
        buffer_append(out, text);
    } else {
        print_quoted(out, text);
    }
}

/* Names may repeat, so a function or a box is also given its number. */
static void print_function_name(const MirModule *module, MirFunctionId id, Buffer *out) {
    print_name(out, id < module->functions.count ? module->functions.items[id]->name : NULL);
    buffer_format(out, "~%u", id);
}

static void print_box_name(const MirModule *module, MirBoxId id, Buffer *out) {
    print_name(out, id < module->boxes.count ? module->boxes.items[id].name : NULL);
    buffer_format(out, "~%u", id);
}

static void print_type(const MirModule *module, MirType type, Buffer *out) {
    if (type.kinds == 0 || (type.kinds == KINDS_ANY && type.box == NO_ID)) {
        buffer_append_string(out, type.kinds ? " any" : " none");
        return;
    }
    char separator = ' ';
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        if (type.kinds >> kind & 1) {
            buffer_format(out, "%c%s", separator, kind_name(kind));
            separator = '|';
        }
    }
    if ((type.kinds & KINDS_INSTANCE) && type.box != NO_ID) {
        buffer_append_string(out, " of");
        print_box_name(module, type.box, out);
    }
}

static void print_constant(const MirModule *module, MirConstant constant, Buffer *out) {
    buffer_format(out, " %s", constant.kind < KIND_COUNT ? kind_name(constant.kind) : "?");
    if (constant.kind == KIND_BOOL) {
        buffer_append_string(out, constant.integer ? " true" : " false");
    } else if (constant.kind == KIND_INSTANCE) {
        print_box_name(module, constant.static_box, out);
    } else if (constant.kind == KIND_INT) {
        buffer_append_byte(out, ' ');
        buffer_append_integer(out, constant.integer);
    } else if (constant.kind == KIND_FLOAT) {
        buffer_append_byte(out, ' ');
        buffer_append_float(out, constant.real);
    } else if (constant.kind == KIND_STRING && constant.string) {
        buffer_append_byte(out, ' ');
        print_quoted(out, constant.string->text);
    }
}

static void print_extern(const MirModule *module, const MirInstruction *call, Buffer *out) {
    buffer_format(out, " %s",
                  call->operation < EXTERN_COUNT ? mir_externs[call->operation].name : "?");
    if (call->operation == EXTERN_NEW_BOX) {
        print_box_name(module, call->new_box, out);
    } else if (call->operation == EXTERN_RAISE) {
        buffer_format(out, " %s ", error_kind_name(call->raise.kind));
        print_quoted(out, call->raise.message ? call->raise.message->text : TEXT(""));
    }
}

static void print_payload(const MirModule *module, const MirInstruction *instruction, Buffer *out) {
    unsigned operation = instruction->operation;
    switch (instruction->opcode) {
    case MIR_CONST:
        print_constant(module, instruction->constant, out);
        break;
    case MIR_BINOP:
    case MIR_COMPARE:
        buffer_format(out, " %s", operation < OPERATOR_COUNT ? operator_ir_name(operation) : "?");
        break;
    case MIR_CALL:
        print_function_name(module, instruction->callee, out);
        break;
    case MIR_BOX_CALL:
        buffer_format(out, " %s", operation < SELECTOR_COUNT ? mir_selectors[operation].name : "?");
        if (mir_selector_has_name(operation)) {
            print_name(out, instruction->name);
        }
        break;
    case MIR_EXTERN_CALL:
        print_extern(module, instruction, out);
        break;
    case MIR_TYPE_OP:
        buffer_append_string(out, operation == TYPE_OP_CHECK ? " check" : " cast");
        print_type(module, instruction->tested, out);
        break;
    case LEGACY_TYPE_CHECK:
    case LEGACY_CAST:
        print_type(module, instruction->tested, out);
        break;
    default:
        if (mir_is_legacy(instruction) && mir_legacy_signature(instruction->opcode).has_name) {
            print_name(out, instruction->name);
        }
    }
}

static void print_values(const MirValueId *values, uint32_t count, Buffer *out) {
    for (uint32_t index = 0; index < count; index++) {
        buffer_append_string(out, index > 0 ? ", v" : "v");
        buffer_append_integer(out, values[index]);
    }
}

static void print_args(const EdgeArgs *args, Buffer *out) {
    buffer_append_string(out, args->layout == LAYOUT_CARRIERS_ONLY ? "(" : "(result ");
    print_values(args->values.items, args->values.count, out);
    buffer_append_byte(out, ')');
}

static void print_exits(const MirInstruction *terminator, Buffer *out) {
    if (terminator->opcode == MIR_RETURN) {
        if (terminator->return_env) {
            buffer_append_string(out, " env");
            print_args(terminator->return_env, out);
        }
        return;
    }
    bool branches = terminator->opcode == MIR_BRANCH;
    for (const MirEdge *edge = terminator->edges; edge <= terminator->edges + branches; edge++) {
        buffer_format(out, "%s b%u", branches ? "," : "", edge->target);
        if (edge->args.values.count > 0 || edge->args.layout != LAYOUT_CARRIERS_ONLY) {
            print_args(&edge->args, out);
        }
    }
}

static void print_span(Span span, Buffer *out) {
    buffer_format(out, " @%u:%u", span.line, span.column);
    if (span.file > 0) {
        buffer_format(out, ":%u", span.file);
    }
}

static void print_instruction(const MirModule *module, const MirFunction *function,
                              MirValueId value, Buffer *out) {
    if (value >= function->instructions.count ||
        mir_instruction(function, value)->opcode >= MIR_ANY_OPCODE_COUNT) {
        buffer_format(out, "    v%u = ?\n", value);
        return;
    }
    const MirInstruction *instruction = mir_instruction(function, value);
    buffer_append_string(out, "    ");
    if (mir_gives_value(instruction)) {
        buffer_format(out, "v%u = ", value);
    }
    buffer_append_string(out, mir_opcode_spelling(instruction->opcode));
    print_payload(module, instruction, out);
    if (instruction->operand_count > 0) {
        buffer_append_byte(out, ' ');
        print_values(instruction->operands, instruction->operand_count, out);
    }
    if (mir_is_terminator(instruction)) {
        print_exits(instruction, out);
    }
    if (instruction->inlined_depth > 0) {
        buffer_format(out, " depth %u", instruction->inlined_depth);
    }
    if (mir_gives_value(instruction) && instruction->opcode != MIR_CONST) {
        buffer_append_string(out, " :");
        print_type(module, instruction->type, out);
    }
    print_span(instruction->span, out);
    buffer_append_byte(out, '\n');
}

void mir_print_block(const MirModule *module, const MirFunction *function, MirBlockId block,
                     Buffer *out) {
    IdList instructions = mir_block(function, block)->instructions;
    buffer_format(out, "b%u:\n", block);
    for (uint32_t index = 0; index < instructions.count; index++) {
        print_instruction(module, function, instructions.items[index], out);
    }
}

static void print_box(const MirModule *module, MirBoxId id, Buffer *out) {
    const MirBox *box = &module->boxes.items[id];
    buffer_append_string(out, "box");
    print_box_name(module, id, out);
    buffer_append_string(out, box->is_static ? " static\n" : "\n");
    for (uint32_t index = 0; index < box->methods.count; index++) {
        buffer_append_string(out, "    method");
        print_name(out, box->methods.items[index].name);
        print_function_name(module, box->methods.items[index].function, out);
        buffer_append_byte(out, '\n');
    }
}

static void print_function(const MirModule *module, MirFunctionId id, Buffer *out) {
    const MirFunction *function = module->functions.items[id];
    buffer_append_string(out, "\nfunction");
    print_function_name(module, id, out);
    buffer_format(out, "(%u)%s", function->parameter_count,
                  function->counts_depth ? "" : " uncounted");
    print_span(function->span, out);
    buffer_append_string(out, " {\n");
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        if (mir_block(function, block)->instructions.count > 0) {
            mir_print_block(module, function, block, out);
        }
    }
    buffer_append_string(out, "}\n");
}

void mir_print(const MirModule *module, Buffer *out) {
    for (uint32_t index = 0; index < module->compilation->sources.count; index++) {
        const Source *source = &module->compilation->sources.items[index];
        buffer_append_string(out, "source ");
        print_quoted(out, source->path);
        buffer_format(out, " %u\n", source->line_count);
    }
    buffer_append_string(out, "start");
    print_function_name(module, module->start, out);
    buffer_append_byte(out, '\n');
    for (MirBoxId box = 0; box < module->boxes.count; box++) {
        print_box(module, box, out);
    }
    for (MirFunctionId function = 0; function < module->functions.count; function++) {
        print_function(module, function, out);
    }
}
