/* Every instruction goes through mir_build, which copies what it points to and gives it a type. */
#include "compiler/mir/builder.h"

#include "compiler/mir/edit.h"
#include "compiler/mir/effects.h"
#include "compiler/mir/types.h"

MirModule *mir_new_module(Compilation *compilation) {
    MirModule *module = ARENA_NEW(&compilation->arena, MirModule);
    module->compilation = compilation;
    return module;
}

MirFunctionId mir_add_function(MirModule *module, const Symbol *name, uint32_t parameter_count,
                               bool counts_depth, Span span) {
    MirFunction *function = ARENA_NEW(mir_arena(module), MirFunction);
    *function = (MirFunction){.name = name,
                              .span = span,
                              .parameter_count = parameter_count,
                              .counts_depth = counts_depth};
    VECTOR_PUSH(mir_arena(module), &module->functions, function);
    return module->functions.count - 1;
}

MirBuilder mir_begin_function(MirModule *module, MirFunctionId function) {
    MirBuilder builder = {.module = module, .function = module->functions.items[function]};
    builder.span = builder.function->span;
    builder.block = mir_add_block(&builder);
    for (uint32_t index = 0; index < builder.function->parameter_count; index++) {
        mir_add_phi(&builder, builder.block);
    }
    mir_build_safepoint(&builder);
    return builder;
}

void mir_expect_size(MirBuilder *builder, uint32_t instruction_count, uint32_t block_count) {
    VECTOR_RESERVE(mir_arena(builder->module), &builder->function->instructions, instruction_count);
    VECTOR_RESERVE(mir_arena(builder->module), &builder->function->blocks, block_count);
}

MirBlockId mir_add_block(MirBuilder *builder) {
    VECTOR_PUSH(mir_arena(builder->module), &builder->function->blocks, (MirBlock){0});
    return builder->function->blocks.count - 1;
}

MirValueId mir_build(MirBuilder *builder, MirInstruction instruction) {
    MirValueId value = mir_new_instruction(builder, instruction);
    MirInstruction *built = mir_instruction(builder->function, value);
    built->span = builder->span;
    built->type = mir_type_of(KINDS_ANY); /* an importer may let it name itself */
    built->type = mir_evident_type(builder->function, built);
    mir_unshare(mir_arena(builder->module), built);
    mir_append(builder, value);
    return value;
}

MirValueId mir_add_phi(MirBuilder *builder, MirBlockId block) {
    MirBuilder there = *builder;
    there.block = block;
    MirValueId phi = mir_new_instruction(
        &there,
        (MirInstruction){.opcode = MIR_PHI, .type = mir_type_of(KINDS_ANY), .span = there.span});
    mir_append(&there, phi);
    return phi;
}

/* The result borrows `operands` until mir_build copies them. */
static MirInstruction describe(MirOpcode opcode, unsigned operation, const MirValueId *operands,
                               uint32_t count) {
    return (MirInstruction){.opcode = (uint8_t)opcode,
                            .operation = (uint8_t)operation,
                            .operands = (MirValueId *)operands,
                            .operand_count = count};
}

MirValueId mir_build_const(MirBuilder *builder, MirConstant constant) {
    return mir_build(builder, (MirInstruction){.opcode = MIR_CONST, .constant = constant});
}

MirValueId mir_build_binary(MirBuilder *builder, Operator operation, MirValueId left,
                            MirValueId right) {
    MirOpcode opcode = operator_compares(operation) ? MIR_COMPARE : MIR_BINOP;
    return mir_build(builder, describe(opcode, operation, (MirValueId[]){left, right}, 2));
}

MirValueId mir_build_call(MirBuilder *builder, MirFunctionId callee, const MirValueId *operands,
                          uint32_t count) {
    MirInstruction call = describe(MIR_CALL, 0, operands, count);
    call.callee = callee;
    return mir_build(builder, call);
}

void mir_build_barrier(MirBuilder *builder, MirInstruction store) {
    MirValueId operands[] = {store.operands[0], store.operands[store.operand_count - 1]};
    mir_build(builder, describe(MIR_BARRIER, 0, operands, 2));
}

MirValueId mir_build_box_call(MirBuilder *builder, MirSelector selector, const Symbol *name,
                              const MirValueId *operands, uint32_t count) {
    MirInstruction call = describe(MIR_BOX_CALL, selector, operands, count);
    call.name = name;
    if (mir_is_store(&call) && (operands[count - 1] >= builder->function->instructions.count ||
                                mir_needs_barrier(builder->function, &call))) {
        mir_build_barrier(builder, call);
    }
    return mir_build(builder, call);
}

MirValueId mir_build_extern_call(MirBuilder *builder, MirExtern which, const MirValueId *operands,
                                 uint32_t count) {
    return mir_build(builder, describe(MIR_EXTERN_CALL, which, operands, count));
}

MirValueId mir_build_new_box(MirBuilder *builder, MirBoxId box) {
    MirInstruction call = describe(MIR_EXTERN_CALL, EXTERN_NEW_BOX, NULL, 0);
    call.new_box = box;
    return mir_build(builder, call);
}

