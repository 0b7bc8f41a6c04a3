/* Checks each instruction, down the dominator tree, so that a definition is met before its uses. */
#include <assert.h>

#include "compiler/mir/effects.h"
#include "compiler/mir/legacy.h"
#include "compiler/mir/types.h"
#include "compiler/mir/verify/verifier.h"

static inline bool verify_uses(const Verifier *verifier, const char *rule, IdList values,
                               uint32_t position) {
    for (uint32_t index = 0; index < values.count; index++) {
        MirValueId value = values.items[index];
        REQUIRE(verifier,
                value < verifier->function->instructions.count &&
                    position - verifier->scopes[value].first < verifier->scopes[value].count,
                rule, "v%u is not defined on every path to this use", value);
    }
    return true;
}

/* The edge-args or the `return_env` of the block's terminator. */
static bool verify_exits(const Verifier *verifier, uint32_t position) {
    const MirInstruction *terminator = verifier->instruction;
    for (uint32_t list = 1; list < mir_use_list_count(terminator); list++) {
        if (!verify_uses(verifier, terminator->opcode == MIR_RETURN ? "M8" : "M2",
                         mir_use_list(terminator, list), position)) {
            return false;
        }
    }
    return true;
}

static bool type_is_valid(const MirModule *module, MirType type) {
    return type.box + 1 <= module->boxes.count; /* NO_ID wraps to 0 */
}

static bool constant_is_valid(const MirModule *module, const MirInstruction *instruction) {
    MirConstant constant = instruction->constant;
    switch (constant.kind) {
    case KIND_NULL:
    case KIND_INT:
    case KIND_FLOAT:
        return true;
    case KIND_BOOL:
        return constant.integer == 0 || constant.integer == 1;
    case KIND_STRING:
        return constant.string != NULL;
    case KIND_INSTANCE:
        return constant.static_box < module->boxes.count &&
               module->boxes.items[constant.static_box].is_static;
    default:
        return false;
    }
}

static bool count_fits(const MirInstruction *instruction, int expected) {
    return expected == ANY_COUNT || instruction->operand_count == (uint32_t)expected;
}

static bool legacy_is_valid(const MirInstruction *instruction) {
    uint32_t count = instruction->operand_count;
    MirLegacySignature signature = mir_legacy_signature(instruction->opcode);
    return count_fits(instruction, signature.operand_count) &&
           (!signature.has_name || instruction->name) &&
           (instruction->opcode != LEGACY_LOAD || count <= 1) &&
           (instruction->opcode != LEGACY_STORE || count == 1 || count == 2) &&
           (instruction->opcode != LEGACY_PLUGIN_INVOKE || count > 0);
}

#define REQUIRE_FIT(verifier, condition)                                                           \
    REQUIRE(verifier, condition, "M10", "the target, operands or payload do not fit this %s",      \
            mir_opcodes[(verifier)->instruction->opcode].name)

static bool verify_legacy(const Verifier *verifier, const MirInstruction *instruction) {
    REQUIRE(verifier, verifier->imported && instruction->opcode < MIR_ANY_OPCODE_COUNT, "M9",
            "the instruction is not one of Core-13");
    REQUIRE(verifier, legacy_is_valid(instruction), "M10", "the operands do not fit this %s",
            mir_legacy_signature(instruction->opcode).name);
    return true;
}

