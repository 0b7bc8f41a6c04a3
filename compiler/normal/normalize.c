/* Structured to Normalized, in three steps: cut the code into functions at each join point and each
 * test; close each function by adding the outer values that are live in it to its layout; and make
 * each transfer's env from its target's layout. */
#include "compiler/join/structured.h"
#include "compiler/normal/normalized.h"

/* Lists of ids that share one pool. A list is the index of its first link, or NO_ID. */
typedef struct {
    uint32_t id;
    uint32_t next;
} Link;

typedef struct {
    Arena *arena;
    Arena *scratch;
    const JoinFunction *source;
    JpFamily family;
    JpFunctionId *function_of_point;
    JpFunctionId current;
    JpInstruction *next_instruction;
    JpFunctionId *definers; /* by value */
    uint32_t *users;        /* by value: a list of the other functions that use it */
    uint32_t *callers;      /* by function: a list */
    IdList *outer_values;   /* by function */
    VECTOR(Link) links;
} Normalizer;

static void prepend(Normalizer *normalizer, uint32_t *list, uint32_t id) {
    VECTOR_PUSH(normalizer->scratch, &normalizer->links, (Link){id, *list});
    *list = normalizer->links.count - 1;
}

static void note_use(Normalizer *normalizer, JoinValueId value) {
    if (normalizer->definers[value] != normalizer->current) {
        prepend(normalizer, &normalizer->users[value], normalizer->current);
    }
}

/* Functions begin in the order of their ids. */
static JpFunction *begin_function(Normalizer *normalizer, const char *role, bool is_kont,
                                  Span span) {
    JpFunction *function = &normalizer->family.functions[++normalizer->current];
    *function = (JpFunction){role, is_kont, span, .body = normalizer->next_instruction};
    return function;
}

static void add_parameter(Normalizer *normalizer, JpFunction *function, JoinValueId value) {
    VECTOR_PUSH(normalizer->scratch, &function->env_layout.fields, value);
    normalizer->definers[value] = normalizer->current;
}

static void append(Normalizer *normalizer, JpInstruction instruction) {
    *normalizer->next_instruction++ = instruction;
    normalizer->family.functions[normalizer->current].length++;
}

static void append_let(Normalizer *normalizer, const JoinOperation *operation) {
    for (uint32_t index = 0; index < operation->operand_count; index++) {
        note_use(normalizer, operation->operands[index]);
    }
    normalizer->definers[operation->result] = normalizer->current;
    append(normalizer, (JpInstruction){JP_LET, operation->span, .let = operation});
}

/* Until the layouts are closed, a transfer's env holds only the target's parameters. */
static void append_tail(Normalizer *normalizer, JpInstruction tail, const JpTransfer *transfers) {
    uint32_t count = jp_transfer_count(&tail);
    for (uint32_t arm = 0; arm < count; arm++) {
        prepend(normalizer, &normalizer->callers[transfers[arm].target], normalizer->current);
        for (uint32_t index = 0; index < transfers[arm].env.count; index++) {
            note_use(normalizer, transfers[arm].env.items[index]);
        }
    }
    tail.transfers = arena_copy(normalizer->arena, transfers, count * sizeof(JpTransfer));
    append(normalizer, tail);
}

static void append_tail_call(Normalizer *normalizer, bool to_kont, JpTransfer transfer, Span span) {
    append_tail(normalizer, (JpInstruction){to_kont ? JP_TAIL_CALL_KONT : JP_TAIL_CALL_FN, span},
                &transfer);
}

static void append_if(Normalizer *normalizer, JoinTest test, JpTransfer holds, JpTransfer fails) {
    JpTransfer arms[] = {test.expected ? holds : fails, test.expected ? fails : holds};
    note_use(normalizer, test.value);
    append_tail(normalizer, (JpInstruction){JP_IF, test.span, test.value}, arms);
}

static JpTransfer onward(const Normalizer *normalizer, uint32_t distance) {
    return (JpTransfer){normalizer->current + distance};
}

static void cut_jump(Normalizer *normalizer, const JoinJump *jump, Span span) {
    JpTransfer transfer = {normalizer->function_of_point[jump->target]};
    for (uint32_t index = 0; index < jump->arguments.count; index++) {
        VECTOR_PUSH(normalizer->scratch, &transfer.env, jump->arguments.items[index].value);
    }
    if (jump->test.value == NO_ID) {
        bool to_kont = normalizer->source->points.items[jump->target].kind != POINT_LOOP_STEP;
        append_tail_call(normalizer, to_kont, transfer, span);
    } else {
        append_if(normalizer, jump->test, transfer, onward(normalizer, 1));
        begin_function(normalizer, "rest", false, span);
    }
}

