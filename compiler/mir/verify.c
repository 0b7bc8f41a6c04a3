/* Each function is swept twice. The first sweep checks the blocks and their edges, after which
 * dominators can be trusted. The second checks each instruction, down the dominator tree, so that a
 * definition is met before its uses. */
#include "compiler/mir/verify.h"

#include <assert.h>

#include "compiler/mir/analysis/flow.h"
#include "compiler/mir/effects.h"
#include "compiler/mir/legacy.h"
#include "compiler/mir/types.h"

typedef struct {
    uint32_t phi_count;
    uint32_t edge_count; /* into the block */
    uint64_t source_sum; /* of a hash of those edges' sources, so that their order is free */
    const EdgeArgs *first_args;
    bool has_safepoint;
} BlockFacts;

/* The blocks that may use a value: a run of the dominator tree's preorder. It is empty until the
 * second sweep meets the definition. */
typedef struct {
    uint32_t first;
    uint32_t count;
} Scope;

typedef struct {
    const MirModule *module;
    MirFunction *function;
    bool imported;
    MirBlockId block;
    const MirInstruction *instruction; /* or NULL */
    Scope *scopes;                     /* by value */
    BlockFacts *facts;
    uint32_t block_count; /* of those that are not removed */
    const MirFlow *flow;
} Verifier;

static inline bool span_is_inside(const Compilation *compilation, Span span) {
    return span.file < compilation->sources.count &&
           span.line - 1 < compilation->sources.items[span.file].line_count;
}

PRINTF_LIKE(3, 4)
__attribute__((cold)) static void report(const Verifier *verifier, const char *rule,
                                         const char *format, ...) {
    Compilation *compilation = verifier->module->compilation;
    va_list arguments;
    va_start(arguments, format);
    Text problem = text_format_list(&compilation->arena, format, arguments);
    va_end(arguments);
    Span span = verifier->function->span;
    if (verifier->instruction && span_is_inside(compilation, verifier->instruction->span)) {
        span = verifier->instruction->span;
    }
    report_invariant(compilation, rule, span_is_inside(compilation, span) ? span : (Span){0},
                     "in %s, b%u: %s", verifier->function->name->text.bytes, verifier->block,
                     problem.bytes);
}

#define REQUIRE(verifier, condition, ...)                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            report(verifier, __VA_ARGS__);                                                         \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

static bool verify_block_shape(Verifier *verifier) {
    const MirFunction *function = verifier->function;
    IdList instructions = mir_block(function, verifier->block)->instructions;
    uint32_t phi_count = 0;
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        REQUIRE(verifier, value < function->instructions.count, "M1", "v%u does not exist", value);
        const MirInstruction *instruction = verifier->instruction =
            mir_instruction(function, value);
        REQUIRE(verifier,
                verifier->scopes[value].first == 0 && instruction->block == verifier->block, "M1",
                "v%u does not have exactly one definition", value);
        verifier->scopes[value].first = NO_ID; /* marks it as listed */
        REQUIRE(verifier, mir_is_terminator(instruction) == (index + 1 == instructions.count), "M3",
                "a block must have one terminator, at its end");
        bool is_phi = instruction->opcode == MIR_PHI;
        REQUIRE(verifier, !(is_phi & (phi_count != index)), "M3", "Phi v%u does not come first",
                value);
        phi_count += is_phi;
    }
    verifier->facts[verifier->block].phi_count = phi_count;
    verifier->block_count += instructions.count > 0;
    return true;
}

static uint64_t hash_source(MirBlockId block) {
    uint64_t mixed = (block + 1ULL) * 0x9E3779B97F4A7C15U;
    return mixed ^ mixed >> 29;
}

static bool verify_edge(Verifier *verifier, const MirEdge *edge) {
    MirBlockId target = edge->target;
    REQUIRE(verifier,
            target < verifier->function->blocks.count &&
                mir_block(verifier->function, target)->instructions.count > 0,
            "M5", "the target b%u does not exist", target);
    REQUIRE(verifier, target != 0, "M3", "the entry must have no predecessor");
    BlockFacts *facts = &verifier->facts[target];
    REQUIRE(verifier, edge->args.values.count == facts->phi_count, "M4",
            "the edge to b%u has %u values for %u Phis", target, edge->args.values.count,
            facts->phi_count);
    REQUIRE(verifier, edge->args.layout == LAYOUT_CARRIERS_ONLY || edge->args.values.count > 0,
            "M6", "the edge to b%u lacks the result that its layout promises", target);
    REQUIRE(verifier, !facts->first_args || facts->first_args->layout == edge->args.layout, "M7",
            "the edges into b%u differ in layout", target);
    facts->first_args = &edge->args;
    facts->edge_count++;
    facts->source_sum += hash_source(verifier->block);
    return true;
}

static bool verify_edges(Verifier *verifier) {
    const MirBlock *block = mir_block(verifier->function, verifier->block);
    MirEdges edges = {0};
    verifier->instruction = NULL;
    if (block->instructions.count > 0) {
        verifier->instruction = mir_terminator(verifier->function, verifier->block);
        edges = mir_out_edges(verifier->function, verifier->block);
    }
    REQUIRE(verifier, block->successor_count == edges.count, "M5",
            "the cached successors are stale");
    for (uint32_t index = 0; index < edges.count; index++) {
        REQUIRE(verifier, block->successors[index] == edges.items[index].target, "M5",
                "the cached successors are stale");
        if (!verify_edge(verifier, &edges.items[index])) {
            return false;
        }
    }
    return true;
}

