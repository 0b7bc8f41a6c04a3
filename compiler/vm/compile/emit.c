/* Writes the instructions inside blocks, each with the origin that its slow path needs. */
#include "compiler/vm/compile/compiler.h"

uint32_t emit(Compiler *compiler, Opcode opcode, Instruction fields) {
    Bytecode *bytecode = compiler->bytecode;
    VECTOR_PUSH(compiler->arena, &bytecode->code, fields);
    VECTOR_PUSH(compiler->arena, &bytecode->sites,
                (Site){.constant = NO_ID, .opcode = (uint8_t)opcode});
    return bytecode->code.count - 1;
}

void aim_jump(Compiler *compiler, uint32_t jump, uint32_t target) {
    compiler->bytecode->code.items[jump].a = (int32_t)((target - jump) * sizeof(Instruction));
}

void emit_move(Compiler *compiler, uint32_t target, uint32_t source) {
    emit(compiler, OP_MOVE,
         (Instruction){.a = register_offset(target), .b = register_offset(source)});
}

static uint32_t constant_index(Compiler *compiler, MirValueId value) {
    if (compiler->constant_indexes[value] == NO_ID) {
        compiler->constant_indexes[value] = compiler->bytecode->constants.count;
        VECTOR_PUSH(compiler->arena, &compiler->bytecode->constants,
                    *mir_constant(compiler->function, value));
    }
    return compiler->constant_indexes[value];
}

/* Puts a Const in the last instruction, with its kind in c. */
static void attach_constant(Compiler *compiler, MirValueId value) {
    const MirConstant *constant = mir_constant(compiler->function, value);
    Instruction *instruction = &VECTOR_LAST(&compiler->bytecode->code);
    instruction->c = (int32_t)constant->kind;
    if (kind_is_on_heap(constant->kind)) {
        VECTOR_LAST(&compiler->bytecode->sites).constant = constant_index(compiler, value);
    } else {
        instruction->integer = constant->integer;
    }
}

static void emit_load(Compiler *compiler, uint32_t target, MirValueId constant) {
    emit(compiler, OP_LOAD, (Instruction){.a = register_offset(target)});
    attach_constant(compiler, constant);
}

static void emit_scalar(Compiler *compiler, MirValueId result, Value scalar) {
    emit(compiler, OP_LOAD,
         (Instruction){.a = register_offset(compiler->registers[result]),
                       .c = (int32_t)scalar.kind,
                       .integer = scalar.integer});
}

void emit_copy(Compiler *compiler, uint32_t target, MirValueId value) {
    if (compiler->registers[value] == NO_ID) {
        emit_load(compiler, target, value);
    } else if (compiler->registers[value] != target) {
        emit_move(compiler, target, compiler->registers[value]);
    }
}

static Origin *attach_origin(Compiler *compiler, MirValueId value) {
    const MirInstruction *mir = mir_instruction(compiler->function, value);
    Origin *origin =
        arena_take(compiler->arena, sizeof *origin + mir->operand_count * sizeof(Location));
    *origin = (Origin){*mir, compiler->use_counts[value] ? compiler->registers[value] : NO_ID,
                       compiler->choices[value].has_barrier};
    origin->mir.operands = (Location *)(origin + 1);
    for (uint32_t index = 0; index < mir->operand_count; index++) {
        MirValueId operand = mir->operands[index];
        origin->mir.operands[index] = compiler->registers[operand] == NO_ID
                                          ? LOCATION_CONSTANT + constant_index(compiler, operand)
                                          : compiler->registers[operand];
    }
    if (mir->operand_count > compiler->bytecode->most_operands) {
        compiler->bytecode->most_operands = mir->operand_count;
    }
    VECTOR_LAST(&compiler->bytecode->sites).origin = origin;
    return origin;
}

static const int8_t *index_set(Compiler *compiler, MirValueId set) {
    const MirConstant *constant = mir_constant(compiler->function, set);
    if (!constant || constant->kind != KIND_STRING || constant->string->text.length > INT8_MAX) {
        return NULL;
    }
    int8_t *positions = memset(arena_take(compiler->arena, ASCII_COUNT), -1, ASCII_COUNT);
    for (size_t index = constant->string->text.length; index-- > 0;) {
        uint8_t byte = (uint8_t)constant->string->text.bytes[index];
        if (byte >= ASCII_COUNT) {
            return NULL;
        }
        positions[byte] = (int8_t)index;
    }
    return positions;
}

