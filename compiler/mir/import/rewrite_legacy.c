/* Rewrites legacy instructions through the builder, so they mean what the language's own forms do.
 * A local that Load and Store name gets a Phi in every block, and the needless ones are removed. */
#include "compiler/mir/legacy.h"

#include "compiler/mir/passes/pass.h"
#include "compiler/support/id_map.h"

typedef struct {
    MirBuilder builder;
    MirReplacements replacements;
    IdMap local_indexes; /* by Symbol */
    MirValueId *locals;  /* their values at this point */
} Rewriter;

static MirValueId call_method(MirBuilder *builder, const char *name, const MirValueId *operands,
                              uint32_t count) {
    const Symbol *method = intern(builder->module->compilation, text_of(name));
    return mir_build_box_call(builder, SELECTOR_METHOD, method, operands, count);
}

static MirValueId build_null(MirBuilder *builder) {
    return mir_build_const(builder, (MirConstant){.kind = KIND_NULL});
}

static MirValueId build_instance(MirBuilder *builder, MirBoxId box, const MirInstruction *legacy) {
    const MirModule *module = builder->module;
    MirFunctionId birth = mir_find_method(module, box, intern(module->compilation, TEXT("birth")));
    bool fits = birth != NO_ID &&
                module->functions.items[birth]->parameter_count == legacy->operand_count + 1;
    if (!fits && legacy->operand_count > 0) {
        return mir_build_raise(builder, ERROR_ARITY,
                               intern(module->compilation, TEXT("no constructor fits")));
    }
    MirValueId instance = mir_build_new_box(builder, box);
    if (fits) {
        IdList operands = {legacy->operands, legacy->operand_count, legacy->operand_count};
        VECTOR_INSERT(mir_arena(module), &operands, 0, instance);
        call_method(builder, "birth", operands.items, operands.count);
    }
    return instance;
}

static MirValueId build_new_box(MirBuilder *builder, const MirInstruction *legacy) {
    const MirModule *module = builder->module;
    for (MirBoxId box = 0; box < module->boxes.count; box++) {
        if (module->boxes.items[box].name == legacy->name) {
            return build_instance(builder, box, legacy);
        }
    }
    KindSet kinds = kinds_named(legacy->name->text);
    if (legacy->operand_count == 0 && (kinds == KINDS_ARRAY || kinds == KINDS_MAP)) {
        return mir_build_extern_call(
            builder, kinds == KINDS_MAP ? EXTERN_NEW_MAP : EXTERN_NEW_ARRAY, NULL, 0);
    }
    if (legacy->operand_count == 1 && (kinds & KINDS_SCALAR)) {
        return mir_build_type_op(builder, TYPE_OP_CAST, legacy->operands[0], mir_type_of(kinds));
    }
    if (legacy->operand_count == 0 && kinds) {
        MirConstant empty = {.kind = (ValueKind)__builtin_ctz(kinds)};
        if (kinds == KINDS_STRING) {
            empty.string = intern(module->compilation, TEXT(""));
        }
        return mir_build_const(builder, empty);
    }
    return mir_build_raise(builder, kinds ? ERROR_ARITY : ERROR_NO_METHOD,
                           intern(module->compilation, TEXT("no such box takes these arguments")));
}

static bool names_local(const MirInstruction *instruction) {
    return (instruction->opcode == LEGACY_LOAD && instruction->operand_count == 0) ||
           (instruction->opcode == LEGACY_STORE && instruction->operand_count == 1);
}