static bool verify_predecessors(Verifier *verifier) {
    IdList predecessors = mir_block(verifier->function, verifier->block)->predecessors;
    BlockFacts *facts = &verifier->facts[verifier->block];
    for (uint32_t index = 0; index < predecessors.count; index++) {
        facts->source_sum -= hash_source(predecessors.items[index]);
    }
    verifier->instruction = NULL;
    REQUIRE(verifier, facts->edge_count == predecessors.count && facts->source_sum == 0, "M5",
            "the cached predecessors are stale");
    return true;
}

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

/* The usual case, and a quick one to see. */
static bool back_edges_lead_to_safepoints(const Verifier *verifier) {
    for (uint32_t index = 0; index < verifier->flow->count; index++) {
        const MirBlock *block = mir_block(verifier->function, verifier->flow->order[index]);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            MirBlockId next = block->successors[edge];
            if (verifier->flow->position[next] <= index && !verifier->facts[next].has_safepoint) {
                return false;
            }
        }
    }
    return true;
}

/* Peels off the blocks that no cycle without a Safepoint leads to. Any that remain are a fault. */
static bool verify_safepoints(Verifier *verifier, Arena *arena) {
    const MirFlow *flow = verifier->flow;
    verifier->block = 0;
    verifier->instruction = NULL;
    REQUIRE(verifier, verifier->facts[0].has_safepoint, "M11", "the entry has no Safepoint");
    if (back_edges_lead_to_safepoints(verifier)) {
        return true;
    }
    uint32_t *waiting = ARENA_ARRAY(arena, uint32_t, verifier->function->blocks.count);
    MirBlockId *ready = arena_take(arena, flow->count * sizeof *ready);
    uint32_t ready_count = 0;
    for (uint32_t index = 0; index < flow->count; index++) {
        const MirBlock *block = mir_block(verifier->function, flow->order[index]);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            waiting[block->successors[edge]]++;
        }
        if (verifier->facts[flow->order[index]].has_safepoint) {
            ready[ready_count++] = flow->order[index];
        }
    }
    for (uint32_t index = 0; index < ready_count; index++) {
        const MirBlock *block = mir_block(verifier->function, ready[index]);
        for (uint32_t edge = 0; edge < block->successor_count; edge++) {
            MirBlockId next = block->successors[edge];
            if (--waiting[next] == 0 && !verifier->facts[next].has_safepoint) {
                ready[ready_count++] = next;
            }
        }
    }
    for (uint32_t index = 0; ready_count < flow->count && index < flow->count; index++) {
        verifier->block = flow->order[index];
        verifier->instruction = mir_terminator(verifier->function, verifier->block);
        REQUIRE(verifier,
                waiting[verifier->block] == 0 || verifier->facts[verifier->block].has_safepoint,
                "M11", "a cycle has no Safepoint");
    }
    return true;
}

static inline bool each_block(Verifier *verifier, bool (*verify)(Verifier *)) {
    for (verifier->block = 0; verifier->block < verifier->function->blocks.count;
         verifier->block++) {
        if (!verify(verifier)) {
            return false;
        }
    }
    return true;
}

static bool verify_function(Verifier *verifier, Arena *arena) {
    MirFunction *function = verifier->function;
    REQUIRE(verifier, function->blocks.count > 0 && mir_block(function, 0)->instructions.count > 0,
            "M3", "the function has no entry");
    verifier->scopes = ARENA_ARRAY(arena, Scope, function->instructions.count);
    verifier->facts = ARENA_ARRAY(arena, BlockFacts, function->blocks.count);
    if (!each_block(verifier, verify_block_shape) || !each_block(verifier, verify_edges) ||
        !each_block(verifier, verify_predecessors)) {
        return false;
    }
    verifier->block = 0;
    REQUIRE(verifier, verifier->facts[0].phi_count == function->parameter_count, "M4",
            "the entry has %u Phis for %u parameters", verifier->facts[0].phi_count,
            function->parameter_count);
    verifier->flow = mir_current_flow(verifier->module, function);
    return verify_reachable_blocks(verifier) &&
           (verifier->flow->count == verifier->block_count ||
            verify_unreachable_blocks(verifier)) &&
           (verifier->imported || verify_safepoints(verifier, arena));
}

static bool verify_entries(const MirModule *module) {
    if (module->start >= module->functions.count ||
        module->functions.items[module->start]->parameter_count != 0) {
        return report_invariant(module->compilation, "M10", (Span){0},
                                "the module must start at a function with no parameters");
    }
    for (MirBoxId id = 0; id < module->boxes.count; id++) {
        const MirBox *box = &module->boxes.items[id];
        for (uint32_t index = 0; index < box->methods.count; index++) {
            MirMethod method = box->methods.items[index];
            if (method.function >= module->functions.count ||
                module->functions.items[method.function]->parameter_count == 0) {
                return report_invariant(module->compilation, "M10", (Span){0},
                                        "the method %s.%s is not a function that takes `me`",
                                        box->name->text.bytes, method.name->text.bytes);
            }
        }
    }
    return true;
}

static bool verify_module(const MirModule *module, bool imported) {
    Arena *scratch = &module->compilation->scratch;
    bool valid = verify_entries(module);
    for (MirFunctionId id = 0; valid && id < module->functions.count; id++) {
        ArenaMark mark = arena_mark(scratch);
        Verifier verifier = {
            .module = module, .function = module->functions.items[id], .imported = imported};
        valid = verify_function(&verifier, scratch);
        arena_rewind(scratch, mark);
    }
    return valid;
}

bool mir_verify(const MirModule *module) {
    return verify_module(module, false);
}

bool mir_verify_imported(const MirModule *module) {
    return verify_module(module, true);
}
