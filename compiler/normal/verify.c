/* The invariants of Normalized JoinIR:
 *
 *   N1  a function ends in a tail call or an If, and has no other
 *   N2  an env is as long as its target's layout
 *   N3  functions are closed: a use is a field or an earlier Let, and a Let is defined once
 *   N4  targets exist; TailCallKont goes to a continuation, and TailCallFn does not
 *   N5  a layout's fields are distinct values; an operation has the operands that it takes
 *   N6  each Structured operation that may have an effect has its Let
 */
#include "compiler/join/structured.h"
#include "compiler/normal/normalized.h"

typedef struct {
    Compilation *compilation;
    const JoinSignature *signature;
    const JpFamily *family;
    JpFunctionId current;
    Span span;
    JpFunctionId *bound_in; /* by value: the last function that bound it */
    bool *has_let;
} Verifier;

PRINTF_LIKE(3, 4)
static bool fail(const Verifier *verifier, const char *rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text problem = text_format_list(&verifier->compilation->scratch, format, arguments);
    va_end(arguments);
    return report_invariant(verifier->compilation, rule, verifier->span,
                            "in %s, %s#%u, line %u: %s", verifier->signature->name->text.bytes,
                            verifier->family->functions[verifier->current].role, verifier->current,
                            verifier->span.line, problem.bytes);
}

static bool use_all(const Verifier *verifier, const JoinValueId *values, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        if (values[index] >= verifier->family->value_count ||
            verifier->bound_in[values[index]] != verifier->current) {
            return fail(verifier, "N3", "v%u is neither a field nor an earlier Let", values[index]);
        }
    }
    return true;
}

/* False if it is no value, or is bound already. */
static bool bind(Verifier *verifier, JoinValueId value) {
    if (value >= verifier->family->value_count || verifier->bound_in[value] == verifier->current) {
        return false;
    }
    verifier->bound_in[value] = verifier->current;
    return true;
}

static bool verify_let(Verifier *verifier, const JoinOperation *let) {
    int wanted = operation_wanted_operands(let);
    if (wanted != ANY_COUNT && let->operand_count != (uint32_t)wanted) {
        return fail(verifier, "N5", "v%u has %u operands, not %d", let->result, let->operand_count,
                    wanted);
    }
    if (!use_all(verifier, let->operands, let->operand_count)) {
        return false;
    }
    if (!bind(verifier, let->result) || verifier->has_let[let->result]) {
        return fail(verifier, "N3", "v%u is defined twice", let->result);
    }
    verifier->has_let[let->result] = true;
    return true;
}

static bool verify_transfer(const Verifier *verifier, JpOpcode opcode, const JpTransfer *transfer) {
    if (transfer->target >= verifier->family->function_count || transfer->target == JP_ENTRY ||
        (transfer->target == JP_RETURN && opcode == JP_IF)) {
        return fail(verifier, "N4", "#%u is no function that can be called here", transfer->target);
    }
    const JpFunction *target = &verifier->family->functions[transfer->target];
    if (opcode != JP_IF && target->is_kont != (opcode == JP_TAIL_CALL_KONT)) {
        return fail(verifier, "N4", "%s#%u is %s", target->role, transfer->target,
                    target->is_kont ? "a continuation" : "no continuation");
    }
    if (transfer->env.count != target->env_layout.fields.count) {
        return fail(verifier, "N2", "an env of %u values goes to %s#%u, whose layout has %u",
                    transfer->env.count, target->role, transfer->target,
                    target->env_layout.fields.count);
    }
    return use_all(verifier, transfer->env.items, transfer->env.count);
}

static bool verify_instruction(Verifier *verifier, const JpInstruction *instruction) {
    if (instruction->opcode == JP_LET) {
        return verify_let(verifier, instruction->let);
    }
    bool holds = instruction->opcode != JP_IF || use_all(verifier, &instruction->condition, 1);
    for (uint32_t arm = 0; holds && arm < jp_transfer_count(instruction); arm++) {
        holds = verify_transfer(verifier, instruction->opcode, &instruction->transfers[arm]);
    }
    return holds;
}

static bool verify_function(Verifier *verifier, const JpFunction *function) {
    IdList fields = function->env_layout.fields;
    verifier->span = function->span;
    if (verifier->current == JP_ENTRY && fields.count != verifier->signature->parameter_count) {
        return fail(verifier, "N2", "the entry's layout is not the function's parameters");
    }
    for (uint32_t index = 0; index < fields.count; index++) {
        if (!bind(verifier, fields.items[index])) {
            return fail(verifier, "N5", "field %u is repeated, or is no value", index);
        }
    }
    if (function->length == 0 || jp_tail(function)->opcode == JP_LET) {
        return fail(verifier, "N1", "it ends in no tail call or If");
    }
    for (uint32_t index = 0; index < function->length; index++) {
        verifier->span = function->body[index].span;
        if (function->body[index].opcode != JP_LET && index + 1 < function->length) {
            return fail(verifier, "N1", "a tail call or an If is not its last instruction");
        }
        if (!verify_instruction(verifier, &function->body[index])) {
            return false;
        }
    }
    return true;
}

static bool verify_effects(Verifier *verifier, const JoinFunction *structured) {
    verifier->current = JP_ENTRY;
    for (uint32_t index = 0; index < structured->instructions.count; index++) {
        const JoinOperation *operation = join_operation_of(&structured->instructions.items[index]);
        if (operation && !verifier->has_let[operation->result] &&
            !operation_is_inert(operation, structured->values.items)) {
            verifier->span = operation->span;
            return fail(verifier, "N6", "v%u may have an effect, and has no Let",
                        operation->result);
        }
    }
    return true;
}

bool normal_verify(const NormalModule *module, const JoinModule *structured) {
    Compilation *compilation = module->interface->compilation;
    Arena *scratch = &compilation->scratch;
    ArenaMark mark = arena_mark(scratch);
    bool holds = true;
    for (uint32_t index = 0; holds && index < module->interface->signatures.count; index++) {
        const JpFamily *family = &module->families[index];
        Verifier verifier = {
            .compilation = compilation,
            .signature = &module->interface->signatures.items[index],
            .family = family,
            .current = JP_ENTRY,
            .bound_in = ARENA_ARRAY(scratch, JpFunctionId, family->value_count),
            .has_let = ARENA_ARRAY(scratch, bool, family->value_count),
        };
        for (; holds && verifier.current < family->function_count; verifier.current++) {
            holds = verify_function(&verifier, &family->functions[verifier.current]);
        }
        holds = holds && verify_effects(&verifier, structured->functions.items[index]);
        arena_rewind(scratch, mark);
    }
    return holds;
}
