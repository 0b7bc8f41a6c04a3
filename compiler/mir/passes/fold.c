/* Propagates constants in one sweep, in which a decided Branch cuts off its other arm at once.
 * Values come from the runtime's own operations; one that fails there is left to fail at run time.
 */
#include "compiler/mir/passes/pass.h"

enum { LONGEST_STRING = 200, MOST_OPERANDS = 3 };

typedef struct {
    MirPass *pass;
    MirFunction *function;
    MirReplacements replacements;
    bool changed;
} Folder;

static void restart_runtime(MirPass *pass) {
    RunRequest request = {.budget = {UNLIMITED, UNLIMITED, UNLIMITED}};
    runtime_begin(pass->runtime, pass->module->compilation, &request, false);
}

/* False unless each operand is a Const that is cheap to work on. */
static bool load_operands(Folder *folder, const MirInstruction *instruction, Value *values) {
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const MirConstant *constant = mir_constant(folder->function, instruction->operands[index]);
        if (index == MOST_OPERANDS || !constant || constant->kind == KIND_INSTANCE ||
            (constant->kind == KIND_STRING && constant->string->text.length > LONGEST_STRING)) {
            return false;
        }
    }
    MirPass *pass = folder->pass;
    if (!pass->runtime) {
        pass->runtime = runtime_create();
        restart_runtime(pass);
    }
    for (uint32_t index = 0; index < instruction->operand_count; index++) {
        const MirConstant *constant = mir_constant(folder->function, instruction->operands[index]);
        values[index] =
            constant->kind == KIND_STRING
                ? runtime_new_string(pass->runtime, constant->string->text)
                : (Value){.kind = constant->kind, .integer = (int64_t)mir_constant_bits(*constant)};
    }
    return true;
}

static bool run_operation(Runtime *runtime, const MirInstruction *instruction,
                          const Value *operands, Value *result) {
    if (instruction->opcode == MIR_BRANCH) {
        bool truth = false;
        bool succeeded = runtime_condition(runtime, operands[0], &truth);
        *result = value_bool(truth);
        return succeeded;
    }
    if (instruction->opcode != MIR_BOX_CALL) {
        return runtime_binary(runtime, instruction->operation, operands[0], operands[1], result);
    }
    return instruction->operation == SELECTOR_TEXT
               ? runtime_text(runtime, operands[0], result)
               : runtime_call_builtin(runtime, operands[0], instruction->name, operands + 1,
                                      instruction->operand_count - 1, result);
}

static bool evaluate(Folder *folder, const MirInstruction *instruction, MirConstant *constant) {
    Value operands[MOST_OPERANDS] = {0};
    Value result;
    if (!load_operands(folder, instruction, operands)) {
        return false;
    }
    if (!run_operation(folder->pass->runtime, instruction, operands, &result)) {
        restart_runtime(folder->pass);
        return false;
    }
    *constant = (MirConstant){.kind = result.kind, .integer = result.integer};
    if (result.kind != KIND_STRING) {
        return result.kind < KIND_STRING;
    }
    Text text = runtime_string_text(result);
    if (text.length > LONGEST_STRING) {
        return false;
    }
    constant->string = intern(folder->pass->module->compilation, text);
    return true;
}

static void become_constant(Folder *folder, MirInstruction *instruction, MirConstant constant) {
    /* They differ only in code that never runs. */
    if (mir_type_within(mir_constant_type(constant), instruction->type)) {
        instruction->opcode = MIR_CONST;
        instruction->operand_count = 0;
        instruction->inlined_depth = 0;
        instruction->constant = constant;
        instruction->type = mir_constant_type(constant);
        folder->changed = true;
    }
}

static void become_bool(Folder *folder, MirInstruction *instruction, bool truth) {
    become_constant(folder, instruction, (MirConstant){.kind = KIND_BOOL, .integer = truth});
}

static void become_operand(Folder *folder, MirValueId value, uint32_t index) {
    MirValueId operand = mir_instruction(folder->function, value)->operands[index];
    if (mir_may_replace(folder->function, value, operand)) {
        mir_replace(&folder->replacements, folder->function, value, operand);
    }
}

static bool is_integer(const MirFunction *function, MirValueId value, ValueKind kind,
                       int64_t integer) {
    const MirConstant *constant = mir_constant(function, value);
    return constant && constant->kind == kind && constant->integer == integer;
}

/* `x + 0`, `x * 1` and their like, for an Int. */
static void fold_identity(Folder *folder, MirValueId value) {
    const MirInstruction *instruction = mir_instruction(folder->function, value);
    Operator operation = instruction->operation;
    bool scales = operation == OPERATOR_MULTIPLY || operation == OPERATOR_DIVIDE;
    if (operation != OPERATOR_REMAINDER && operation != OPERATOR_BIT_AND &&
        mir_value_type(folder->function, instruction->operands[0]).kinds == KINDS_INT &&
        is_integer(folder->function, instruction->operands[1], KIND_INT, scales)) {
        become_operand(folder, value, 0);
    }
}

