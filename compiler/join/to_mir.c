/* The route from Structured JoinIR straight to MIR. A join point becomes a block, its parameters
 * Phis, and a Jump's arguments edge-args. Outer values need nothing: lexical scope is dominance. */
#include "compiler/join/structured.h"

/* In `sole_arguments`: the parameter receives different values, so it needs a Phi. */
#define MANY_ARGUMENTS (NO_ID - 1)

typedef struct {
    Arena *scratch;
    const JoinFunction *source;
    MirBuilder builder;
    MirValueId *values;          /* by JoinValueId */
    JoinValueId *sole_arguments; /* by parameter: the one value that it ever receives */
    MirBlockId *blocks;          /* by JoinPointId; 0 until something jumps there */
    IdList operands;
} Route;

static void find_sole_arguments(Route *route) {
    const JoinFunction *source = route->source;
    memset(route->sole_arguments, 0xff, source->values.count * sizeof(JoinValueId));
    for (uint32_t index = 0; index < source->instructions.count; index++) {
        const JoinInstruction *instruction = &source->instructions.items[index];
        if (instruction->opcode != JOIN_JUMP) {
            continue;
        }
        JoinBindings parameters = source->points.items[instruction->jump.target].parameters;
        for (uint32_t slot = 0; slot < parameters.count; slot++) {
            JoinValueId parameter = parameters.items[slot].value;
            JoinValueId argument = instruction->jump.arguments.items[slot].value;
            JoinValueId *sole = &route->sole_arguments[parameter];
            if (argument != parameter && argument != *sole) {
                *sole = *sole == NO_ID ? argument : MANY_ARGUMENTS;
            }
        }
    }
}

static bool needs_phi(const Route *route, JoinBinding parameter) {
    return route->sole_arguments[parameter.value] == MANY_ARGUMENTS;
}

static MirBlockId block_of(Route *route, JoinPointId point) {
    if (route->blocks[point] == 0) {
        route->blocks[point] = mir_add_block(&route->builder);
        JoinBindings parameters = route->source->points.items[point].parameters;
        for (uint32_t slot = 0; slot < parameters.count; slot++) {
            if (needs_phi(route, parameters.items[slot])) {
                route->values[parameters.items[slot].value] =
                    mir_add_phi(&route->builder, route->blocks[point]);
            }
        }
    }
    return route->blocks[point];
}

static MirEdge edge_of(Route *route, const JoinJump *jump) {
    const JoinPoint *point = &route->source->points.items[jump->target];
    MirEdge edge = {.target = block_of(route, jump->target)};
    if (point->layout == LAYOUT_RESULT_PLUS_CARRIERS &&
        needs_phi(route, point->parameters.items[0])) {
        edge.args.layout = LAYOUT_RESULT_PLUS_CARRIERS;
    }
    for (uint32_t slot = 0; slot < point->parameters.count; slot++) {
        if (needs_phi(route, point->parameters.items[slot])) {
            VECTOR_PUSH(route->scratch, &edge.args.values,
                        route->values[jump->arguments.items[slot].value]);
        }
    }
    return edge;
}

static void build_test(Route *route, JoinTest test, MirEdge holds, MirEdge fails) {
    route->builder.span = test.span;
    mir_build_branch(&route->builder, route->values[test.value], test.expected ? holds : fails,
                     test.expected ? fails : holds);
}

static MirEdge fresh_edge(Route *route) {
    return (MirEdge){.target = mir_add_block(&route->builder)};
}

static void build_jump(Route *route, const JoinJump *jump) {
    if (jump->test.value == NO_ID) {
        mir_build_jump(&route->builder, edge_of(route, jump));
        return;
    }
    MirEdge onward = fresh_edge(route);
    build_test(route, jump->test, edge_of(route, jump), onward);
    route->builder.block = onward.target;
}

