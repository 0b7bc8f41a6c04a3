/* The route from Normalized JoinIR to MIR: a function becomes a block, a field a Phi, and an env
 * edge-args.
 *
 * Most fields only hand a value on, so a field gets a Phi only if different values can reach it.
 * That is found by following where each value comes from, supposing that a loop changes only the
 * fields to which a back edge passes something else, and going round again if that proves wrong. */
#include "compiler/normal/normalized.h"

/* A field's origin is a Let's or a parameter's value id, or past those the field that is a Phi. */
typedef uint32_t Origin;

typedef struct {
    uint32_t first_field; /* its fields' place in the tables of all fields */
    uint32_t last_round;  /* in which something called it */
    bool is_loop_header;
    MirBlockId block; /* 0 until something calls it */
} FunctionState;

typedef struct {
    Arena *scratch;
    const JpFamily *family;
    MirBuilder builder;
    FunctionState *states;
    Origin *field_origins;
    MirValueId *field_values;
    uint32_t *bound; /* by value, in the current function: its Origin, and later its MirValueId */
    IdList operands;
} Route;

static Origin own_origin(const Route *route, uint32_t field) {
    return route->family->value_count + field;
}

static bool is_phi(const Route *route, uint32_t field) {
    return route->field_origins[field] == own_origin(route, field);
}

static void make_phi(Route *route, uint32_t field) {
    route->field_origins[field] = own_origin(route, field);
}

static void bind_fields(Route *route, JpFunctionId id, const uint32_t *by_field) {
    IdList fields = route->family->functions[id].env_layout.fields;
    for (uint32_t index = 0; index < fields.count; index++) {
        route->bound[fields.items[index]] = by_field[route->states[id].first_field + index];
    }
}

static void find_back_edges(Route *route, JpFunctionId id) {
    const JpInstruction *tail = jp_tail(&route->family->functions[id]);
    for (uint32_t arm = 0; arm < jp_transfer_count(tail); arm++) {
        const JpTransfer *transfer = &tail->transfers[arm];
        if (transfer->target == JP_RETURN || transfer->target > id) {
            continue;
        }
        FunctionState *header = &route->states[transfer->target];
        IdList fields = route->family->functions[transfer->target].env_layout.fields;
        header->is_loop_header = true;
        for (uint32_t index = 0; index < fields.count; index++) {
            if (transfer->env.items[index] != fields.items[index]) {
                make_phi(route, header->first_field + index);
            }
        }
    }
}

/* Returns whether a field became a Phi. */
static bool trace_transfer(Route *route, const JpTransfer *transfer, uint32_t round) {
    FunctionState *target = &route->states[transfer->target];
    bool is_first = target->last_round != round;
    bool made_phi = false;
    target->last_round = round;
    for (uint32_t index = 0; index < transfer->env.count; index++) {
        uint32_t field = target->first_field + index;
        Origin arriving = route->bound[transfer->env.items[index]];
        if (!is_phi(route, field) && route->field_origins[field] != arriving) {
            route->field_origins[field] = is_first ? arriving : own_origin(route, field);
            made_phi |= !is_first;
        }
    }
    return made_phi;
}

/* Returns whether another round is needed. */
static bool trace_origins(Route *route, uint32_t round) {
    bool is_unsettled = false;
    for (JpFunctionId id = JP_ENTRY; id < route->family->function_count; id++) {
        const JpFunction *function = &route->family->functions[id];
        bind_fields(route, id, route->field_origins);
        for (uint32_t index = 0; index + 1 < function->length; index++) {
            route->bound[function->body[index].let->result] = function->body[index].let->result;
        }
        const JpInstruction *tail = jp_tail(function);
        for (uint32_t arm = 0; arm < jp_transfer_count(tail); arm++) {
            const JpTransfer *transfer = &tail->transfers[arm];
            if (transfer->target != JP_RETURN) {
                is_unsettled |= trace_transfer(route, transfer, round) && transfer->target <= id;
            }
        }
    }
    return is_unsettled;
}