static void fold_equality(Folder *folder, MirInstruction *instruction) {
    KindSet left = mir_value_type(folder->function, instruction->operands[0]).kinds;
    KindSet right = mir_value_type(folder->function, instruction->operands[1]).kinds;
    bool asks_equal = instruction->operation == OPERATOR_EQUAL;
    if ((left | right) == KINDS_NULL) {
        become_bool(folder, instruction, asks_equal);
    } else if (!(left & right) && !((left & KINDS_NUMBER) && (right & KINDS_NUMBER))) {
        become_bool(folder, instruction, !asks_equal);
    }
}

static void fold_type_op(Folder *folder, MirValueId value) {
    MirInstruction *instruction = mir_instruction(folder->function, value);
    MirType type = mir_value_type(folder->function, instruction->operands[0]);
    bool always = mir_type_within(type, instruction->tested);
    if (instruction->operation == TYPE_OP_CAST) {
        if (always) {
            become_operand(folder, value, 0);
        }
    } else if (always || mir_type_meet(type, instruction->tested).kinds == 0) {
        become_bool(folder, instruction, always);
    }
}

/* A Branch on `b == false`, which is how `!b` looks for a Bool, is one on `b` the other way. */
static void fold_negated_branch(Folder *folder, MirBuilder *builder) {
    MirFunction *function = folder->function;
    MirInstruction *branch = mir_terminator(function, builder->block);
    const MirInstruction *test = mir_instruction(function, branch->operands[0]);
    if (test->opcode == MIR_COMPARE && test->operation == OPERATOR_EQUAL &&
        mir_value_type(function, test->operands[0]).kinds == KINDS_BOOL &&
        is_integer(function, test->operands[1], KIND_BOOL, false)) {
        MirEdge then_edge = branch->edges[0];
        branch->operands[0] = test->operands[0];
        mir_set_edge(builder, 0, branch->edges[1]);
        mir_set_edge(builder, 1, then_edge);
        folder->changed = true;
    }
}

static void fold_branch(Folder *folder, const MirInstruction *branch) {
    MirBuilder builder = mir_pass_builder(folder->pass, branch->block);
    MirConstant truth;
    if (evaluate(folder, branch, &truth)) {
        mir_keep_only_edge(&builder, truth.integer ? 0 : 1);
        folder->changed = true;
    } else {
        fold_negated_branch(folder, &builder);
    }
}

static void fold_instruction(Folder *folder, MirValueId value) {
    MirInstruction *instruction = mir_instruction(folder->function, value);
    mir_replace_uses(&folder->replacements, instruction);
    bool computes = instruction->opcode == MIR_BINOP || instruction->opcode == MIR_COMPARE ||
                    mir_is_box_call(instruction, SELECTOR_METHOD) ||
                    mir_is_box_call(instruction, SELECTOR_TEXT);
    MirConstant constant;
    if (computes && evaluate(folder, instruction, &constant)) {
        become_constant(folder, instruction, constant);
    } else if (instruction->opcode == MIR_BINOP) {
        fold_identity(folder, value);
    } else if (instruction->opcode == MIR_COMPARE && instruction->operation <= OPERATOR_NOT_EQUAL) {
        fold_equality(folder, instruction);
    } else if (instruction->opcode == MIR_TYPE_OP) {
        fold_type_op(folder, value);
    } else if (instruction->opcode == MIR_BRANCH) {
        fold_branch(folder, instruction);
    } else if (mir_is_box_call(instruction, SELECTOR_TEXT) &&
               mir_value_type(folder->function, instruction->operands[0]).kinds == KINDS_STRING) {
        become_operand(folder, value, 0);
    }
}

/* The block's dominator is gone, or nothing leads to it any more. */
static bool is_cut_off(const MirPass *pass, MirBlockId block) {
    IdList predecessors = mir_block(pass->function, block)->predecessors;
    for (uint32_t index = 0; index < predecessors.count; index++) {
        if (!mir_dominates(&pass->flow, block, predecessors.items[index])) {
            return mir_block(pass->function, pass->flow.dominator[block])->instructions.count == 0;
        }
    }
    return block != 0;
}

bool mir_fold_constants(MirPass *pass) {
    MirFunction *function = pass->function;
    Folder folder = {pass, function, mir_new_replacements(pass->scratch, function), false};
    for (uint32_t position = 0; position < pass->flow.count; position++) {
        MirBlockId block = pass->flow.order[position];
        if (is_cut_off(pass, block)) {
            mir_take_instructions(function, block);
            continue;
        }
        mir_replace_redundant_phis(function, block, &folder.replacements);
        IdList instructions = mir_block(function, block)->instructions;
        for (uint32_t index = 0; index < instructions.count; index++) {
            fold_instruction(&folder, instructions.items[index]);
        }
    }
    if (folder.changed) {
        mir_pass_enter(pass, function);
    }
    mir_apply_replacements(&folder.replacements, function);
    return folder.changed || folder.replacements.any;
}
