/* Builds MIR. The two routes and the importers share this, and nothing else.
 *
 * Instructions go to the end of `block` and take `span`; the caller sets both. The builder adds
 * each function's entry Safepoint and each store's Barrier, and gives a value the type that its
 * own instruction and operands make evident. */
#pragma once

#include "compiler/mir/mir.h"

typedef struct {
    MirModule *module;
    MirFunction *function;
    MirBlockId block;
    Span span;
} MirBuilder;

MirModule *mir_new_module(Compilation *compilation);
/* Declares a function, so that it can be called before it is built. */
MirFunctionId mir_add_function(MirModule *module, const Symbol *name, uint32_t parameter_count,
                               bool counts_depth, Span span);
/* Starts block 0. The parameters are the values 0 to parameter_count - 1. */
MirBuilder mir_begin_function(MirModule *module, MirFunctionId function);

/* Makes room for about so many instructions and blocks, to save moving them as they are added. */
void mir_expect_size(MirBuilder *builder, uint32_t instruction_count, uint32_t block_count);
MirBlockId mir_add_block(MirBuilder *builder);
/* Adds the next Phi of `block`, which must hold nothing else yet. */
MirValueId mir_add_phi(MirBuilder *builder, MirBlockId block);

/* `operands` and edge values are copied. This one takes any instruction, and adds no Barrier. */
MirValueId mir_build(MirBuilder *builder, MirInstruction instruction);
MirValueId mir_build_const(MirBuilder *builder, MirConstant constant);
/* A BinOp or a Compare. */
MirValueId mir_build_binary(MirBuilder *builder, Operator operation, MirValueId left,
                            MirValueId right);
MirValueId mir_build_call(MirBuilder *builder, MirFunctionId callee, const MirValueId *operands,
                          uint32_t count);
/* `name` is NULL unless the selector is for a method or a field. */
MirValueId mir_build_box_call(MirBuilder *builder, MirSelector selector, const Symbol *name,
                              const MirValueId *operands, uint32_t count);
MirValueId mir_build_extern_call(MirBuilder *builder, MirExtern which, const MirValueId *operands,
                                 uint32_t count);
MirValueId mir_build_new_box(MirBuilder *builder, MirBoxId box);
MirValueId mir_build_raise(MirBuilder *builder, ErrorKind kind, const Symbol *message);
MirValueId mir_build_type_op(MirBuilder *builder, MirTypeOp operation, MirValueId operand,
                             MirType tested);
/* The Barrier that goes just before `store`. */
void mir_build_barrier(MirBuilder *builder, MirInstruction store);
/* The caller puts one in each loop header. */
void mir_build_safepoint(MirBuilder *builder);

/* Core-13 has no instruction for these. They may add blocks, and leave `block` at the last. */
MirValueId mir_build_negate(MirBuilder *builder, MirValueId operand);
MirValueId mir_build_not(MirBuilder *builder, MirValueId operand);
MirValueId mir_build_complement(MirBuilder *builder, MirValueId operand);
MirValueId mir_build_select(MirBuilder *builder, MirValueId condition, MirValueId then_value,
                            MirValueId else_value);

void mir_build_jump(MirBuilder *builder, MirEdge edge);
void mir_build_branch(MirBuilder *builder, MirValueId condition, MirEdge then_edge,
                      MirEdge else_edge);
/* `return_env` may be NULL. */
void mir_build_return(MirBuilder *builder, MirValueId result, const EdgeArgs *return_env);