static MirEdge edge_of(Route *route, const JpTransfer *transfer) {
    FunctionState *target = &route->states[transfer->target];
    bool is_first = target->block == 0;
    if (is_first) {
        target->block = mir_add_block(&route->builder);
    }
    MirEdge edge = {.target = target->block};
    for (uint32_t index = 0; index < transfer->env.count; index++) {
        uint32_t field = target->first_field + index;
        MirValueId value = route->bound[transfer->env.items[index]];
        if (is_phi(route, field)) {
            VECTOR_PUSH(route->scratch, &edge.args.values, value);
        }
        if (is_first) {
            route->field_values[field] =
                is_phi(route, field) ? mir_add_phi(&route->builder, target->block) : value;
        }
    }
    if (transfer->env.count > 0 && is_phi(route, target->first_field)) {
        edge.args.layout = route->family->functions[transfer->target].env_layout.layout;
    }
    return edge;
}

static void build_let(Route *route, const JoinOperation *let) {
    route->operands.count = 0;
    for (uint32_t index = 0; index < let->operand_count; index++) {
        VECTOR_PUSH(route->scratch, &route->operands, route->bound[let->operands[index]]);
    }
    route->bound[let->result] = operation_build(&route->builder, let, route->operands.items);
}

static void build_tail(Route *route, const JpInstruction *tail) {
    route->builder.span = tail->span;
    if (tail->opcode == JP_IF) {
        MirEdge then_edge = edge_of(route, &tail->transfers[0]);
        MirEdge else_edge = edge_of(route, &tail->transfers[1]);
        mir_build_branch(&route->builder, route->bound[tail->condition], then_edge, else_edge);
    } else if (tail->transfers->target == JP_RETURN) {
        mir_build_return(&route->builder, route->bound[tail->transfers->env.items[0]], NULL);
    } else {
        mir_build_jump(&route->builder, edge_of(route, tail->transfers));
    }
}

static void build_function(Route *route, JpFunctionId id) {
    const JpFunction *function = &route->family->functions[id];
    route->builder.block = route->states[id].block;
    route->builder.span = function->span;
    if (route->states[id].is_loop_header) {
        mir_build_safepoint(&route->builder);
    }
    bind_fields(route, id, route->field_values);
    for (uint32_t index = 0; index + 1 < function->length; index++) {
        build_let(route, function->body[index].let);
    }
    build_tail(route, jp_tail(function));
}

static void build_family(MirModule *mir, MirFunctionId id, const JpFamily *family) {
    Arena *scratch = &mir->compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    Route route = {
        .scratch = scratch,
        .family = family,
        .builder = mir_begin_function(mir, id),
        .states = ARENA_ARRAY(scratch, FunctionState, family->function_count),
        .bound = ARENA_ARRAY(scratch, uint32_t, family->value_count),
    };
    mir_expect_size(&route.builder, family->value_count * 5 / 4 + family->function_count + 2,
                    family->function_count);
    uint32_t field_count = 0;
    for (JpFunctionId function = JP_ENTRY; function < family->function_count; function++) {
        route.states[function].first_field = field_count;
        field_count += family->functions[function].env_layout.fields.count;
    }
    route.field_origins = ARENA_ARRAY(scratch, Origin, field_count);
    route.field_values = ARENA_ARRAY(scratch, MirValueId, field_count);
    for (uint32_t parameter = 0; parameter < route.builder.function->parameter_count; parameter++) {
        make_phi(&route, parameter);
        route.field_values[parameter] = parameter;
    }
    for (JpFunctionId function = JP_ENTRY; function < family->function_count; function++) {
        find_back_edges(&route, function);
    }
    uint32_t round = 1;
    while (trace_origins(&route, round)) {
        round++;
    }
    for (JpFunctionId function = JP_ENTRY; function < family->function_count; function++) {
        build_function(&route, function);
    }
    arena_rewind(scratch, mark);
}

MirModule *normal_to_mir(const NormalModule *module) {
    MirModule *mir = interface_declare(module->interface);
    for (uint32_t index = 0; index < module->interface->signatures.count; index++) {
        build_family(mir, index, &module->families[index]);
    }
    return mir;
}
