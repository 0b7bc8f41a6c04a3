#include "compiler/udon/program.h"

const char *udon_opcode_name(UdonOpcode opcode) {
#define AS_NAME(name, number, bytes) [number] = #name,
    static const char *const names[] = {UDON_OPCODES(AS_NAME)};
    return names[opcode];
}

bool udon_integer_fits(UdonConstantType type, int64_t integer) {
    static const int64_t ranges[][2] = {
        [UDON_CONSTANT_BOOL] = {0, 1},
        [UDON_CONSTANT_CHAR] = {0, UINT16_MAX},
        [UDON_CONSTANT_I8] = {INT8_MIN, INT8_MAX},
        [UDON_CONSTANT_U8] = {0, UINT8_MAX},
        [UDON_CONSTANT_I16] = {INT16_MIN, INT16_MAX},
        [UDON_CONSTANT_U16] = {0, UINT16_MAX},
        [UDON_CONSTANT_I32] = {INT32_MIN, INT32_MAX},
        [UDON_CONSTANT_U32] = {0, UINT32_MAX},
        [UDON_CONSTANT_I64] = {INT64_MIN, INT64_MAX},
        [UDON_CONSTANT_U64] = {INT64_MIN, INT64_MAX},
    };
    return integer >= ranges[type][0] && integer <= ranges[type][1];
}

uint32_t udon_find_slot(const UdonProgram *program, Text name) {
    for (; program; program = program->library) {
        const Symbol *symbol = symbol_find(&program->variable_names, name);
        if (symbol) {
            return program->first_slot + symbol->id;
        }
    }
    return NO_ID;
}

const UdonLabel *udon_find_label(const UdonProgram *program, Text name) {
    for (; program; program = program->library) {
        const Symbol *symbol = symbol_find(&program->label_names, name);
        if (symbol) {
            return &program->labels.items[symbol->id];
        }
    }
    return NULL;
}

const UdonVariable *udon_variable(const UdonProgram *program, uint32_t slot) {
    const UdonProgram *owner = slot < program->first_slot ? program->library : program;
    return slot < udon_end_slot(owner) ? &owner->variables.items[slot - owner->first_slot] : NULL;
}
