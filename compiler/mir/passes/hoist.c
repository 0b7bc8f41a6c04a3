/* Moves what does not change in a loop to the block before it, inner loops first.
 *
 * What starts the header runs whenever the loop is entered, so it may move even if it can fail.
 * Anything else might not have run at all: it moves only if it is cheap and cannot fail. */
#include "compiler/mir/analysis/loops.h"
#include "compiler/mir/passes/pass.h"

typedef struct {
    MirPass *pass;
    MirLoops loops;
    const MirLoop *loop;
    MirPlaces written; /* by the loop */
    MirBuilder before; /* the block before the loop */
    bool changed;
} Hoister;

/* NO_ID if there are several ways in, or the only one is inside another loop. */
static MirBlockId block_before(const Hoister *hoister) {
    const MirLoop *loop = hoister->loop;
    IdList predecessors = mir_block(hoister->pass->function, loop->header)->predecessors;
    MirBlockId before = NO_ID;
    for (uint32_t index = 0; index < predecessors.count; index++) {
        MirBlockId source = predecessors.items[index];
        if (!mir_loop_contains(&hoister->loops, loop, source)) {
            if (before != NO_ID || hoister->loops.innermost[source] != loop->parent) {
                return NO_ID;
            }
            before = source;
        }
    }
    return before;
}

static bool is_cheap(const MirFunction *function, const MirInstruction *instruction) {
    switch (instruction->opcode) {
    case MIR_CONST:
    case MIR_TYPE_OP:
        return true;
    case MIR_BINOP:
        return !(instruction->type.kinds & KINDS_STRING);
    case MIR_COMPARE:
        return !(mir_value_type(function, instruction->operands[0]).kinds &
                 mir_value_type(function, instruction->operands[1]).kinds & KINDS_STRING);
    case MIR_BOX_CALL: /* a field, or a length */
        return instruction->operation == SELECTOR_GET_FIELD ||
               (instruction->operation == SELECTOR_METHOD && instruction->operand_count == 1 &&
                instruction->type.kinds == KINDS_INT);
    default:
        return false;
    }
}

/* Its type may rest on a test inside the loop, which says nothing of the block before. */
static bool type_holds_anywhere(const MirFunction *function, const MirInstruction *instruction) {
    if (mir_is_box_call(instruction, SELECTOR_GET_FIELD)) {
        MirType object = mir_value_type(function, instruction->operands[0]);
        return object.kinds == KINDS_INSTANCE && object.box != NO_ID;
    }
    return mir_type_within(mir_evident_type(function, instruction), instruction->type);
}

static bool is_invariant(const Hoister *hoister, const MirInstruction *instruction) {
    const MirFunction *function = hoister->pass->function;
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        MirBlockId home = mir_instruction(function, instruction->operands[index])->block;
        if (mir_loop_contains(&hoister->loops, hoister->loop, home)) {
            return false;
        }
    }
    return true;
}

static bool can_move(const Hoister *hoister, const MirInstruction *instruction, bool runs_first) {
    const MirFunction *function = hoister->pass->function;
    if (!is_invariant(hoister, instruction)) {
        return false;
    }
    unsigned effects = mir_effects(function, instruction);
    if ((effects & ~(unsigned)(EFFECT_READS | EFFECT_MAY_TRAP)) ||
        ((effects & EFFECT_READS) && (mir_places(function, instruction) & hoister->written))) {
        return false;
    }
    return runs_first || (!(effects & EFFECT_MAY_TRAP) && is_cheap(function, instruction) &&
                          type_holds_anywhere(function, instruction));
}

static void hoist_from_block(Hoister *hoister, MirBlockId block) {
    MirFunction *function = hoister->pass->function;
    bool runs_first = block == hoister->loop->header &&
                      mir_block(function, hoister->before.block)->successor_count == 1;
    IdList instructions = mir_block(function, block)->instructions;
    for (uint32_t index = mir_phi_count(function, block); index < instructions.count; index++) {
        const MirInstruction *instruction = mir_instruction(function, instructions.items[index]);
        if (can_move(hoister, instruction, runs_first)) {
            mir_append_before_terminator(&hoister->before, instructions.items[index]);
            hoister->changed = true;
        } else if (runs_first) {
            runs_first = !(mir_effects(function, instruction) &
                           ~(unsigned)(EFFECT_READS | EFFECT_COLLECTOR));
        }
    }
    mir_sweep_block(function, block);
}

static MirPlaces places_written(const MirFunction *function, MirBlockId block) {
    MirPlaces places = 0;
    IdList instructions = mir_block(function, block)->instructions;
    for (uint32_t index = 0; index < instructions.count; index++) {
        const MirInstruction *instruction = mir_instruction(function, instructions.items[index]);
        bool calls = instruction->opcode == MIR_CALL || instruction->opcode == MIR_BOX_CALL;
        if (calls && (mir_effects(function, instruction) & EFFECT_WRITES)) {
            places |= mir_places(function, instruction);
        }
    }
    return places;
}

bool mir_hoist_invariants(MirPass *pass) {
    Hoister hoister = {.pass = pass,
                       .loops = mir_loops(pass->scratch, pass->function, &pass->flow)};
    const MirLoops *loops = &hoister.loops;
    MirPlaces *written = ARENA_ARRAY(pass->scratch, MirPlaces, loops->all.count);
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        MirBlockId block = pass->flow.order[position];
        if (loops->innermost[block] != NO_ID) {
            written[loops->innermost[block]] |= places_written(pass->function, block);
        }
    }
    for (uint32_t id = 0; id < loops->all.count; id++) {
        const MirLoop *loop = hoister.loop = &loops->all.items[id];
        if (loop->parent != NO_ID) {
            written[loop->parent] |= written[id];
        }
        hoister.written = written[id];
        hoister.before = mir_pass_builder(pass, block_before(&hoister));
        for (uint32_t index = 0; hoister.before.block != NO_ID && index < loop->block_count;
             index++) {
            MirBlockId block = loops->layout[loop->first + index];
            if (loops->innermost[block] == id) {
                hoist_from_block(&hoister, block);
            }
        }
    }
    return hoister.changed;
}