MirValueId mir_build_raise(MirBuilder *builder, ErrorKind kind, const Symbol *message) {
    MirInstruction call = describe(MIR_EXTERN_CALL, EXTERN_RAISE, NULL, 0);
    call.raise.kind = kind;
    call.raise.message = message;
    return mir_build(builder, call);
}

MirValueId mir_build_type_op(MirBuilder *builder, MirTypeOp operation, MirValueId operand,
                             MirType tested) {
    MirInstruction type_op = describe(MIR_TYPE_OP, operation, &operand, 1);
    type_op.tested = mir_type_meet(tested, mir_type_of(KINDS_ANY));
    return mir_build(builder, type_op);
}

void mir_build_safepoint(MirBuilder *builder) {
    mir_build(builder, describe(MIR_SAFEPOINT, 0, NULL, 0));
}

static MirEdge edge_with_result(MirBlockId target, MirValueId *result) {
    return (MirEdge){target, {LAYOUT_RESULT_PLUS_CARRIERS, {result, 1, 1}}};
}

static MirValueId build_integer(MirBuilder *builder, ValueKind kind, int64_t integer) {
    return mir_build_const(builder, (MirConstant){.kind = kind, .integer = integer});
}

/* Also right for any kind but Float: the subtraction then raises `type`, as the negation would. */
static MirValueId negate_int(MirBuilder *builder, MirValueId operand) {
    return mir_build_binary(builder, OPERATOR_SUBTRACT, build_integer(builder, KIND_INT, 0),
                            operand);
}

/* Not `0.0 - x`, which would lose the sign of a zero. */
static MirValueId negate_float(MirBuilder *builder, MirValueId operand) {
    MirValueId factor = mir_build_const(builder, (MirConstant){.kind = KIND_FLOAT, .real = -1.0});
    return mir_build_binary(builder, OPERATOR_MULTIPLY, operand, factor);
}

static MirValueId continue_with_phi(MirBuilder *builder, MirBlockId block, MirType type) {
    builder->block = block;
    MirValueId phi = mir_add_phi(builder, block);
    mir_instruction(builder->function, phi)->type = type;
    return phi;
}

MirValueId mir_build_negate(MirBuilder *builder, MirValueId operand) {
    KindSet kinds = mir_value_type(builder->function, operand).kinds;
    if (!(kinds & KINDS_FLOAT)) {
        return negate_int(builder, operand);
    }
    if (!(kinds & KINDS_INT)) {
        return negate_float(builder, operand);
    }
    MirValueId is_float =
        mir_build_type_op(builder, TYPE_OP_CHECK, operand, mir_type_of(KINDS_FLOAT));
    MirBlockId float_arm = mir_add_block(builder);
    MirBlockId int_arm = mir_add_block(builder);
    MirBlockId merge = mir_add_block(builder);
    mir_build_branch(builder, is_float, (MirEdge){.target = float_arm},
                     (MirEdge){.target = int_arm});
    builder->block = float_arm;
    MirValueId result = negate_float(builder, operand);
    mir_build_jump(builder, edge_with_result(merge, &result));
    builder->block = int_arm;
    result = negate_int(builder, operand);
    mir_build_jump(builder, edge_with_result(merge, &result));
    return continue_with_phi(builder, merge, mir_type_of(KINDS_NUMBER));
}

MirValueId mir_build_not(MirBuilder *builder, MirValueId operand) {
    MirValueId no = build_integer(builder, KIND_BOOL, false);
    if (mir_value_type(builder->function, operand).kinds == KINDS_BOOL) {
        return mir_build_binary(builder, OPERATOR_EQUAL, operand, no);
    }
    return mir_build_select(builder, operand, no, build_integer(builder, KIND_BOOL, true));
}

MirValueId mir_build_complement(MirBuilder *builder, MirValueId operand) {
    return mir_build_binary(builder, OPERATOR_BIT_XOR, operand,
                            build_integer(builder, KIND_INT, -1));
}

MirValueId mir_build_select(MirBuilder *builder, MirValueId condition, MirValueId then_value,
                            MirValueId else_value) {
    MirBlockId merge = mir_add_block(builder);
    mir_build_branch(builder, condition, edge_with_result(merge, &then_value),
                     edge_with_result(merge, &else_value));
    return continue_with_phi(builder, merge,
                             mir_type_join(mir_value_type(builder->function, then_value),
                                           mir_value_type(builder->function, else_value)));
}

void mir_build_jump(MirBuilder *builder, MirEdge edge) {
    mir_build(builder, (MirInstruction){.opcode = MIR_JUMP, .edges = &edge});
}

void mir_build_branch(MirBuilder *builder, MirValueId condition, MirEdge then_edge,
                      MirEdge else_edge) {
    MirEdge edges[] = {then_edge, else_edge};
    MirInstruction branch = describe(MIR_BRANCH, 0, &condition, 1);
    branch.edges = edges;
    mir_build(builder, branch);
}

void mir_build_return(MirBuilder *builder, MirValueId result, const EdgeArgs *return_env) {
    MirInstruction exit = describe(MIR_RETURN, 0, &result, 1);
    exit.return_env = (EdgeArgs *)return_env;
    mir_build(builder, exit);
}
