/* What an instruction can do besides give its value, for the types that its operands have. */
#pragma once

#include "compiler/mir/mir.h"

/* A set of EFFECT_ flags. */
unsigned mir_effects(const MirFunction *function, const MirInstruction *instruction);

/* Parts of the heap, one bit each. The first is the contents of all Arrays and Maps, and the names
 * of fields share the rest. Accesses with no bit in common do not affect each other. */
typedef uint64_t MirPlaces;

/* Where the instruction's EFFECT_READS and EFFECT_WRITES fall, if it has them. */
MirPlaces mir_places(const MirFunction *function, const MirInstruction *instruction);

/* Whether the instruction may put its last operand into its first. */
static inline bool mir_is_store(const MirInstruction *instruction) {
    if (mir_is_box_call(instruction, SELECTOR_METHOD)) {
        Text name = instruction->name->text;
        return (instruction->operand_count == 3 && text_equals(name, TEXT("set"))) ||
               (instruction->operand_count == 2 && text_equals(name, TEXT("push")));
    }
    return mir_is_box_call(instruction, SELECTOR_SET_FIELD) ||
           mir_is_box_call(instruction, SELECTOR_SET_INDEX);
}

/* Whether it is a store of what may be on the heap, so that a Barrier must come just before it. */
bool mir_needs_barrier(const MirFunction *function, const MirInstruction *instruction);

/* Either may be NULL, or any instruction. */
static inline bool mir_is_barrier_of(const MirInstruction *barrier, const MirInstruction *store) {
    return barrier && store && barrier->opcode == MIR_BARRIER && mir_is_store(store) &&
           barrier->operands[0] == store->operands[0] &&
           barrier->operands[1] == store->operands[store->operand_count - 1];
}