static inline bool verify_operation(Verifier *verifier, const MirInstruction *instruction) {
    const MirModule *module = verifier->module;
    unsigned operation = instruction->operation;
    switch (instruction->opcode) {
    case MIR_SAFEPOINT:
        verifier->facts[verifier->block].has_safepoint = true;
        break;
    case MIR_PHI:
    case MIR_BRANCH:
    case MIR_JUMP:
    case MIR_RETURN:
    case MIR_BARRIER:
        break;
    case MIR_CONST:
        REQUIRE_FIT(verifier, constant_is_valid(module, instruction) &&
                                  mir_type_within(mir_constant_type(instruction->constant),
                                                  instruction->type));
        break;
    case MIR_BINOP:
    case MIR_COMPARE:
        REQUIRE_FIT(verifier,
                    operation < OPERATOR_COUNT &&
                        operator_compares(operation) == (instruction->opcode == MIR_COMPARE));
        break;
    case MIR_CALL:
        REQUIRE_FIT(verifier,
                    instruction->callee < module->functions.count &&
                        instruction->operand_count ==
                            module->functions.items[instruction->callee]->parameter_count);
        return true;
    case MIR_BOX_CALL:
        REQUIRE_FIT(verifier, operation < SELECTOR_COUNT && instruction->operand_count > 0 &&
                                  count_fits(instruction, mir_selectors[operation].operand_count) &&
                                  (instruction->name || !mir_selector_has_name(operation)));
        return true;
    case MIR_EXTERN_CALL:
        REQUIRE_FIT(verifier, operation < EXTERN_COUNT &&
                                  count_fits(instruction, mir_externs[operation].operand_count) &&
                                  (operation != EXTERN_NEW_BOX ||
                                   instruction->new_box < module->boxes.count));
        return true;
    case MIR_TYPE_OP:
        REQUIRE_FIT(verifier,
                    operation <= TYPE_OP_CAST && type_is_valid(module, instruction->tested));
        break;
    default:
        return verify_legacy(verifier, instruction);
    }
    REQUIRE_FIT(verifier, instruction->operand_count ==
                              (uint32_t)mir_opcodes[instruction->opcode].operand_count);
    return true;
}

/* `scope` is what the block's own values get. */
static inline bool verify_instructions(Verifier *verifier, MirBlockId block, Scope scope) {
    const MirFunction *function = verifier->function;
    const MirModule *module = verifier->module;
    Scope *scopes = verifier->scopes;
    IdList instructions = mir_block(function, block)->instructions;
    const MirInstruction *previous = NULL;
    verifier->block = block;
    assert(instructions.count > 0); /* rule M3 was checked first */
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        const MirInstruction *instruction = verifier->instruction =
            mir_instruction(function, value);
        if (!verify_operation(verifier, instruction) ||
            !verify_uses(verifier, "M2", mir_use_list(instruction, 0), scope.first)) {
            return false;
        }
        REQUIRE(verifier, type_is_valid(module, instruction->type), "M10",
                "the type of v%u names no box", value);
        REQUIRE(verifier, span_is_inside(module->compilation, instruction->span), "M12",
                "line %u is not inside the source", instruction->span.line);
        REQUIRE(verifier,
                instruction->opcode != MIR_BOX_CALL || !mir_is_store(instruction) ||
                    verifier->imported || mir_is_barrier_of(previous, instruction) ||
                    !mir_needs_barrier(function, instruction),
                "M11", "a store has no Barrier");
        scopes[value] = (Scope){scope.first, mir_gives_value(instruction) ? scope.count : 0};
        previous = instruction;
    }
    return verify_exits(verifier, scope.first);
}

static bool verify_reachable_blocks(Verifier *verifier) {
    const MirFlow *flow = verifier->flow;
    for (uint32_t index = 0; index < flow->count; index++) {
        MirBlockId block = flow->preorder[index];
        if (!verify_instructions(verifier, block, (Scope){index, flow->dominated_count[block]})) {
            return false;
        }
    }
    return true;
}

static void set_scopes(Verifier *verifier, MirBlockId block, Scope scope) {
    const MirFunction *function = verifier->function;
    IdList instructions = mir_block(function, block)->instructions;
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        if (mir_gives_value(mir_instruction(function, value))) {
            verifier->scopes[value] = scope;
        }
    }
}

/* No path leads to these, so they may use the values of any other block. */
static bool verify_unreachable_blocks(Verifier *verifier) {
    const Scope everywhere = {0, 1};
    const MirFunction *function = verifier->function;
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        set_scopes(verifier, block, everywhere);
    }
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        if (!mir_is_reachable(verifier->flow, block) &&
            mir_block(function, block)->instructions.count > 0) {
            set_scopes(verifier, block, (Scope){0});
            if (!verify_instructions(verifier, block, everywhere)) {
                return false;
            }
        }
    }
    return true;
}

bool verify_values(Verifier *verifier) {
    return verify_reachable_blocks(verifier) &&
           (verifier->flow->count == verifier->block_count || verify_unreachable_blocks(verifier));
}
