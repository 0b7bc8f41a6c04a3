/* An operation prints as `result = name subject(operands)`. Strings are quoted as in JSON. */
#include "compiler/join/printer.h"

#include "compiler/runtime/float_text.h"
#include "compiler/support/json.h"

#define AS_TEXT(name, text, ...) text,
static const char *const operation_texts[] = {JOIN_OPERATIONS(AS_TEXT)};
#undef AS_TEXT

void join_print_value(const JoinPrinter *printer, JoinValueId value) {
    const Symbol *name = printer->values[value].name;
    buffer_format(printer->out, "%s%s%u", name ? name->text.bytes : "", name ? "." : "v", value);
}

void join_print_values(const JoinPrinter *printer, const JoinValueId *values, uint32_t count) {
    buffer_append_byte(printer->out, '(');
    for (uint32_t index = 0; index < count; index++) {
        buffer_append_string(printer->out, index ? ", " : "");
        join_print_value(printer, values[index]);
    }
    buffer_append_byte(printer->out, ')');
}

static void print_string(Buffer *out, const Symbol *string) {
    buffer_append_json(out, json_from_text(string->text), JSON_ENCODE_ANY);
    out->length--; /* its line break */
}

static Text box_name(const JoinPrinter *printer, uint32_t box) {
    return printer->interface->boxes.items[box].name->text;
}

static void print_constant(const JoinPrinter *printer, MirConstant constant) {
    Buffer *out = printer->out;
    switch (constant.kind) {
    case KIND_BOOL:
        buffer_append_string(out, constant.integer ? "true" : "false");
        break;
    case KIND_INT:
        buffer_append_integer(out, constant.integer);
        break;
    case KIND_FLOAT:
        buffer_append_string(out, "float ");
        buffer_append_float(out, constant.real);
        break;
    case KIND_STRING:
        print_string(out, constant.string);
        break;
    case KIND_INSTANCE:
        buffer_append_string(out, "static ");
        buffer_append(out, box_name(printer, constant.static_box));
        break;
    default:
        buffer_append_string(out, "null");
        break;
    }
}

static void print_type(const JoinPrinter *printer, MirType type) {
    const char *separator = "";
    for (ValueKind kind = 0; kind < KIND_COUNT; kind++) {
        if (type.kinds & 1 << kind) {
            bool is_box = kind == KIND_INSTANCE && type.box != NO_ID;
            buffer_append_string(printer->out, separator);
            buffer_append(printer->out,
                          is_box ? box_name(printer, type.box) : text_of(kind_name(kind)));
            separator = "|";
        }
    }
}

/* What the operation names, as opposed to its operands. */
static void print_subject(const JoinPrinter *printer, const JoinOperation *operation) {
    Buffer *out = printer->out;
    switch (operation->kind) {
    case OPERATION_CONST:
        print_constant(printer, operation->constant);
        break;
    case OPERATION_CALL:
        buffer_append(out, printer->interface->signatures.items[operation->callee].name->text);
        break;
    case OPERATION_BOX_CALL:
        buffer_append_string(out, mir_selectors[operation->variant].name);
        if (operation->name) {
            buffer_format(out, " %s", operation->name->text.bytes);
        }
        break;
    case OPERATION_EXTERN_CALL:
        buffer_append_string(out, mir_externs[operation->variant].name);
        break;
    case OPERATION_NEW_BOX:
        buffer_append(out, box_name(printer, operation->box));
        break;
    case OPERATION_RAISE:
        buffer_format(out, "%s ", error_kind_name(operation->raise.kind));
        print_string(out, operation->raise.message);
        break;
    case OPERATION_CHECK:
    case OPERATION_CAST:
        print_type(printer, operation->tested);
        break;
    default:
        out->length--; /* the space before it */
        break;
    }
}

void join_print_operation(const JoinPrinter *printer, const JoinOperation *operation) {
    join_print_value(printer, operation->result);
    buffer_format(printer->out, " = %s ",
                  operation->kind == OPERATION_BINARY ? operator_ir_name(operation->variant)
                                                      : operation_texts[operation->kind]);
    print_subject(printer, operation);
    if (operation->operand_count > 0 || operation->kind == OPERATION_CALL) {
        join_print_values(printer, operation->operands, operation->operand_count);
    }
}

void join_print_boxes(const JoinInterface *interface, Buffer *out) {
    for (uint32_t index = 0; index < interface->boxes.count; index++) {
        const MirBox *box = &interface->boxes.items[index];
        buffer_format(out, "%sbox %s {\n", box->is_static ? "static " : "", box->name->text.bytes);
        for (uint32_t slot = 0; slot < box->methods.count; slot++) {
            MirMethod method = box->methods.items[slot];
            buffer_format(out, "  %s = %s\n", method.name->text.bytes,
                          interface->signatures.items[method.function].name->text.bytes);
        }
        buffer_append_string(out, "}\n\n");
    }
}
