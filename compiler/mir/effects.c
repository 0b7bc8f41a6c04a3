/* Starts from the most that the tables allow, and takes away what the operands' types rule out. */
#include "compiler/mir/effects.h"

#include "compiler/mir/types.h"

enum { PLACE_CONTENTS = 1, FIELD_PLACE_COUNT = 63 };

/* The text of these depends on what they hold. */
enum { KINDS_WITH_CONTENTS = KINDS_ARRAY | KINDS_MAP | KINDS_FUTURE };

static KindSet operand_kinds(const MirFunction *function, const MirInstruction *instruction,
                             uint32_t index) {
    return mir_value_type(function, instruction->operands[index]).kinds;
}

static unsigned trap_unless(bool safe) {
    return safe ? EFFECT_NONE : EFFECT_MAY_TRAP;
}

static bool may_be_zero(const MirFunction *function, MirValueId value) {
    const MirConstant *constant = mir_constant(function, value);
    return !constant ||
           (constant->kind == KIND_FLOAT ? constant->real == 0 : constant->integer == 0);
}

static unsigned binary_effects(const MirFunction *function, const MirInstruction *instruction) {
    Operator operation = instruction->operation;
    KindSet left = operand_kinds(function, instruction, 0);
    KindSet right = operand_kinds(function, instruction, 1);
    bool safe = true;
    for (unsigned rest = left; rest && safe; rest &= rest - 1) {
        safe = kinds_within(right, mir_partner_kinds(operation, (KindSet)(rest & -rest)));
    }
    if (operation == OPERATOR_DIVIDE || (operation == OPERATOR_REMAINDER && (right & KINDS_INT))) {
        safe = safe && !may_be_zero(function, instruction->operands[1]);
    }
    bool takes_text = operation == OPERATOR_ADD && ((left | right) & KINDS_STRING) &&
                      ((left | right) & KINDS_WITH_CONTENTS);
    return trap_unless(safe) | (takes_text ? EFFECT_READS : EFFECT_NONE);
}

static unsigned builtin_effects(const MirFunction *function, const MirInstruction *call,
                                const Builtin *builtin) {
    if (!builtin) {
        return EFFECT_MAY_TRAP;
    }
    bool safe = !builtin->may_fail;
    for (uint32_t index = 1; index < call->operand_count; index++) {
        safe &= kinds_within(operand_kinds(function, call, index), builtin->arguments[index - 1]);
    }
    return trap_unless(safe) | (builtin->reads_contents ? EFFECT_READS : EFFECT_NONE) |
           (builtin->writes_contents ? EFFECT_WRITES : EFFECT_NONE) |
           (builtin->makes_object ? EFFECT_MAKES : EFFECT_NONE);
}

static unsigned method_effects(const MirFunction *function, const MirInstruction *call) {
    KindSet receivers = operand_kinds(function, call, 0);
    if (receivers & KINDS_INSTANCE) {
        return EFFECT_CALL;
    }
    unsigned effects = EFFECT_NONE;
    for (unsigned rest = receivers; rest; rest &= rest - 1) {
        ValueKind kind = (ValueKind)__builtin_ctz(rest);
        effects |= builtin_effects(function, call, mir_called_builtin(call, kind));
    }
    return effects;
}

static bool box_call_is_safe(const MirFunction *function, const MirInstruction *call) {
    KindSet receivers = operand_kinds(function, call, 0);
    switch ((MirSelector)call->operation) {
    case SELECTOR_GET_FIELD:
    case SELECTOR_SET_FIELD:
        return kinds_within(receivers, KINDS_INSTANCE | KINDS_MAP);
    case SELECTOR_GET_INDEX:
    case SELECTOR_SET_INDEX:
        if (receivers == KINDS_MAP) {
            return kinds_within(operand_kinds(function, call, 1), KINDS_SCALAR);
        }
        return call->operation == SELECTOR_GET_INDEX &&
               kinds_within(receivers, KINDS_ARRAY | KINDS_MAP) &&
               operand_kinds(function, call, 1) == KINDS_INT;
    case SELECTOR_AWAIT:
        return receivers == KINDS_FUTURE;
    default:
        return true;
    }
}

static unsigned box_call_effects(const MirFunction *function, const MirInstruction *call) {
    if (call->operation == SELECTOR_METHOD) {
        return method_effects(function, call);
    }
    if (call->operation == SELECTOR_TEXT) {
        return operand_kinds(function, call, 0) & KINDS_WITH_CONTENTS ? EFFECT_READS : EFFECT_NONE;
    }
    return (mir_selectors[call->operation].effects & ~(unsigned)EFFECT_MAY_TRAP) |
           trap_unless(box_call_is_safe(function, call));
}

unsigned mir_effects(const MirFunction *function, const MirInstruction *instruction) {
    switch (instruction->opcode) {
    case MIR_BINOP:
    case MIR_COMPARE:
        return binary_effects(function, instruction);
    case MIR_BRANCH:
        return EFFECT_ENDS_BLOCK |
               trap_unless(kinds_within(operand_kinds(function, instruction, 0), KINDS_SCALAR));
    case MIR_BOX_CALL:
        return box_call_effects(function, instruction);
    case MIR_EXTERN_CALL:
        return mir_externs[instruction->operation].effects;
    case MIR_TYPE_OP:
        return trap_unless(instruction->operation == TYPE_OP_CHECK ||
                           mir_type_within(mir_value_type(function, instruction->operands[0]),
                                           instruction->tested));
    default:
        return mir_opcodes[instruction->opcode].effects;
    }
}

MirPlaces mir_places(const MirFunction *function, const MirInstruction *instruction) {
    if (instruction->opcode != MIR_BOX_CALL) {
        return instruction->opcode == MIR_CALL ? UINT64_MAX : PLACE_CONTENTS;
    }
    KindSet receivers = operand_kinds(function, instruction, 0);
    switch (instruction->operation) {
    case SELECTOR_METHOD:
        return receivers & KINDS_INSTANCE ? UINT64_MAX : PLACE_CONTENTS;
    case SELECTOR_GET_FIELD:
    case SELECTOR_SET_FIELD:
        return (MirPlaces)2 << instruction->name->id % FIELD_PLACE_COUNT |
               (receivers & KINDS_MAP ? PLACE_CONTENTS : 0);
    default:
        return PLACE_CONTENTS;
    }
}

bool mir_needs_barrier(const MirFunction *function, const MirInstruction *instruction) {
    return mir_is_store(instruction) &&
           (operand_kinds(function, instruction, instruction->operand_count - 1) & KINDS_ON_HEAP);
}
