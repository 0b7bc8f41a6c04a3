/* Inlines Calls, callees first. The callee's parameters become the Phis of a block, and the Call
 * itself becomes the Phi that takes its result, so no value needs renaming in the caller.
 *
 * `depth` stays exact: calls inside the copy record the inlined calls around them, and a check
 * stands where the Call was, unless the call graph shows that it cannot fail. */
#include "compiler/mir/analysis/call_graph.h"
#include "compiler/mir/analysis/loops.h"
#include "compiler/mir/passes/pass.h"
#include "compiler/support/limits.h"

/* In instructions. The largest callee: anywhere, at a call that runs often, and at its only call.
 */
enum { SMALL_SIZE = 10, HOT_SIZE = 80, ONLY_CALL_SIZE = 250, LARGEST_CALLER = 1500 };

typedef struct {
    MirPass *pass;
    MirCallGraph graph;
    uint32_t *sizes; /* by function; 0 until its own calls are inlined */
    MirFunctionId caller;
    uint32_t caller_size;
    MirBuilder builder;
} Inliner;

static uint32_t size_of(const MirFunction *function) {
    uint32_t size = 0;
    for (MirBlockId block = 0; block < function->blocks.count; block++) {
        size += mir_block(function, block)->instructions.count;
    }
    return size;
}

static bool is_worth_inlining(const Inliner *inliner, const MirInstruction *call, bool in_loop) {
    if (call->opcode != MIR_CALL || inliner->sizes[call->callee] == 0 ||
        call->inlined_depth >= LIMIT_CALL_DEPTH) {
        return false;
    }
    uint32_t size = inliner->sizes[call->callee];
    const MirCallNode *callee = &inliner->graph.nodes[call->callee];
    bool is_hot = in_loop || inliner->graph.nodes[inliner->caller].most_depth == LIMIT_CALL_DEPTH;
    uint32_t largest = is_hot ? HOT_SIZE : SMALL_SIZE;
    if (callee->call_count == 1 && !callee->is_method) {
        largest = ONLY_CALL_SIZE;
    }
    return size <= largest && inliner->caller_size + size <= LARGEST_CALLER;
}

static bool may_be_too_deep(const Inliner *inliner, uint32_t inlined_depth) {
    return inliner->graph.nodes[inliner->caller].most_depth + inlined_depth >= LIMIT_CALL_DEPTH;
}

/* Where the callee's ids start in the caller, and what follows the call. */
typedef struct {
    MirValueId first_value;
    MirBlockId first_block;
    MirBlockId continuation;
    uint16_t depth;
} Placement;

static void place_instruction(Inliner *inliner, const Placement *placement, MirValueId value) {
    MirBuilder *builder = &inliner->builder;
    MirInstruction *copy = mir_instruction(builder->function, value);
    bool checks_depth = mir_is_extern_call(copy, EXTERN_CHECK_DEPTH);
    if (checks_depth || copy->opcode == MIR_CALL || mir_is_box_call(copy, SELECTOR_METHOD)) {
        copy->inlined_depth += placement->depth;
    }
    if (copy->opcode == MIR_SAFEPOINT && builder->block == placement->first_block) {
        return;
    }
    mir_unshare(mir_arena(builder->module), copy);
    MIR_FOR_EACH_USE(use, copy) {
        *use += placement->first_value;
    }
    if (copy->opcode == MIR_RETURN) {
        builder->span = copy->span;
        mir_build_jump(builder, (MirEdge){placement->continuation,
                                          {LAYOUT_RESULT_PLUS_CARRIERS, {copy->operands, 1, 1}}});
        return;
    }
    if (mir_is_terminator(copy)) {
        for (int index = 0; index <= (copy->opcode == MIR_BRANCH); index++) {
            copy->edges[index].target += placement->first_block;
        }
    }
    mir_append(builder, value);
}

