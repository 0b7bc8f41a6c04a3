/* What the printer and the parser of MIR text must agree on. */
#pragma once

#include "compiler/mir/legacy.h"

/* The length of the unquoted word, name or number that `text` starts with. */
static inline size_t mir_word_length(Text text) {
    size_t length = 0;
    for (; length < text.length; length++) {
        char byte = text.bytes[length];
        bool is_letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
        if (!is_letter && !(byte >= '0' && byte <= '9') && !(byte && strchr("_.#$/-", byte))) {
            break;
        }
    }
    return length;
}

static inline const char *mir_opcode_spelling(unsigned opcode) {
    return opcode < MIR_CORE_OPCODE_COUNT ? mir_opcodes[opcode].name
                                          : mir_legacy_signature(opcode).name;
}
