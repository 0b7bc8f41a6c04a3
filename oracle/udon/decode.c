/* Decodes code when it is first reached, so code that never runs costs nothing, and a jump may land
 * anywhere, even between an extern's PUSHes. A run stops where an earlier one already goes on. */
#include "compiler/support/memory.h"
#include "oracle/udon/operation.h"

typedef struct {
    UdonMachine *machine;
    CodeUnit *unit;
    uint32_t address;
    uint32_t ordinal;
    VECTOR(Operation) run;
} Decoder;

static OperationCode find_code(const NetExtern *target) {
#define AS_ROW(code, name, type, ...) {name, NET_##type, DO_##code},
    static const struct {
        const char *name;
        NetType operand;
        OperationCode code;
    } rows[] = {INLINE_COMPARISONS(AS_ROW) INLINE_TESTS(AS_ROW) INLINE_INTEGER_ARITHMETIC(AS_ROW)
                    INLINE_REAL_ARITHMETIC(AS_ROW) INLINE_UNARY(AS_ROW) INLINE_OTHERS(AS_ROW)};
    /* These share a name and a first operand with an extern that is done in place. */
    if (target->input_count == 0 || (target->has_instance && text_is(target->name, "Equals")) ||
        target->inputs[0] == NET_ARRAY ||
        target->inputs[target->input_count - 1] == NET_FORMAT_PROVIDER) {
        return DO_CALL;
    }
    NetType operand = net_is_array(target->inputs[0]) ? NET_ARRAY : target->inputs[0];
    for (size_t index = 0; index < COUNT_OF(rows); index++) {
        if (rows[index].operand == operand && text_is(target->name, rows[index].name)) {
            return rows[index].code;
        }
    }
    return DO_CALL;
}

static OperationCode code_of(UdonMachine *machine, const NetExtern *target) {
    while (machine->extern_codes.count <= target->id) {
        VECTOR_PUSH(&machine->externs.arena, &machine->extern_codes, NO_ID);
    }
    uint32_t *code = &machine->extern_codes.items[target->id];
    if (*code == NO_ID) {
        *code = find_code(target);
    }
    return *code;
}

static const uint32_t *words_at(const Decoder *decoder, uint32_t address) {
    return decoder->unit->program->words + word_index(decoder->unit, address);
}

/* UDON_OPCODE_LIMIT where only step.c can tell what happens. */
static UdonOpcode opcode_at(const Decoder *decoder, uint32_t address) {
    if (address >= decoder->unit->end_address) {
        return UDON_OPCODE_LIMIT;
    }
    bool is_instruction = decoder->unit->program->lines[word_index(decoder->unit, address)];
    return is_instruction ? *words_at(decoder, address) : UDON_OPCODE_LIMIT;
}

/* Adds an operation for the next `pushes` PUSHes and, if `size` is not 0, one more instruction. */
static Operation *add(Decoder *decoder, OperationCode code, uint32_t pushes, uint32_t size) {
    VECTOR_RESERVE(&decoder->machine->decoding, &decoder->run, decoder->run.count + 1);
    Operation *operation = &decoder->run.items[decoder->run.count++];
    *operation = (Operation){(uint16_t)code, (uint16_t)(pushes + (size != 0)), decoder->ordinal,
                             decoder->address};
    for (uint32_t index = 0; index < pushes && index < COUNT_OF(operation->operands); index++) {
        operation->operands[index] =
            words_at(decoder, decoder->address)[2 * index + 1] * (uint32_t)sizeof(NetValue);
    }
    decoder->address += 8 * pushes + size;
    decoder->ordinal += operation->length;
    return operation;
}

/* NULL if the program can change the slot that names it. */
static const NetExtern *fixed_extern(const Decoder *decoder, uint32_t slot) {
    const UdonMachine *machine = decoder->machine;
    const UdonVariable *variable = udon_variable(machine->main.program, slot);
    return machine->heap[slot].type == NET_DELEGATE && !variable->pushed && !variable->exported
               ? machine->heap[slot].delegate
               : NULL;
}

