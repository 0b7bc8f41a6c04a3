/* Replaces an instruction by an equal one that dominates it. One that may fail can go too, as the
 * first would have failed already.
 *
 * Blocks are visited so that only a cycle's edge leads backwards. So every write that can come
 * between two reads is either visited between them, or lies in a cycle whose start is. */
#include "compiler/mir/passes/pass.h"
#include "compiler/support/id_map.h"

enum { PLACE_COUNT = 64 };

typedef struct {
    MirPass *pass;
    MirReplacements replacements;
    IdMap latest; /* from a hash to the last instruction that had it */
    uint32_t clock;
    uint32_t *visited_at; /* by value */
    uint32_t written_at[PLACE_COUNT];
    uint32_t all_written_at;
} Numbering;

static uint64_t payload(const MirInstruction *instruction) {
    switch (instruction->opcode) {
    case MIR_CONST:
        return mir_constant_bits(instruction->constant);
    case MIR_BOX_CALL:
        return mir_selector_has_name(instruction->operation) ? instruction->name->id : 0;
    case MIR_TYPE_OP:
        return id_pair(instruction->tested.kinds, instruction->tested.box);
    default:
        return instruction->inlined_depth;
    }
}

static unsigned variant(const MirInstruction *instruction) {
    return instruction->opcode == MIR_CONST ? instruction->constant.kind : instruction->operation;
}

/* What an instruction computes. A field store stands for the load that would give its value back.
 */
typedef struct {
    uint64_t operation;
    uint64_t payload;
    const MirValueId *operands;
    uint32_t operand_count;
} Computation;

static inline Computation computation_of(const MirInstruction *instruction) {
    bool stores = mir_is_box_call(instruction, SELECTOR_SET_FIELD);
    return (Computation){
        id_pair(instruction->opcode, stores ? SELECTOR_GET_FIELD : variant(instruction)),
        payload(instruction), instruction->operands, stores ? 1 : instruction->operand_count};
}

static uint64_t hash_computation(Computation computation) {
    const uint64_t multiplier = 0x9E3779B97F4A7C15U;
    uint64_t hash = computation.operation * multiplier + computation.payload;
    for (uint32_t index = 0; index < computation.operand_count; index++) {
        hash = hash * multiplier + computation.operands[index];
    }
    return hash;
}

static inline bool are_equal(Computation left, Computation right) {
    return left.operation == right.operation && left.payload == right.payload &&
           left.operand_count == right.operand_count &&
           memcmp(left.operands, right.operands, left.operand_count * sizeof(MirValueId)) == 0;
}

static void note_write(Numbering *numbering, MirPlaces places) {
    if (places == UINT64_MAX) {
        numbering->all_written_at = numbering->clock;
        return;
    }
    for (; places; places &= places - 1) {
        numbering->written_at[__builtin_ctzll(places)] = numbering->clock;
    }
}

static bool is_unwritten_since(const Numbering *numbering, MirPlaces places, uint32_t time) {
    for (; places; places &= places - 1) {
        if (numbering->written_at[__builtin_ctzll(places)] > time) {
            return false;
        }
    }
    return numbering->all_written_at <= time;
}

static bool reuse(Numbering *numbering, MirValueId value, MirValueId earlier, unsigned effects) {
    MirFunction *function = numbering->pass->function;
    const MirInstruction *instruction = mir_instruction(function, value);
    const MirInstruction *source = mir_instruction(function, earlier);
    MirValueId result = mir_is_box_call(source, SELECTOR_SET_FIELD) ? source->operands[1] : earlier;
    if (!are_equal(computation_of(instruction), computation_of(source)) ||
        !mir_dominates(&numbering->pass->flow, source->block, instruction->block) ||
        !mir_may_replace(function, value, result) ||
        ((effects & EFFECT_READS) &&
         !is_unwritten_since(numbering, mir_places(function, instruction),
                             numbering->visited_at[earlier]))) {
        return false;
    }
    mir_replace(&numbering->replacements, function, value, result);
    return true;
}

static void visit(Numbering *numbering, MirValueId value) {
    MirFunction *function = numbering->pass->function;
    MirInstruction *instruction = mir_instruction(function, value);
    if (instruction->opcode == MIR_PHI || !mir_gives_value(instruction)) {
        return;
    }
    mir_replace_uses(&numbering->replacements, instruction);
    numbering->visited_at[value] = ++numbering->clock;
    unsigned effects = mir_effects(function, instruction);
    if (effects & EFFECT_WRITES) {
        note_write(numbering, mir_places(function, instruction));
    }
    bool repeatable = !(effects & ~(unsigned)(EFFECT_MAY_TRAP | EFFECT_READS));
    if (!repeatable && !mir_is_box_call(instruction, SELECTOR_SET_FIELD)) {
        return;
    }
    uint64_t hash = hash_computation(computation_of(instruction));
    MirValueId earlier = repeatable ? id_map_get(&numbering->latest, hash) : NO_ID;
    if (earlier == NO_ID || !reuse(numbering, value, earlier, effects)) {
        id_map_set(numbering->pass->scratch, &numbering->latest, hash, value);
    }
}

bool mir_number_values(MirPass *pass) {
    MirFunction *function = pass->function;
    Numbering numbering = {
        .pass = pass,
        .replacements = mir_new_replacements(pass->scratch, function),
        .visited_at = arena_take(pass->scratch, function->instructions.count * sizeof(uint32_t))};
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        MirBlockId block = pass->flow.preorder[position];
        if (mir_starts_cycle(&pass->flow, function, block)) {
            numbering.all_written_at = ++numbering.clock;
        }
        IdList instructions = mir_block(function, block)->instructions;
        for (uint32_t index = 0; index < instructions.count; index++) {
            visit(&numbering, instructions.items[index]);
        }
    }
    mir_apply_replacements(&numbering.replacements, function);
    return numbering.replacements.any;
}