static void begin_join_point(Route *route, JoinPointId id) {
    const JoinPoint *point = &route->source->points.items[id];
    route->builder.block = block_of(route, id);
    for (uint32_t slot = 0; slot < point->parameters.count; slot++) {
        JoinBinding parameter = point->parameters.items[slot];
        if (!needs_phi(route, parameter)) {
            route->values[parameter.value] = route->values[route->sole_arguments[parameter.value]];
        }
    }
    if (point->kind == POINT_LOOP_STEP) {
        mir_build_safepoint(&route->builder);
    }
}

static void build_operation(Route *route, const JoinOperation *operation) {
    VECTOR_RESERVE(route->scratch, &route->operands, operation->operand_count);
    for (uint32_t index = 0; index < operation->operand_count; index++) {
        route->operands.items[index] = route->values[operation->operands[index]];
    }
    route->values[operation->result] =
        operation_build(&route->builder, operation, route->operands.items);
}

/* A chain of Branches. Each may leave with the else values; past the last are the then values. */
static void build_if_merge(Route *route, const JoinIfMerge *if_merge) {
    MirEdge then_edge = fresh_edge(route);
    MirEdge else_edge = then_edge;
    for (uint32_t index = 0; index < if_merge->merges.count; index++) {
        JoinMerge merge = if_merge->merges.items[index];
        VECTOR_PUSH(route->scratch, &then_edge.args.values, route->values[merge.then_value]);
        VECTOR_PUSH(route->scratch, &else_edge.args.values, route->values[merge.else_value]);
        route->values[merge.result] = mir_add_phi(&route->builder, then_edge.target);
    }
    for (uint32_t index = 0; index < if_merge->tests.count; index++) {
        MirEdge onward = index + 1 < if_merge->tests.count ? fresh_edge(route) : then_edge;
        build_test(route, if_merge->tests.items[index], onward, else_edge);
        route->builder.block = onward.target;
    }
}

static void build_conditional_call(Route *route, JoinTest test, const JoinOperation *call) {
    MirEdge calling = fresh_edge(route);
    MirEdge after = fresh_edge(route);
    build_test(route, test, calling, after);
    route->builder.block = calling.target;
    build_operation(route, call);
    mir_build_jump(&route->builder, after);
    route->builder.block = after.target;
}

static void build_instruction(Route *route, const JoinInstruction *instruction) {
    route->builder.span = instruction->span;
    switch (instruction->opcode) {
    case JOIN_COMPUTE:
        build_operation(route, &instruction->operation);
        break;
    case JOIN_JUMP:
        build_jump(route, &instruction->jump);
        break;
    case JOIN_RET:
        mir_build_return(&route->builder, route->values[instruction->returned], NULL);
        break;
    case JOIN_DEFINE:
        begin_join_point(route, instruction->defined);
        break;
    case JOIN_IF_MERGE:
    case JOIN_NESTED_IF_MERGE:
        build_if_merge(route, &instruction->if_merge);
        break;
    case JOIN_CONDITIONAL_METHOD_CALL:
        build_conditional_call(route, instruction->conditional.test, instruction->conditional.call);
        break;
    }
}

static void build_function(MirModule *mir, MirFunctionId id, const JoinFunction *source) {
    Arena *scratch = &mir->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Route route = {
        .scratch = scratch,
        .source = source,
        .builder = mir_begin_function(mir, id),
        .values = ARENA_ARRAY(scratch, MirValueId, source->values.count),
        .sole_arguments = ARENA_ARRAY(scratch, JoinValueId, source->values.count),
        .blocks = ARENA_ARRAY(scratch, MirBlockId, source->points.count),
    };
    for (uint32_t index = 0; index < route.builder.function->parameter_count; index++) {
        route.values[index] = index;
    }
    mir_expect_size(&route.builder, source->instructions.count * 3 / 2 + 4,
                    source->points.count * 2);
    find_sole_arguments(&route);
    for (uint32_t index = 0; index < source->instructions.count; index++) {
        build_instruction(&route, &source->instructions.items[index]);
    }
    arena_rewind(scratch, mark);
}

MirModule *join_to_mir(const JoinModule *module) {
    MirModule *mir = interface_declare(&module->interface);
    for (uint32_t index = 0; index < module->functions.count; index++) {
        build_function(mir, index, module->functions.items[index]);
    }
    return mir;
}
