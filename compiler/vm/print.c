/* Bytecode as text, for people: each instruction's fields, then the MIR that it stands for. */
#include <inttypes.h>

#include "compiler/runtime/float_text.h"
#include "compiler/support/json.h"
#include "compiler/vm/bytecode.h"

static void print_name(Opcode opcode, Buffer *out) {
#define AS_NAME(name, fields) #name,
    static const char *const names[] = {OPCODES(AS_NAME)};
#undef AS_NAME
    buffer_format(out, "%-18s", names[opcode]);
}

static void print_constant(const Bytecode *bytecode, MirConstant constant, Buffer *out) {
    buffer_append_byte(out, ' ');
    switch (constant.kind) {
    case KIND_NULL:
        buffer_append_string(out, "null");
        break;
    case KIND_BOOL:
        buffer_append_string(out, constant.integer ? "true" : "false");
        break;
    case KIND_INT:
        buffer_append_integer(out, constant.integer);
        break;
    case KIND_FLOAT:
        buffer_append_float(out, constant.real);
        buffer_append_byte(out, 'f');
        break;
    case KIND_STRING:
        buffer_append_json(out, json_from_text(constant.string->text), JSON_ENCODE_ANY);
        out->length--; /* its line break */
        break;
    default:
        buffer_append(out, bytecode->boxes[constant.static_box].name->text);
    }
}

static MirConstant constant_of(const Bytecode *bytecode, const Instruction *instruction) {
    const Site *site = bytecode_site(bytecode, instruction);
    if (site->constant != NO_ID) {
        return bytecode->constants.items[site->constant];
    }
    bool divides = site->opcode == OP_DIVIDE_K || site->opcode == OP_DIVIDE_INT_K ||
                   site->opcode == OP_REMAINDER_K || site->opcode == OP_REMAINDER_INT_K;
    return divides ? (MirConstant){KIND_INT, .integer = instruction->d}
                   : (MirConstant){(ValueKind)instruction->c, .integer = instruction->integer};
}

static void print_field(const Bytecode *bytecode, const Instruction *instruction, char field,
                        Buffer *out) {
    const int32_t registers[] = {instruction->a, instruction->b, instruction->c, instruction->d};
    switch (field) {
    case 'j':
        buffer_format(out, " -> %td",
                      instruction - bytecode->code.items +
                          instruction->a / (ptrdiff_t)sizeof *instruction);
        break;
    case 's':
        buffer_append_string(out, instruction->d ? " holds" : " fails");
        break;
    case 'w':
        buffer_append_string(out, instruction->d ? " barrier" : "");
        break;
    case 'k':
        print_constant(bytecode, constant_of(bytecode, instruction), out);
        break;
    default:
        buffer_format(out, " r%zu", (size_t)registers[field - 'a'] / sizeof(Value));
    }
}

static void print_origin(const Bytecode *bytecode, const MirInstruction *mir, Buffer *out) {
    buffer_format(out, "  ; line %" PRIu32 ": ", mir->span.line);
    if (mir->opcode == MIR_BOX_CALL) {
        buffer_append_string(out, mir_selector_has_name(mir->operation)
                                      ? mir->name->text.bytes
                                      : mir_selectors[mir->operation].name);
    } else if (mir->opcode == MIR_CALL) {
        buffer_append(out, bytecode->functions[mir->callee].name->text);
    } else if (mir->opcode == MIR_BINOP || mir->opcode == MIR_COMPARE) {
        buffer_append_string(out, operator_ir_name(mir->operation));
    } else {
        buffer_append_string(out, mir->opcode == MIR_EXTERN_CALL ? mir_externs[mir->operation].name
                                                                 : mir_opcodes[mir->opcode].name);
    }
    for (uint32_t index = 0; index < mir->operand_count; index++) {
        Location location = mir->operands[index];
        if (location & LOCATION_CONSTANT) {
            print_constant(bytecode, bytecode->constants.items[location - LOCATION_CONSTANT], out);
        } else {
            buffer_format(out, " r%" PRIu32, location);
        }
    }
}

void bytecode_print(const Bytecode *bytecode, Buffer *out) {
    for (uint32_t id = 0; id < bytecode->function_count; id++) {
        const Function *function = &bytecode->functions[id];
        buffer_format(out, "%sfunction %s: %" PRIu32 " parameters, %" PRIu32 " registers\n",
                      id ? "\n" : "", function->name->text.bytes, function->parameter_count,
                      function->register_count);
        for (uint32_t index = function->first; index < function->end; index++) {
            const Site *site = &bytecode->sites.items[index];
            buffer_format(out, "%6" PRIu32 "  ", index);
            print_name(site->opcode, out);
            for (const char *field = opcode_fields(site->opcode); *field; field++) {
                print_field(bytecode, &bytecode->code.items[index], *field, out);
            }
            if (site->origin) {
                print_origin(bytecode, &site->origin->mir, out);
            }
            buffer_append_byte(out, '\n');
        }
    }
}
