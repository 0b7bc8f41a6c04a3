/* The slots that instructions read and write. A constant needs no code: equal ones share a slot,
 * which a heap patch fills. */
#include "compiler/udon/emit/emitter.h"

SlotId emitter_add_slot(Emitter *emitter, Slot slot) {
    VECTOR_PUSH(emitter->arena, &emitter->program.slots, slot);
    return emitter->library->slots.count + emitter->program.slots.count - 1;
}

SlotId emitter_add_blank_slot(Emitter *emitter) {
    return emitter_add_slot(emitter, (Slot){.value = {UDON_CONSTANT_NULL}});
}

SlotId emitter_temporary(Emitter *emitter, uint32_t index) {
    while (emitter->temporaries.count <= index) {
        VECTOR_PUSH(emitter->arena, &emitter->temporaries, emitter_add_blank_slot(emitter));
    }
    return emitter->temporaries.items[index];
}

/* In UTF-8, exactly the code points that need two UTF-16 units start with such a byte. */
static bool needs_surrogates(Text text) {
    for (size_t index = 0; index < text.length; index++) {
        if ((unsigned char)text.bytes[index] >= 0xF0) {
            return true;
        }
    }
    return false;
}

static Traits kind_traits(KindSet kinds) {
    return (Traits)(kinds | (kinds & (KINDS_NUMBER | KINDS_STRING) ? 0 : TRAIT_ATOM));
}

static Traits constant_traits(MirConstant constant) {
    Traits traits = kind_traits((KindSet)(1 << constant.kind));
    if (constant.kind == KIND_INT && constant.integer > 0) {
        traits |= TRAIT_POSITIVE;
    } else if (constant.kind == KIND_STRING && constant.string->text.length < LONG_STRING &&
               !needs_surrogates(constant.string->text)) {
        traits |= TRAIT_ATOM;
    }
    return traits;
}

static UdonConstant patch_value(MirConstant constant) {
    switch (constant.kind) {
    case KIND_BOOL:
        return (UdonConstant){UDON_CONSTANT_BOOL, .integer = constant.integer};
    case KIND_INT:
        return (UdonConstant){UDON_CONSTANT_I64, .integer = constant.integer};
    case KIND_FLOAT:
        return (UdonConstant){UDON_CONSTANT_F64, .real = constant.real};
    case KIND_STRING:
        return (UdonConstant){UDON_CONSTANT_STRING, .text = constant.string->text};
    default:
        return (UdonConstant){UDON_CONSTANT_NULL};
    }
}

static Operand constant_operand(Emitter *emitter, MirConstant constant, Span span) {
    IdMap *known = &emitter->constants[constant.kind];
    uint64_t bits = mir_constant_bits(constant);
    SlotId slot = id_map_get(known, bits);
    if (slot == NO_ID) {
        UdonConstant value = patch_value(constant);
        slot = emitter_add_slot(
            emitter,
            (Slot){.value = value, .patched = value.type != UDON_CONSTANT_NULL, .span = span});
        id_map_set(emitter->arena, known, bits, slot);
        if (constant.kind == KIND_STRING && needs_surrogates(value.text)) {
            VECTOR_PUSH(emitter->arena, &emitter->wide_strings, slot);
        }
    }
    return (Operand){slot, constant_traits(constant)};
}

Operand string_operand(Emitter *emitter, const Symbol *string) {
    return constant_operand(emitter, (MirConstant){KIND_STRING, .string = string}, (Span){0});
}

Operand int_operand(Emitter *emitter, int64_t integer) {
    return constant_operand(emitter, (MirConstant){KIND_INT, .integer = integer}, (Span){0});
}

Operand index_operand(Emitter *emitter, int64_t index) {
    SlotId slot = id_map_get(&emitter->indexes, (uint64_t)index);
    if (slot == NO_ID) {
        slot = emitter_add_slot(emitter, (Slot){.value = {UDON_CONSTANT_I32, .integer = index}});
        id_map_set(emitter->arena, &emitter->indexes, (uint64_t)index, slot);
    }
    return (Operand){slot, index > 0 ? TRAIT_POSITIVE : 0};
}

Operand value_operand(Emitter *emitter, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(emitter->function, value);
    if (instruction->opcode != MIR_CONST) {
        return (Operand){value_target(emitter, value), kind_traits(instruction->type.kinds)};
    }
    SlotId *slot = &emitter->constant_slots[value];
    if (!*slot) {
        *slot = constant_operand(emitter, instruction->constant, instruction->span).slot;
        VECTOR_PUSH(&emitter->module->compilation->arena, &emitter->program.constants,
                    (ConstantUse){instruction, *slot});
    }
    return (Operand){*slot, constant_traits(instruction->constant)};
}

SlotId value_target(const Emitter *emitter, MirValueId value) {
    uint32_t place = emitter->allocation.place[value];
    return place < IN_RESULT ? emitter->first_slot + place : emitter->library->result;
}
