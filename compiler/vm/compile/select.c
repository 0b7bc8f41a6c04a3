/* Chooses the opcode for each MIR instruction, from its operands' types and constants. */
#include "compiler/mir/types.h"
#include "compiler/support/memory.h"
#include "compiler/vm/compile/compiler.h"

static Choice choose(Opcode opcode, const MirValueId *inputs, uint32_t input_count) {
    Choice choice = {.opcode = (uint8_t)opcode, .emits = true, .constant = NO_ID};
    for (; choice.input_count < input_count; choice.input_count++) {
        choice.inputs[choice.input_count] = inputs[choice.input_count];
    }
    return choice;
}

static Choice choose_with_constant(Opcode opcode, MirValueId input, MirValueId constant) {
    Choice choice = choose(opcode, &input, 1);
    choice.constant = constant;
    return choice;
}

static Choice negated_if(bool negated, Choice choice) {
    choice.negated = negated;
    return choice;
}

static bool is_known(const MirFunction *function, MirValueId value, KindSet kinds) {
    return kinds_within(mir_value_type(function, value).kinds, kinds);
}

static bool is_constant(const MirFunction *function, MirValueId value, ValueKind kind) {
    const MirConstant *constant = mir_constant(function, value);
    return constant && constant->kind == kind;
}

/* Division by a constant is a multiplication and a shift (Granlund and Montgomery, figure 5.1). */
static Choice choose_division(Opcode opcode, MirValueId dividend, int32_t divisor) {
    __extension__ typedef unsigned __int128 Wide;
    int bits = 32 - __builtin_clz((uint32_t)divisor - 1);
    Choice choice = choose(opcode, &dividend, 1);
    choice.fields.integer = (int64_t)(uint64_t)(((Wide)1 << (63 + bits)) / (uint32_t)divisor + 1);
    choice.fields.c = bits - 1;
    choice.fields.d = divisor;
    return choice;
}

static bool may_swap(const MirFunction *function, Operator operation, MirValueId right) {
    return operation == OPERATOR_MULTIPLY ||
           (operation >= OPERATOR_BIT_AND && operation <= OPERATOR_BIT_XOR) ||
           (operation == OPERATOR_ADD && is_known(function, right, KINDS_NUMBER));
}

static Choice select_arithmetic(const MirFunction *function, Operator operation, MirValueId left,
                                MirValueId right) {
    static const uint8_t first_opcodes[] = {OP_ADD,        OP_SUBTRACT,   OP_MULTIPLY, OP_DIVIDE,
                                            OP_REMAINDER,  OP_BIT_AND,    OP_BIT_OR,   OP_BIT_XOR,
                                            OP_SHIFT_LEFT, OP_SHIFT_RIGHT};
    if (!mir_constant(function, right) && may_swap(function, operation, right) &&
        (is_constant(function, left, KIND_INT) || is_constant(function, left, KIND_FLOAT))) {
        return select_arithmetic(function, operation, right, left);
    }
    Opcode opcode = first_opcodes[operation];
    Opcode int_opcode = opcode + (is_known(function, left, KINDS_INT) ? FORM_INT : 0);
    bool has_float_forms = operation <= OPERATOR_DIVIDE;
    if (is_constant(function, right, KIND_INT)) {
        int64_t integer = mir_constant(function, right)->integer;
        if (operation == OPERATOR_SUBTRACT) {
            /* As an addition, which is in more fused pairs. */
            Choice choice = choose(int_opcode - OP_SUBTRACT + OP_ADD_K, &left, 1);
            choice.fields =
                (Instruction){.c = KIND_INT, .integer = (int64_t)(0 - (uint64_t)integer)};
            return choice;
        }
        if (operation != OPERATOR_DIVIDE && operation != OPERATOR_REMAINDER) {
            return choose_with_constant(int_opcode + FORM_CONSTANT, left, right);
        }
        if (integer >= 2 && integer <= INT32_MAX) {
            return choose_division(int_opcode + FORM_CONSTANT, left, (int32_t)integer);
        }
    }
    if (has_float_forms && is_constant(function, right, KIND_FLOAT)) {
        return choose_with_constant(opcode + FORM_REAL_CONSTANT, left, right);
    }
    if (operation == OPERATOR_ADD && is_constant(function, right, KIND_STRING)) {
        return choose_with_constant(OP_JOIN_K, left, right);
    }
    if (is_known(function, right, KINDS_INT)) {
        opcode = int_opcode;
    } else if (has_float_forms && is_known(function, left, KINDS_FLOAT) &&
               is_known(function, right, KINDS_FLOAT)) {
        opcode += FORM_FLOAT;
    }
    return choose(opcode, (MirValueId[]){left, right}, 2);
}