static void add_call(Decoder *decoder, const NetExtern *target) {
    uint32_t count = net_operand_count(target);
    const uint32_t *words = words_at(decoder, decoder->address);
    Operation *operation = add(decoder, code_of(decoder->machine, target), count, 8);
    if (operation->code != DO_CALL) {
        operation->array_type = target->inputs[0];
        return;
    }
    CallSite *site = arena_take(&decoder->unit->arena, sizeof *site + count * sizeof(uint32_t));
    site->target = target;
    for (uint32_t index = 0; index < count; index++) {
        site->slots[index] = words[2 * index + 1];
    }
    operation->call = site;
}

/* Adds the PUSHes at the decoder's address and what follows them. False if the run ends there. */
static bool decode_group(Decoder *decoder) {
    uint32_t pushes = 0;
    while (opcode_at(decoder, decoder->address + 8 * pushes) == UDON_PUSH) {
        pushes++;
    }
    UdonOpcode opcode = opcode_at(decoder, decoder->address + 8 * pushes);
    uint32_t size = udon_opcode_size(opcode);
    uint32_t operand = size == 8 ? words_at(decoder, decoder->address + 8 * pushes)[1] : 0;
    const NetExtern *target = opcode == UDON_EXTERN ? fixed_extern(decoder, operand) : NULL;
    uint32_t consumed = target                         ? net_operand_count(target)
                        : opcode == UDON_JUMP_IF_FALSE ? 1
                        : opcode == UDON_COPY          ? (pushes == 1 ? 1 : 2)
                                                       : 0;
    bool is_fed = consumed <= pushes;
    for (uint32_t left = is_fed ? pushes - consumed : pushes; left > 0; left--) {
        add(decoder, DO_PUSH, 1, 0);
    }
    if (opcode == UDON_OPCODE_LIMIT) {
        add(decoder, DO_STEP, 0, decoder->address < decoder->unit->end_address ? 4 : 0);
        return false;
    }
    if (!is_fed || opcode == UDON_POP || (opcode == UDON_EXTERN && !target)) {
        add(decoder, DO_STEP, 0, size);
    } else if (target) {
        add_call(decoder, target);
    } else if (opcode == UDON_COPY) {
        add(decoder, consumed == 1 ? DO_COPY_POPPED : DO_COPY, consumed, size);
    } else if (opcode == UDON_JUMP_INDIRECT) {
        add(decoder, DO_JUMP_INDIRECT, 0, size)->operands[0] = operand * (uint32_t)sizeof(NetValue);
    } else if (opcode == UDON_JUMP || opcode == UDON_JUMP_IF_FALSE) {
        add(decoder, consumed ? DO_BRANCH : DO_JUMP, consumed, size)->operands[1] = operand;
    } else {
        add(decoder, DO_SKIP, 0, size);
    }
    return opcode != UDON_JUMP && opcode != UDON_JUMP_INDIRECT;
}

static void fuse(Operation *operation, const Operation *next) {
    if (operation->code < DO_STEP) {
        if (next->code == DO_BRANCH && next->operands[0] == operation->operands[2]) {
            operation->code++;
        }
    } else if (operation->code == DO_COPY && next->code == DO_COPY) {
        operation->code = DO_COPY_THEN_COPY;
    } else if (operation->code == DO_COPY && next->code == DO_JUMP) {
        operation->code = DO_COPY_THEN_JUMP;
    } else if (operation->code == DO_PUSH && next->code == DO_JUMP) {
        operation->code = DO_PUSH_THEN_JUMP;
    }
}

Operation *machine_decode(UdonMachine *machine, uint32_t address) {
    CodeUnit *unit = unit_at(machine, address);
    ArenaMark mark = arena_mark(&machine->decoding);
    Decoder decoder = {machine, unit, address};
    while (decode_group(&decoder)) {
        if (decoder.address == unit->end_address ||
            unit->operation_at[word_index(unit, decoder.address)]) {
            add(&decoder, DO_JUMP, 0, 0)->operands[1] = decoder.address;
            break;
        }
    }
    uint32_t count = decoder.run.count;
    Operation *run = arena_copy(&unit->arena, decoder.run.items, count * sizeof *run);
    arena_rewind(&machine->decoding, mark);
    for (uint32_t index = 0; index < count; index++) {
        if (index + 1 < count) {
            fuse(&run[index], &run[index + 1]);
        }
        if (run[index].length) {
            unit->operation_at[word_index(unit, run[index].address)] = &run[index];
        }
    }
    return run;
}