static void cut_join_point(Normalizer *normalizer, const JoinPoint *point, Span span) {
    JpFunction *function = begin_function(normalizer, join_point_kind_name(point->kind),
                                          point->kind != POINT_LOOP_STEP, span);
    function->env_layout.layout = point->layout;
    for (uint32_t index = 0; index < point->parameters.count; index++) {
        add_parameter(normalizer, function, point->parameters.items[index].value);
    }
}

static void cut_if_merge(Normalizer *normalizer, const JoinIfMerge *if_merge, Span span) {
    uint32_t last = if_merge->tests.count - 1;
    JpTransfer all_hold = onward(normalizer, last + 1);
    JpTransfer one_fails = all_hold;
    for (uint32_t index = 0; index < if_merge->merges.count; index++) {
        VECTOR_PUSH(normalizer->scratch, &all_hold.env, if_merge->merges.items[index].then_value);
        VECTOR_PUSH(normalizer->scratch, &one_fails.env, if_merge->merges.items[index].else_value);
    }
    for (uint32_t index = 0; index < last; index++) {
        append_if(normalizer, if_merge->tests.items[index], onward(normalizer, 1), one_fails);
        begin_function(normalizer, "nested_if", false, span);
    }
    append_if(normalizer, if_merge->tests.items[last], all_hold, one_fails);
    JpFunction *merge = begin_function(normalizer, "k_if_merge", true, span);
    for (uint32_t index = 0; index < if_merge->merges.count; index++) {
        add_parameter(normalizer, merge, if_merge->merges.items[index].result);
    }
}

static void cut_conditional_call(Normalizer *normalizer, JoinTest test, const JoinOperation *call) {
    append_if(normalizer, test, onward(normalizer, 1), onward(normalizer, 2));
    begin_function(normalizer, "conditional_call", false, call->span);
    append_let(normalizer, call);
    append_tail_call(normalizer, true, onward(normalizer, 1), call->span);
    begin_function(normalizer, "k_merge", true, test.span);
}

static void cut(Normalizer *normalizer, const JoinInstruction *instruction) {
    Span span = instruction->span;
    switch (instruction->opcode) {
    case JOIN_COMPUTE:
        append_let(normalizer, &instruction->operation);
        break;
    case JOIN_JUMP:
        cut_jump(normalizer, &instruction->jump, span);
        break;
    case JOIN_RET: {
        JpTransfer transfer = {JP_RETURN};
        VECTOR_PUSH(normalizer->scratch, &transfer.env, instruction->returned);
        append_tail_call(normalizer, true, transfer, span);
        break;
    }
    case JOIN_DEFINE:
        cut_join_point(normalizer, &normalizer->source->points.items[instruction->defined], span);
        break;
    case JOIN_IF_MERGE:
    case JOIN_NESTED_IF_MERGE:
        cut_if_merge(normalizer, &instruction->if_merge, span);
        break;
    case JOIN_CONDITIONAL_METHOD_CALL:
        cut_conditional_call(normalizer, instruction->conditional.test,
                             instruction->conditional.call);
        break;
    }
}

/* How many functions `cut` begins for this instruction. */
static uint32_t cut_count(const JoinInstruction *instruction) {
    switch (instruction->opcode) {
    case JOIN_DEFINE:
        return 1;
    case JOIN_JUMP:
        return !join_ends_body(instruction);
    case JOIN_IF_MERGE:
    case JOIN_NESTED_IF_MERGE:
        return instruction->if_merge.tests.count;
    case JOIN_CONDITIONAL_METHOD_CALL:
        return 2;
    default:
        return 0;
    }
}

static uint32_t number_functions(Normalizer *normalizer) {
    uint32_t count = JP_ENTRY + 1;
    for (uint32_t index = 0; index < normalizer->source->instructions.count; index++) {
        const JoinInstruction *instruction = &normalizer->source->instructions.items[index];
        if (instruction->opcode == JOIN_DEFINE) {
            normalizer->function_of_point[instruction->defined] = count;
        }
        count += cut_count(instruction);
    }
    return count;
}

