/* Instructions that only imported MIR holds, and the steps that bring such MIR to Core-13. */
#pragma once

#include "compiler/mir/mir.h"

/*    name, text, operands, whether it has a `name` */
#define MIR_LEGACY_OPCODES(X)                                                                      \
    X(COPY, "copy", 1, false)                                                                      \
    X(SELECT, "select", 3, false)                                                                  \
    X(NEGATE, "unaryop.neg", 1, false)                                                             \
    X(NOT, "unaryop.not", 1, false)                                                                \
    X(BIT_NOT, "unaryop.bitnot", 1, false)                                                         \
    X(PRINT, "print", 1, false)                                                                    \
    X(TYPE_CHECK, "typecheck", 1, false) /* for `tested` */                                        \
    X(CAST, "cast", 1, false)            /* to `tested` */                                         \
    X(ARRAY_GET, "arrayget", 2, false)                                                             \
    X(ARRAY_SET, "arrayset", 3, false)                                                             \
    X(REF_GET, "refget", 1, true)                                                                  \
    X(REF_SET, "refset", 2, true)                                                                  \
    X(PLUGIN_INVOKE, "plugininvoke", ANY_COUNT, true)                                              \
    X(WEAK_LOAD, "weakload", 1, false)                                                             \
    X(LOAD, "load", ANY_COUNT, true)   /* a local, or with an object first, its field */           \
    X(STORE, "store", ANY_COUNT, true) /* likewise; the value is last */                           \
    X(NEW_BOX, "newbox", ANY_COUNT, true)

#define AS_ENUMERATOR(name, text, operand_count, has_name) LEGACY_##name,
typedef enum {
    LEGACY_BEFORE_FIRST = MIR_CORE_OPCODE_COUNT - 1,
    MIR_LEGACY_OPCODES(AS_ENUMERATOR) MIR_ANY_OPCODE_COUNT
} MirLegacyOpcode;
#undef AS_ENUMERATOR

typedef struct {
    const char *name;
    int operand_count;
    bool has_name;
} MirLegacySignature;

static inline bool mir_is_legacy(const MirInstruction *instruction) {
    return instruction->opcode >= MIR_CORE_OPCODE_COUNT;
}

static inline MirLegacySignature mir_legacy_signature(unsigned opcode) {
#define AS_SIGNATURE(name, text, operand_count, has_name) {text, operand_count, has_name},
    static const MirLegacySignature signatures[] = {MIR_LEGACY_OPCODES(AS_SIGNATURE)};
#undef AS_SIGNATURE
    return signatures[opcode - MIR_CORE_OPCODE_COUNT];
}

/* These take a module that passes mir_verify_imported. */

/* Rewrites every legacy instruction, and drops unreachable blocks from where it does. */
void mir_rewrite_legacy(MirModule *module);
/* Widens each type that cannot be proved, and tests the operands of scans. */
void mir_recheck_types(MirModule *module);
/* Adds the Barriers and Safepoints that are missing. */
void mir_add_collector_instructions(MirModule *module);
