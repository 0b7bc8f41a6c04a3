/* The invariants of Structured JoinIR:
 *
 *   S1  a value is defined once, and each use is in the lexical scope of that definition
 *   S2  a Jump's target is in scope, and Jumps and Calls pass as many values as are taken
 *   S3  a body ends in a Ret or an unconditional Jump, with nothing after; regions nest
 *   S5  every Jump to a join point passes its variables in one order
 *   S6  a loop's ExitBindings match its host carriers and k_exit's parameters one to one
 *   S8  a step of a loop overtakes only steps that have no effect and cannot fail
 *   S9  a merge has its tests, and its destinations are distinct
 */
#include "compiler/join/loop/loop.h"

typedef enum { VALUE_UNDEFINED, VALUE_IN_SCOPE, VALUE_OUT_OF_SCOPE } ValueState;

/* What a region's end takes out of scope: a value, or a join point whose body is in it. */
typedef struct {
    uint32_t id;
    uint32_t defined_at;
    bool is_point;
} Definition;

typedef struct {
    const JoinInterface *interface;
    const JoinSignature *signature;
    const JoinFunction *function;
    uint32_t position;
    Span span;
    JoinPointId point; /* the last one defined; NO_ID in the entry */
    uint8_t *value_states;
    bool *is_point_open;
    Definition *definitions;
    uint32_t definition_count;
} Verifier;

PRINTF_LIKE(3, 4)
static bool fail(const Verifier *verifier, const char *rule, const char *format, ...) {
    Compilation *compilation = verifier->interface->compilation;
    va_list arguments;
    va_start(arguments, format);
    Text problem = text_format_list(&compilation->scratch, format, arguments);
    va_end(arguments);
    Text place = TEXT("entry");
    if (verifier->point != NO_ID) {
        JoinPointKind kind = verifier->function->points.items[verifier->point].kind;
        place = text_format(&compilation->scratch, "%s#%u", join_point_kind_name(kind),
                            verifier->point);
    }
    return report_invariant(compilation, rule, verifier->span, "in %s, %s, line %u: %s",
                            verifier->signature->name->text.bytes, place.bytes, verifier->span.line,
                            problem.bytes);
}

static bool use(const Verifier *verifier, JoinValueId value) {
    return (value < verifier->function->values.count &&
            verifier->value_states[value] == VALUE_IN_SCOPE) ||
           fail(verifier, "S1", "v%u is used outside the scope of its definition", value);
}

static bool define(Verifier *verifier, JoinValueId value) {
    if (value >= verifier->function->values.count ||
        verifier->value_states[value] != VALUE_UNDEFINED) {
        return fail(verifier, "S1", "v%u is defined twice, or is no value of this function", value);
    }
    verifier->value_states[value] = VALUE_IN_SCOPE;
    verifier->definitions[verifier->definition_count++] = (Definition){value, verifier->position};
    return true;
}

static bool verify_operands(const Verifier *verifier, const JoinOperation *operation) {
    int wanted = operation_wanted_operands(operation);
    if (operation->kind == OPERATION_CALL) {
        if (operation->callee >= verifier->interface->signatures.count) {
            return fail(verifier, "S2", "a call names function %u, which does not exist",
                        operation->callee);
        }
        wanted = (int)verifier->interface->signatures.items[operation->callee].parameter_count;
    }
    if (wanted != ANY_COUNT && operation->operand_count != (uint32_t)wanted) {
        return fail(verifier, "S2", "v%u has %u operands, not %d", operation->result,
                    operation->operand_count, wanted);
    }
    for (uint32_t index = 0; index < operation->operand_count; index++) {
        if (!use(verifier, operation->operands[index])) {
            return false;
        }
    }
    return true;
}

static bool can_reach(const Verifier *verifier, JoinPointId id) {
    const JoinPoint *point = &verifier->function->points.items[id];
    if (verifier->position >= point->definition) {
        return point->kind == POINT_LOOP_STEP && verifier->is_point_open[id];
    }
    return verifier->position >= point->region_start;
}