/* A value is live in each function on a path from its definition to a use. */
static void find_outer_values(Normalizer *normalizer) {
    IdList pending = {0}; /* lists of functions */
    for (JoinValueId value = 0; value < normalizer->family.value_count; value++) {
        uint32_t list = normalizer->users[value];
        while (list != NO_ID || pending.count > 0) {
            Link link = normalizer->links.items[list != NO_ID ? list : VECTOR_POP(&pending)];
            IdList *outer = &normalizer->outer_values[link.id];
            list = link.next;
            if (link.id == normalizer->definers[value] ||
                (outer->count > 0 && VECTOR_LAST(outer) == value)) {
                continue;
            }
            VECTOR_PUSH(normalizer->scratch, outer, value);
            if (normalizer->callers[link.id] != NO_ID) {
                VECTOR_PUSH(normalizer->scratch, &pending, normalizer->callers[link.id]);
            }
        }
    }
}

/* The order of every layout and every env: parameters, then outer values. */
static IdList environment(Normalizer *normalizer, IdList parameters, JpFunctionId function) {
    IdList outer = normalizer->outer_values[function];
    uint32_t count = parameters.count + outer.count;
    IdList values = {arena_take(normalizer->arena, count * sizeof(JoinValueId)), count, count};
    for (uint32_t index = 0; index < parameters.count; index++) {
        values.items[index] = parameters.items[index];
    }
    for (uint32_t index = 0; index < outer.count; index++) {
        values.items[parameters.count + index] = outer.items[index];
    }
    return values;
}

static void close_functions(Normalizer *normalizer) {
    JpFunction *functions = normalizer->family.functions;
    for (JpFunctionId id = 0; id < normalizer->family.function_count; id++) {
        functions[id].env_layout.fields =
            environment(normalizer, functions[id].env_layout.fields, id);
    }
    for (JpFunctionId id = JP_ENTRY; id < normalizer->family.function_count; id++) {
        const JpInstruction *tail = jp_tail(&functions[id]);
        for (uint32_t arm = 0; arm < jp_transfer_count(tail); arm++) {
            JpTransfer *transfer = &tail->transfers[arm];
            /* With no parameters the env is the layout itself, and may share its memory. */
            transfer->env = transfer->env.count == 0
                                ? functions[transfer->target].env_layout.fields
                                : environment(normalizer, transfer->env, transfer->target);
        }
    }
}

static uint32_t *empty_lists(Arena *arena, uint32_t count) {
    return memset(arena_take(arena, count * sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

static JpFamily normalize_function(Compilation *compilation, const JoinSignature *signature,
                                   const JoinFunction *source) {
    Arena *arena = &compilation->arena;
    Arena *scratch = &compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t value_count = source->values.count;
    Normalizer normalizer = {
        .arena = arena,
        .scratch = scratch,
        .source = source,
        .function_of_point = ARENA_ARRAY(scratch, JpFunctionId, source->points.count),
        .definers = ARENA_ARRAY(scratch, JpFunctionId, value_count),
        .users = empty_lists(scratch, value_count),
    };
    uint32_t count = number_functions(&normalizer);
    normalizer.family = (JpFamily){arena_take(arena, count * sizeof(JpFunction)), count,
                                   source->values.items, value_count};
    normalizer.next_instruction =
        arena_take(arena, (source->instructions.count + count) * sizeof(JpInstruction));
    normalizer.links.capacity = source->instructions.count + count;
    normalizer.links.items = arena_take(scratch, normalizer.links.capacity * sizeof(Link));
    normalizer.callers = empty_lists(scratch, count);
    normalizer.outer_values = ARENA_ARRAY(scratch, IdList, count);

    /* k_return's one field is the result, which has no name of its own. */
    JoinValueId result = NO_ID;
    normalizer.family.functions[JP_RETURN] = (JpFunction){
        "k_return", true, signature->span, {{&result, 1, 1}, LAYOUT_RESULT_PLUS_CARRIERS}};
    JpFunction *entry = begin_function(&normalizer, "entry", false, signature->span);
    for (JoinValueId value = 0; value < signature->parameter_count; value++) {
        add_parameter(&normalizer, entry, value);
    }
    for (uint32_t index = 0; index < source->instructions.count; index++) {
        cut(&normalizer, &source->instructions.items[index]);
    }
    find_outer_values(&normalizer);
    close_functions(&normalizer);
    arena_rewind(scratch, mark);
    return normalizer.family;
}

NormalModule *normalize(const JoinModule *structured) {
    const JoinInterface *interface = &structured->interface;
    Arena *arena = &interface->compilation->arena;
    NormalModule *module = ARENA_NEW(arena, NormalModule);
    module->interface = interface;
    module->families = ARENA_ARRAY(arena, JpFamily, structured->functions.count);
    for (uint32_t index = 0; index < structured->functions.count; index++) {
        module->families[index] =
            normalize_function(interface->compilation, &interface->signatures.items[index],
                               structured->functions.items[index]);
    }
    return module;
}