static Placement make_room(MirBuilder *builder, const MirFunction *callee) {
    Placement placement = {.first_value = builder->function->instructions.count,
                           .first_block = builder->function->blocks.count};
    VECTOR_RESERVE(mir_arena(builder->module), &builder->function->instructions,
                   placement.first_value + callee->instructions.count);
    for (MirValueId value = 0; value < callee->instructions.count; value++) {
        mir_new_instruction(builder, *mir_instruction(callee, value));
    }
    for (MirBlockId block = 0; block < callee->blocks.count; block++) {
        mir_add_block(builder);
    }
    placement.continuation = mir_add_block(builder);
    return placement;
}

/* Leaves the builder at the empty continuation, and the Call turned into its Phi. */
static void inline_call(Inliner *inliner, MirValueId value) {
    MirBuilder *builder = &inliner->builder;
    MirInstruction call = *mir_instruction(builder->function, value);
    const MirFunction *callee = builder->module->functions.items[call.callee];
    builder->span = call.span;
    if (callee->counts_depth && may_be_too_deep(inliner, call.inlined_depth)) {
        MirValueId check = mir_build_extern_call(builder, EXTERN_CHECK_DEPTH, NULL, 0);
        mir_instruction(builder->function, check)->inlined_depth = call.inlined_depth;
    }
    Placement placement = make_room(builder, callee);
    placement.depth = (uint16_t)(call.inlined_depth + callee->counts_depth);
    IdList arguments = {call.operands, call.operand_count, call.operand_count};
    mir_build_jump(builder, (MirEdge){placement.first_block, {LAYOUT_CARRIERS_ONLY, arguments}});
    for (MirBlockId block = 0; block < callee->blocks.count; block++) {
        IdList instructions = mir_block(callee, block)->instructions;
        builder->block = placement.first_block + block;
        for (uint32_t index = 0; index < instructions.count; index++) {
            place_instruction(inliner, &placement,
                              placement.first_value + instructions.items[index]);
        }
    }
    builder->block = placement.continuation;
    *mir_instruction(builder->function, value) =
        (MirInstruction){.opcode = MIR_PHI, .type = call.type, .span = call.span};
    inliner->caller_size += inliner->sizes[call.callee];
}

static bool inline_in_block(Inliner *inliner, MirBlockId block, bool in_loop) {
    MirFunction *function = inliner->pass->function;
    IdList instructions = mir_block(function, block)->instructions;
    bool any = false;
    for (uint32_t index = 0; !any && index < instructions.count; index++) {
        any = is_worth_inlining(inliner, mir_instruction(function, instructions.items[index]),
                                in_loop);
    }
    if (!any) {
        return false;
    }
    inliner->builder = mir_pass_builder(inliner->pass, block);
    mir_take_instructions(function, block);
    for (uint32_t index = 0; index < instructions.count; index++) {
        MirValueId value = instructions.items[index];
        if (is_worth_inlining(inliner, mir_instruction(function, value), in_loop)) {
            inline_call(inliner, value);
        }
        mir_append(&inliner->builder, value);
    }
    return true;
}

static bool inline_in_function(Inliner *inliner) {
    MirPass *pass = inliner->pass;
    bool changed = mir_pass_enter(pass, pass->module->functions.items[inliner->caller]);
    MirLoops loops = mir_loops(pass->scratch, pass->function, &pass->flow);
    inliner->caller_size = size_of(pass->function);
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        MirBlockId block = pass->flow.order[position];
        changed |= inline_in_block(inliner, block, loops.innermost[block] != NO_ID);
    }
    inliner->sizes[inliner->caller] = size_of(pass->function);
    return changed;
}

bool mir_inline_calls(MirPass *pass) {
    uint32_t count = pass->module->functions.count;
    Inliner inliner = {.pass = pass,
                       .graph = mir_call_graph(pass->scratch, pass->module),
                       .sizes = ARENA_ARRAY(pass->scratch, uint32_t, count)};
    bool changed = false;
    for (uint32_t position = 0; position < inliner.graph.postorder.count; position++) {
        inliner.caller = inliner.graph.postorder.items[position];
        if (inliner.caller < count) {
            changed |= inline_in_function(&inliner);
        }
    }
    return changed;
}