static Choice choose_for_type(Opcode opcode, MirValueId input, MirType tested) {
    Choice choice = choose(opcode, &input, 1);
    choice.fields.c = (int32_t)tested.kinds;
    choice.fields.integer = tested.box;
    return choice;
}

static Choice select_equality(const MirFunction *function, MirValueId left, MirValueId right) {
    const MirConstant *constant = mir_constant(function, right);
    if (!constant && mir_constant(function, left)) {
        return select_equality(function, right, left);
    }
    if (!constant || constant->kind == KIND_FLOAT) {
        bool are_ints = is_known(function, left, KINDS_INT) && is_known(function, right, KINDS_INT);
        return choose(are_ints ? OP_IF_EQUAL_INT : OP_IF_EQUAL, (MirValueId[]){left, right}, 2);
    }
    if (constant->kind == KIND_NULL) {
        return choose_for_type(OP_IF_KIND, left, mir_type_of(KINDS_NULL));
    }
    bool needs_bytes = constant->kind == KIND_STRING && constant->string->text.length > 1;
    return choose_with_constant(needs_bytes ? OP_IF_EQUAL_STRING_K : OP_IF_EQUAL_K, left, right);
}

/* Against an Int, `value < bound` or `value <= bound`. Only another Int can get an answer. */
static Choice choose_bound(const MirFunction *function, MirValueId value, int64_t bound,
                           bool or_equal) {
    Choice choice =
        choose(is_known(function, value, KINDS_INT) ? OP_IF_LESS_INT_K : OP_IF_LESS_K, &value, 1);
    choice.fields.c = KIND_INT;
    choice.fields.integer = bound + or_equal;
    return choice;
}

static bool is_bound(const MirFunction *function, MirValueId value) {
    return is_constant(function, value, KIND_INT) &&
           mir_constant(function, value)->integer < INT64_MAX;
}

/* `low < high` or `low <= high`. Negation is for Ints alone: NaN makes it wrong for Floats. */
static Choice select_order(const MirFunction *function, MirValueId low, MirValueId high,
                           bool or_equal) {
    if (is_bound(function, high)) {
        return choose_bound(function, low, mir_constant(function, high)->integer, or_equal);
    }
    if (is_bound(function, low)) {
        return negated_if(
            true, choose_bound(function, high, mir_constant(function, low)->integer, !or_equal));
    }
    if (is_known(function, low, KINDS_INT) && is_known(function, high, KINDS_INT)) {
        MirValueId inputs[] = {or_equal ? high : low, or_equal ? low : high};
        return negated_if(or_equal, choose(OP_IF_LESS_INT, inputs, 2));
    }
    return choose(or_equal ? OP_IF_AT_MOST : OP_IF_LESS, (MirValueId[]){low, high}, 2);
}

static Choice select_comparison(const MirFunction *function, Operator operation, MirValueId left,
                                MirValueId right) {
    switch (operation) {
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL:
        return negated_if(operation == OPERATOR_NOT_EQUAL, select_equality(function, left, right));
    case OPERATOR_LESS:
    case OPERATOR_LESS_EQUAL:
        return select_order(function, left, right, operation == OPERATOR_LESS_EQUAL);
    default:
        return select_order(function, right, left, operation == OPERATOR_GREATER_EQUAL);
    }
}

static Choice select_get(const MirFunction *function, const MirValueId *operands) {
    return is_constant(function, operands[1], KIND_INT)
               ? choose_with_constant(OP_GET_K, operands[0], operands[1])
               : choose(OP_GET, operands, 2);
}

static Choice select_builtin(const MirFunction *function, const MirInstruction *call) {
    static const struct {
        const char *name;
        uint8_t operand_count;
        uint8_t opcode;
    } direct[] = {{"get", 2, OP_GET},         {"set", 3, OP_SET},
                  {"push", 2, OP_PUSH},       {"pop", 1, OP_POP},
                  {"has", 2, OP_HAS},         {"length", 1, OP_LENGTH},
                  {"size", 1, OP_LENGTH},     {"len", 1, OP_LENGTH},
                  {"charAt", 2, OP_CHAR_AT},  {"substring", 3, OP_SUBSTRING},
                  {"indexOf", 2, OP_INDEX_OF}};
    for (size_t row = 0; row < COUNT_OF(direct); row++) {
        if (direct[row].operand_count == call->operand_count &&
            text_is(call->name->text, direct[row].name)) {
            return direct[row].opcode == OP_GET
                       ? select_get(function, call->operands)
                       : choose(direct[row].opcode, call->operands, call->operand_count);
        }
    }
    return choose(OP_GENERIC, NULL, 0);
}