static bool verify_jump(const Verifier *verifier, const JoinJump *jump) {
    if (jump->target >= verifier->function->points.count || !can_reach(verifier, jump->target)) {
        return fail(verifier, "S2", "a Jump goes to #%u, which is not in scope", jump->target);
    }
    JoinBindings parameters = verifier->function->points.items[jump->target].parameters;
    if (jump->arguments.count != parameters.count) {
        return fail(verifier, "S2", "a Jump passes %u values to #%u, which takes %u",
                    jump->arguments.count, jump->target, parameters.count);
    }
    for (uint32_t index = 0; index < parameters.count; index++) {
        if (!use(verifier, jump->arguments.items[index].value)) {
            return false;
        }
        if (jump->arguments.items[index].variable != parameters.items[index].variable) {
            return fail(verifier, "S5", "a Jump to #%u passes another variable as parameter %u",
                        jump->target, index);
        }
    }
    return jump->test.value == NO_ID || use(verifier, jump->test.value);
}

/* Takes all that was defined from `start` on out of scope. */
static bool close_region(Verifier *verifier, uint32_t start) {
    while (verifier->definition_count > verifier->signature->parameter_count &&
           verifier->definitions[verifier->definition_count - 1].defined_at >= start) {
        Definition closed = verifier->definitions[--verifier->definition_count];
        if (!closed.is_point) {
            verifier->value_states[closed.id] = VALUE_OUT_OF_SCOPE;
        } else if (verifier->function->points.items[closed.id].region_start < start) {
            return fail(verifier, "S3", "its region overlaps that of #%u", closed.id);
        } else {
            verifier->is_point_open[closed.id] = false;
        }
    }
    return true;
}

static bool verify_define(Verifier *verifier, JoinPointId id) {
    if (id >= verifier->function->points.count ||
        verifier->function->points.items[id].definition != verifier->position) {
        return fail(verifier, "S2", "#%u is not the join point that is defined here", id);
    }
    const JoinPoint *point = &verifier->function->points.items[id];
    verifier->point = id;
    if (!close_region(verifier, point->region_start)) {
        return false;
    }
    verifier->is_point_open[id] = true;
    verifier->definitions[verifier->definition_count++] = (Definition){id, point->definition, true};
    for (uint32_t index = 0; index < point->parameters.count; index++) {
        if (!define(verifier, point->parameters.items[index].value)) {
            return false;
        }
    }
    return true;
}

static bool verify_if_merge(Verifier *verifier, const JoinInstruction *instruction) {
    const JoinIfMerge *if_merge = &instruction->if_merge;
    if (if_merge->tests.count == 0 ||
        (instruction->opcode == JOIN_IF_MERGE && if_merge->tests.count > 1)) {
        return fail(verifier, "S9", "a merge has %u tests", if_merge->tests.count);
    }
    bool holds = true;
    for (uint32_t index = 0; holds && index < if_merge->tests.count; index++) {
        holds = use(verifier, if_merge->tests.items[index].value);
    }
    const JoinMerge *merges = if_merge->merges.items;
    for (uint32_t index = 0; holds && index < if_merge->merges.count; index++) {
        holds = use(verifier, merges[index].then_value) && use(verifier, merges[index].else_value);
        for (uint32_t earlier = 0; holds && earlier < index; earlier++) {
            holds =
                merges[earlier].result != merges[index].result ||
                fail(verifier, "S9", "two merges have the destination v%u", merges[index].result);
        }
    }
    for (uint32_t index = 0; holds && index < if_merge->merges.count; index++) {
        holds = define(verifier, merges[index].result);
    }
    return holds;
}

static bool verify_instruction(Verifier *verifier, const JoinInstruction *instruction) {
    switch (instruction->opcode) {
    case JOIN_COMPUTE:
        return verify_operands(verifier, &instruction->operation) &&
               define(verifier, instruction->operation.result);
    case JOIN_JUMP:
        return verify_jump(verifier, &instruction->jump);
    case JOIN_RET:
        return use(verifier, instruction->returned);
    case JOIN_DEFINE:
        return verify_define(verifier, instruction->defined);
    case JOIN_IF_MERGE:
    case JOIN_NESTED_IF_MERGE:
        return verify_if_merge(verifier, instruction);
    case JOIN_CONDITIONAL_METHOD_CALL:
        return use(verifier, instruction->conditional.test.value) &&
               verify_operands(verifier, instruction->conditional.call);
    }
    return false;
}