static Instruction with_registers(const Compiler *compiler, MirValueId value) {
    const Choice *choice = &compiler->choices[value];
    Instruction fields = choice->fields;
    int32_t *input_fields[] = {&fields.b, &fields.c, &fields.d};
    MirValueId in_a = value;
    uint32_t count = choice->input_count;
    if (opcode_is_store(choice->opcode)) {
        in_a = choice->inputs[--count];
        fields.d = choice->has_barrier;
    }
    fields.a = register_offset(compiler->registers[in_a]);
    for (uint32_t index = 0; index < count; index++) {
        *input_fields[index] = register_offset(compiler->registers[choice->inputs[index]]);
    }
    return fields;
}

static uint32_t emit_chosen(Compiler *compiler, MirValueId value) {
    const Choice *choice = &compiler->choices[value];
    const MirInstruction *mir = mir_instruction(compiler->function, value);
    uint32_t index = emit(compiler, choice->opcode, with_registers(compiler, value));
    Instruction *instruction = &compiler->bytecode->code.items[index];
    if (choice->constant != NO_ID) {
        attach_constant(compiler, choice->constant);
    }
    if (choice->opcode == OP_RETURN || choice->opcode == OP_SAFEPOINT) {
        return index;
    }
    Origin *origin = attach_origin(compiler, value);
    if (choice->opcode == OP_SCAN || choice->opcode == OP_ACCUMULATE) {
        origin->positions = index_set(compiler, mir->operands[1]);
        instruction->origin = origin;
    } else if (choice->opcode == OP_NEW_ARRAY) {
        instruction->origin = origin;
    } else if (choice->opcode == OP_CHECK_DEPTH) {
        instruction->c = mir->inlined_depth + 1;
    }
    /* These write no result on their fast paths. */
    if ((opcode_is_store(choice->opcode) || choice->opcode == OP_CHECK_DEPTH) &&
        origin->result != NO_ID) {
        emit_scalar(compiler, value, value_null());
    }
    return index;
}

uint32_t emit_test(Compiler *compiler, MirValueId test, bool when) {
    uint32_t index = emit_chosen(compiler, test);
    compiler->bytecode->code.items[index].d = when != compiler->choices[test].negated;
    compiler->bytecode->sites.items[index].jumps_when = when;
    return index;
}

/* A test whose Bool is needed as a value. */
static void emit_truth(Compiler *compiler, MirValueId value) {
    uint32_t to_true = emit_test(compiler, value, true);
    emit_scalar(compiler, value, value_bool(false));
    uint32_t to_end = emit(compiler, OP_JUMP, (Instruction){0});
    aim_jump(compiler, to_true, next_instruction(compiler));
    emit_scalar(compiler, value, value_bool(true));
    aim_jump(compiler, to_end, next_instruction(compiler));
}

static void emit_call(Compiler *compiler, MirValueId value) {
    const MirInstruction *mir = mir_instruction(compiler->function, value);
    for (uint32_t index = 0; index < mir->operand_count; index++) {
        emit_copy(compiler, compiler->first_argument + index, mir->operands[index]);
    }
    Instruction fields = {.a = register_offset(compiler->registers[value]),
                          .b = register_offset(compiler->first_argument),
                          .c = mir->inlined_depth,
                          .d = (int32_t)NO_ID};
    if (mir->opcode == MIR_CALL) {
        fields.callee = &compiler->bytecode->functions[mir->callee];
        fields.c += fields.callee->counts_depth;
    }
    emit(compiler, mir->opcode == MIR_CALL ? OP_CALL : OP_INVOKE, fields);
    attach_origin(compiler, value);
}

static void emit_builtin_or_call(Compiler *compiler, MirValueId value) {
    uint32_t receiver = compiler->registers[compiler->choices[value].inputs[0]];
    uint32_t to_builtin = emit(compiler, OP_IF_KIND,
                               (Instruction){.b = register_offset(receiver), .c = KINDS_INSTANCE});
    emit_call(compiler, value);
    uint32_t to_end = emit(compiler, OP_JUMP, (Instruction){0});
    aim_jump(compiler, to_builtin, next_instruction(compiler));
    emit_chosen(compiler, value);
    aim_jump(compiler, to_end, next_instruction(compiler));
}

void emit_instruction(Compiler *compiler, MirValueId value) {
    const Choice *choice = &compiler->choices[value];
    if (!choice->emits) {
        return;
    }
    if (choice->opcode == OP_LOAD) {
        emit_load(compiler, compiler->registers[value], value);
    } else if (opcode_is_test(choice->opcode)) {
        emit_truth(compiler, value);
    } else if (passes_arguments(choice)) {
        emit_call(compiler, value);
    } else if (choice->may_invoke) {
        emit_builtin_or_call(compiler, value);
    } else {
        emit_chosen(compiler, value);
    }
}