static Choice select_method(const Compiler *compiler, const MirInstruction *call) {
    KindSet receiver = mir_value_type(compiler->function, call->operands[0]).kinds;
    Choice choice = select_builtin(compiler->function, call);
    choice.may_invoke = (receiver & KINDS_INSTANCE) &&
                        id_map_get(&compiler->bytecode->method_names, call->name->id) != NO_ID;
    if (choice.may_invoke &&
        (choice.opcode == OP_GENERIC || kinds_within(receiver, KINDS_INSTANCE | KINDS_NULL))) {
        return choose(OP_INVOKE, NULL, 0);
    }
    return choice;
}

static Choice select_box_call(const Compiler *compiler, const MirInstruction *call) {
    switch (call->operation) {
    case SELECTOR_METHOD:
        return select_method(compiler, call);
    case SELECTOR_GET_FIELD:
        return choose(OP_GET_FIELD, call->operands, 1);
    case SELECTOR_SET_FIELD:
        return choose(OP_SET_FIELD, call->operands, 2);
    case SELECTOR_GET_INDEX:
        return select_get(compiler->function, call->operands);
    case SELECTOR_SET_INDEX:
        return choose(OP_SET, call->operands, 3);
    case SELECTOR_SCAN_FORWARD:
    case SELECTOR_SCAN_BACKWARD:
    case SELECTOR_ACCUMULATE:
        return choose(call->operation == SELECTOR_ACCUMULATE ? OP_ACCUMULATE : OP_SCAN,
                      (MirValueId[]){call->operands[0], call->operands[2], call->operands[3]}, 3);
    default:
        return choose(OP_GENERIC, NULL, 0);
    }
}

static Opcode extern_opcode(MirExtern which) {
    switch (which) {
    case EXTERN_NEW_BOX:
        return OP_NEW_BOX;
    case EXTERN_NEW_ARRAY:
        return OP_NEW_ARRAY;
    case EXTERN_CHECK_DEPTH:
        return OP_CHECK_DEPTH;
    default:
        return OP_GENERIC;
    }
}

static Choice select_one(const Compiler *compiler, const MirInstruction *mir) {
    const MirValueId *operands = mir->operands;
    const Choice nothing = {.constant = NO_ID};
    switch (mir->opcode) {
    case MIR_BINOP:
        return select_arithmetic(compiler->function, mir->operation, operands[0], operands[1]);
    case MIR_COMPARE:
        return select_comparison(compiler->function, mir->operation, operands[0], operands[1]);
    case MIR_BRANCH:
        return choose(OP_IF_TRUE, operands, 1);
    case MIR_RETURN:
        return choose(OP_RETURN, operands, 1);
    case MIR_CALL:
        return choose(OP_CALL, NULL, 0);
    case MIR_BOX_CALL:
        return select_box_call(compiler, mir);
    case MIR_EXTERN_CALL:
        return choose(extern_opcode(mir->operation), NULL, 0);
    case MIR_TYPE_OP:
        return choose_for_type(mir->operation == TYPE_OP_CAST ? OP_CAST
                               : mir->tested.box == NO_ID     ? OP_IF_KIND
                                                              : OP_IF_TYPE,
                               operands[0], mir->tested);
    case MIR_SAFEPOINT:
        /* Those of an entry and of a loop's header are fused into each call and backward jump. */
        return mir->block == 0 || mir_starts_cycle(&compiler->flow, compiler->function, mir->block)
                   ? nothing
                   : choose(OP_SAFEPOINT, NULL, 0);
    case MIR_BARRIER:
        return choose(OP_BARRIER, operands, 2);
    default:
        return nothing;
    }
}

static void fuse_barrier(Choice *barrier, Choice *store) {
    if (opcode_is_store(store->opcode) && barrier->opcode == OP_BARRIER &&
        barrier->inputs[0] == store->inputs[0] &&
        barrier->inputs[1] == store->inputs[store->input_count - 1]) {
        barrier->emits = false;
        store->has_barrier = true;
    }
}

/* A Const is loaded, where it stands, only if some instruction reads it from a register. */
static void require_loads(Compiler *compiler, const Choice *choice) {
    for (uint32_t index = 0; index < choice->input_count; index++) {
        if (mir_constant(compiler->function, choice->inputs[index])) {
            compiler->choices[choice->inputs[index]] = choose(OP_LOAD, NULL, 0);
        }
    }
}

void select_instructions(Compiler *compiler) {
    const MirFunction *function = compiler->function;
    compiler->choices =
        arena_take(compiler->scratch, function->instructions.count * sizeof(Choice));
    for (uint32_t position = 0; position < compiler->flow.count; position++) {
        IdList values = mir_block(function, compiler->flow.order[position])->instructions;
        for (uint32_t index = 0; index < values.count; index++) {
            Choice *choice = &compiler->choices[values.items[index]];
            *choice = select_one(compiler, mir_instruction(function, values.items[index]));
            require_loads(compiler, choice);
            if (index > 0) {
                fuse_barrier(&compiler->choices[values.items[index - 1]], choice);
            }
        }
    }
}