static MirValueId rewrite(Rewriter *rewriter, const MirInstruction *legacy) {
    MirBuilder *builder = &rewriter->builder;
    const MirValueId *operands = legacy->operands;
    uint32_t count = legacy->operand_count;
    if (names_local(legacy)) {
        MirValueId *local =
            &rewriter->locals[id_map_get(&rewriter->local_indexes, legacy->name->id)];
        *local = count > 0 ? operands[0] : *local;
        return *local;
    }
    switch (legacy->opcode) {
    case LEGACY_SELECT:
        return mir_build_select(builder, operands[0], operands[1], operands[2]);
    case LEGACY_NEGATE:
        return mir_build_negate(builder, operands[0]);
    case LEGACY_NOT:
        return mir_build_not(builder, operands[0]);
    case LEGACY_BIT_NOT:
        return mir_build_complement(builder, operands[0]);
    case LEGACY_PRINT:
        return mir_build_extern_call(builder, EXTERN_PRINT, operands, count);
    case LEGACY_TYPE_CHECK:
        return mir_build_type_op(builder, TYPE_OP_CHECK, operands[0], legacy->tested);
    case LEGACY_CAST:
        return mir_build_type_op(builder, TYPE_OP_CAST, operands[0], legacy->tested);
    case LEGACY_ARRAY_GET:
    case LEGACY_WEAK_LOAD:
        return call_method(builder, "get", operands, count);
    case LEGACY_ARRAY_SET:
        return call_method(builder, "set", operands, count);
    case LEGACY_REF_GET:
    case LEGACY_LOAD:
        return mir_build_box_call(builder, SELECTOR_GET_FIELD, legacy->name, operands, count);
    case LEGACY_REF_SET:
    case LEGACY_STORE:
        return mir_build_box_call(builder, SELECTOR_SET_FIELD, legacy->name, operands, count);
    case LEGACY_PLUGIN_INVOKE:
        return mir_build_box_call(builder, SELECTOR_METHOD, legacy->name, operands, count);
    case LEGACY_NEW_BOX:
        return build_new_box(builder, legacy);
    default: /* a Copy */
        return operands[0];
    }
}

static void pass_locals(Rewriter *rewriter) {
    MirBuilder *builder = &rewriter->builder;
    MirEdges edges = mir_out_edges(builder->function, builder->block);
    for (uint32_t edge = 0; edge < edges.count; edge++) {
        for (uint32_t local = 0; local < rewriter->local_indexes.count; local++) {
            VECTOR_PUSH(mir_arena(builder->module), &edges.items[edge].args.values,
                        rewriter->locals[local]);
        }
    }
}

static void rewrite_block(Rewriter *rewriter, MirBlockId block) {
    MirBuilder *builder = &rewriter->builder;
    MirFunction *function = builder->function;
    uint32_t phi_count = mir_phi_count(function, block);
    IdList instructions = mir_take_instructions(function, block);
    builder->block = block;
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        mir_replace_uses(&rewriter->replacements, mir_instruction(function, value));
        MirInstruction instruction = *mir_instruction(function, value);
        builder->span = instruction.span;
        for (uint32_t local = 0; index == phi_count && local < rewriter->local_indexes.count;
             local++) {
            rewriter->locals[local] =
                block == 0 ? build_null(builder) : mir_add_phi(builder, block);
        }
        if (mir_is_legacy(&instruction)) {
            mir_replace(&rewriter->replacements, function, value, rewrite(rewriter, &instruction));
        } else {
            mir_append(builder, value);
        }
    }
    pass_locals(rewriter);
}

/* Also numbers the locals. */
static bool has_legacy(Rewriter *rewriter, Arena *arena) {
    const MirFunction *function = rewriter->builder.function;
    bool any = false;
    for (MirValueId value = 0; value < function->instructions.count; value++) {
        const MirInstruction *instruction = mir_instruction(function, value);
        if (instruction->block == NO_ID) {
            continue;
        }
        any |= mir_is_legacy(instruction);
        if (names_local(instruction) &&
            id_map_get(&rewriter->local_indexes, instruction->name->id) == NO_ID) {
            id_map_set(arena, &rewriter->local_indexes, instruction->name->id,
                       rewriter->local_indexes.count);
        }
    }
    return any;
}

static void rewrite_function(MirPass *pass, MirFunction *function) {
    Rewriter rewriter = {.builder = {.module = pass->module, .function = function}};
    if (!has_legacy(&rewriter, pass->scratch)) {
        return;
    }
    mir_pass_enter(pass, function);
    rewriter.replacements = mir_new_replacements(pass->scratch, function);
    rewriter.locals = ARENA_ARRAY(pass->scratch, MirValueId, rewriter.local_indexes.count);
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        rewrite_block(&rewriter, pass->flow.order[position]);
    }
    if (rewriter.local_indexes.count > 0) {
        mir_pass_enter(pass, function);
        mir_remove_redundant_phis(pass);
    }
}

void mir_rewrite_legacy(MirModule *module) {
    MirPass pass = {.module = module, .scratch = &module->compilation->scratch};
    for (MirFunctionId id = 0; id < module->functions.count; id++) {
        ArenaMark mark = arena_mark(pass.scratch);
        rewrite_function(&pass, module->functions.items[id]);
        arena_rewind(pass.scratch, mark);
    }
}