static bool verify_code(Verifier *verifier) {
    const JoinFunction *function = verifier->function;
    bool has_ended = false;
    for (; verifier->position < function->instructions.count; verifier->position++) {
        const JoinInstruction *instruction = &function->instructions.items[verifier->position];
        verifier->span = instruction->span;
        if (has_ended != (instruction->opcode == JOIN_DEFINE)) {
            return fail(verifier, "S3",
                        has_ended ? "an instruction follows the end of the body"
                                  : "the body runs into the next join point");
        }
        if (!verify_instruction(verifier, instruction)) {
            return false;
        }
        has_ended = join_ends_body(instruction);
    }
    return has_ended || fail(verifier, "S3", "the body ends in no Ret or Jump");
}

static bool verify_exit_bindings(const Verifier *verifier, const JoinLoop *loop) {
    if (loop->exit == NO_ID) {
        return true;
    }
    JoinBindings parameters = verifier->function->points.items[loop->exit].parameters;
    uint32_t host_count = 0;
    for (uint32_t index = 0; index < loop->carriers.count; index++) {
        host_count += loop->carriers.items[index].host_slot != NO_ID;
    }
    if (loop->exit_bindings.count != host_count || parameters.count != host_count) {
        return fail(verifier, "S6", "%u host carriers have %u ExitBindings and %u exit values",
                    host_count, loop->exit_bindings.count, parameters.count);
    }
    for (uint32_t index = 0; index < host_count; index++) {
        ExitBinding binding = loop->exit_bindings.items[index];
        if (binding.role != ROLE_LOOP_STATE ||
            binding.host_slot != loop->carriers.items[index].host_slot ||
            binding.host_slot != parameters.items[index].variable ||
            binding.exit_value != parameters.items[index].value) {
            return fail(verifier, "S6", "the ExitBinding of %s is not k_exit's parameter %u",
                        binding.carrier_name->text.bytes, index);
        }
    }
    return true;
}

static bool step_is_inert(const JoinFunction *function, LoopStep step) {
    for (uint32_t index = step.first_instruction; index < step.end_instruction; index++) {
        const JoinInstruction *instruction = &function->instructions.items[index];
        if (instruction->opcode != JOIN_COMPUTE ||
            !operation_is_inert(&instruction->operation, function->values.items)) {
            return false;
        }
    }
    return true;
}

static bool verify_schedule(const Verifier *verifier, const JoinLoop *loop) {
    uint32_t latest = 0;
    for (uint32_t index = 0; index < loop->schedule.count; index++) {
        LoopStep step = loop->schedule.items[index];
        if (step.statement >= latest) {
            latest = step.statement;
        } else if (!step_is_inert(verifier->function, step)) {
            return fail(verifier, "S8", "statement %u has an effect, and runs after statement %u",
                        step.statement + 1, latest + 1);
        }
    }
    return true;
}

static bool verify_function(const JoinModule *module, uint32_t id) {
    Arena *scratch = &module->interface.compilation->scratch;
    const JoinFunction *function = module->functions.items[id];
    const JoinSignature *signature = &module->interface.signatures.items[id];
    Verifier verifier = {
        .interface = &module->interface,
        .signature = signature,
        .function = function,
        .span = signature->span,
        .point = NO_ID,
        .value_states = ARENA_ARRAY(scratch, uint8_t, function->values.count),
        .is_point_open = ARENA_ARRAY(scratch, bool, function->points.count),
        .definitions = arena_take(scratch, (function->values.count + function->points.count) *
                                               sizeof(Definition)),
    };
    bool holds = true;
    for (JoinValueId parameter = 0; holds && parameter < signature->parameter_count; parameter++) {
        holds = define(&verifier, parameter);
    }
    holds = holds && verify_code(&verifier);
    for (uint32_t index = 0; holds && index < function->loops.count; index++) {
        const JoinLoop *loop = function->loops.items[index];
        verifier.point = loop->step;
        verifier.span = loop->node->span;
        holds = verify_exit_bindings(&verifier, loop) && verify_schedule(&verifier, loop);
    }
    return holds;
}

bool join_verify(const JoinModule *module) {
    Arena *scratch = &module->interface.compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    bool holds = true;
    for (uint32_t id = 0; holds && id < module->functions.count; id++) {
        holds = verify_function(module, id);
        arena_rewind(scratch, mark);
    }
    return holds;
}
