/* Gives imported MIR what the back ends take on trust: true types, tested scan operands, Barriers
 * and Safepoints. */
#include "compiler/mir/inference/inference.h"
#include "compiler/mir/legacy.h"
#include "compiler/mir/passes/pass.h"

static bool is_scan(const MirInstruction *instruction) {
    return instruction->opcode == MIR_BOX_CALL && instruction->operation >= SELECTOR_SCAN_FORWARD;
}

/* A scan takes two Strings and two Ints. An accumulation also takes two numbers of one kind, which
 * is what a subtraction tests. */
static void test_scan_operands(MirBuilder *builder, MirValueId scan) {
    MirInstruction instruction = *mir_instruction(builder->function, scan);
    MirValueId *operands = instruction.operands;
    for (uint32_t index = 0; index < 4; index++) {
        MirType wanted = mir_type_of(index < 2 ? KINDS_STRING : KINDS_INT);
        if (!mir_type_within(mir_value_type(builder->function, operands[index]), wanted)) {
            operands[index] = mir_build_type_op(builder, TYPE_OP_CAST, operands[index], wanted);
        }
    }
    if (instruction.operation == SELECTOR_ACCUMULATE) {
        KindSet kinds = mir_value_type(builder->function, operands[4]).kinds |
                        mir_value_type(builder->function, operands[5]).kinds;
        if (kinds != KINDS_INT && kinds != KINDS_FLOAT) {
            mir_build_binary(builder, OPERATOR_SUBTRACT, operands[4], operands[5]);
        }
    }
}

/* Rebuilds each reachable block, and lets `prepare` add to it before each of its instructions. */
static void rebuild(MirModule *module, void (*prepare)(MirBuilder *, const MirFlow *, MirValueId)) {
    Arena *scratch = &module->compilation->scratch;
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        ArenaMark mark = arena_mark(scratch);
        MirPass pass = {.module = module, .scratch = scratch};
        mir_pass_enter(&pass, module->functions.items[id]);
        for (uint32_t position = 0; position < pass.flow.count; position++) {
            MirBuilder builder = mir_pass_builder(&pass, pass.flow.order[position]);
            /* The edges stay as they are, so that `prepare` can see cycles. */
            IdList instructions = mir_block(pass.function, builder.block)->instructions;
            mir_block(pass.function, builder.block)->instructions = (IdList){0};
            for (uint32_t index = 0; index < instructions.count; index++) {
                MirValueId value = instructions.items[index];
                builder.span = mir_instruction(pass.function, value)->span;
                prepare(&builder, &pass.flow, value);
                VECTOR_PUSH(mir_arena(module),
                            &mir_block(pass.function, builder.block)->instructions, value);
            }
        }
        arena_rewind(scratch, mark);
    }
}

static void prepare_scan(MirBuilder *builder, const MirFlow *flow, MirValueId value) {
    (void)flow;
    if (is_scan(mir_instruction(builder->function, value))) {
        test_scan_operands(builder, value);
    }
}

/* A claim stands only as far as it covers what inference finds. Without that, nothing is assumed.
 */
static void widen_types(MirFunction *function, const MirInferred *inferred) {
    MirType unknown[MIR_TYPED_OPERANDS];
    for (uint32_t index = 0; index < MIR_TYPED_OPERANDS; index++) {
        unknown[index] = mir_type_of(KINDS_ANY);
    }
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        MirInstruction *instruction = mir_instruction(function, value);
        if (instruction->block == NO_ID) {
            continue;
        }
        MirType most = mir_result_type(instruction, unknown);
        MirType type =
            inferred ? mir_type_meet(mir_type_join(instruction->type, inferred[value].type), most)
                     : most;
        type = type.kinds ? type : most;
        instruction->type = type.kinds ? type : mir_type_of(KINDS_NULL);
    }
}

void mir_recheck_types(MirModule *module) {
    Arena *scratch = &module->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    MirInferred **inferred = mir_infer(scratch, module);
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        widen_types(module->functions.items[id], inferred ? inferred[id] : NULL);
    }
    arena_rewind(scratch, mark);
    rebuild(module, prepare_scan);
}

static void prepare_for_collector(MirBuilder *builder, const MirFlow *flow, MirValueId value) {
    const MirFunction *function = builder->function;
    MirInstruction instruction = *mir_instruction(function, value);
    IdList earlier = mir_block(function, builder->block)->instructions;
    const MirInstruction *previous =
        earlier.count ? mir_instruction(function, VECTOR_LAST(&earlier)) : NULL;
    bool has_barrier = mir_is_barrier_of(previous, &instruction);
    if ((!previous || previous->opcode == MIR_PHI) && instruction.opcode != MIR_PHI &&
        instruction.opcode != MIR_SAFEPOINT &&
        (builder->block == 0 || mir_starts_cycle(flow, function, builder->block))) {
        mir_build_safepoint(builder);
    }
    if (!has_barrier && mir_needs_barrier(function, &instruction)) {
        mir_build_barrier(builder, instruction);
    }
}

void mir_add_collector_instructions(MirModule *module) {
    rebuild(module, prepare_for_collector);
}
