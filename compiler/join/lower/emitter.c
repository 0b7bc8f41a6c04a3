/* Variables, values and straight-line instructions. Labels are in label.c. */
#include "compiler/join/lower/emitter.h"

enum { USUAL_FUNCTION_LENGTH = 128 };

void emitter_begin(Emitter *emitter, Compilation *compilation, uint32_t parameter_count) {
    *emitter = (Emitter){
        .compilation = compilation,
        .scratch = &compilation->scratch,
        .reachable = true,
    };
    VECTOR_RESERVE(emitter->scratch, &emitter->function.instructions, USUAL_FUNCTION_LENGTH);
    VECTOR_RESERVE(emitter->scratch, &emitter->function.values, USUAL_FUNCTION_LENGTH);
    for (uint32_t index = 0; index < parameter_count; index++) {
        emitter_add_value(emitter, KINDS_ANY);
    }
}

#define MOVE_VECTOR(arena, vector)                                                                 \
    ((vector)->items =                                                                             \
         arena_copy((arena), (vector)->items, (vector)->count * sizeof *(vector)->items),          \
     (vector)->capacity = (vector)->count)

JoinFunction *emitter_finish(Emitter *emitter) {
    Arena *arena = &emitter->compilation->arena;
    JoinFunction *function = arena_copy(arena, &emitter->function, sizeof(JoinFunction));
    MOVE_VECTOR(arena, &function->instructions);
    MOVE_VECTOR(arena, &function->values);
    MOVE_VECTOR(arena, &function->points);
    MOVE_VECTOR(arena, &function->variable_names);
    MOVE_VECTOR(arena, &function->loops);
    return function;
}

VariableId emitter_add_variable(Emitter *emitter, const Symbol *name) {
    VECTOR_PUSH(emitter->scratch, &emitter->function.variable_names, name);
    VECTOR_PUSH(emitter->scratch, &emitter->variables, (Variable){.value = NO_ID});
    return emitter->variables.count - 1;
}

static void hold(Emitter *emitter, VariableId variable, JoinValueId value) {
    emitter->variables.items[variable].value = value;
    if (value != NO_ID && !value_at(emitter, value)->name) {
        value_at(emitter, value)->name = emitter->function.variable_names.items[variable];
    }
}

void emitter_declare(Emitter *emitter, VariableId variable, JoinValueId value) {
    emitter->variables.items[variable].declared_at = ++emitter->declaration_count;
    hold(emitter, variable, value);
}

void emitter_assign(Emitter *emitter, VariableId variable, JoinValueId value) {
    Variable *state = &emitter->variables.items[variable];
    if (state->value != value) {
        VECTOR_PUSH(emitter->scratch, &emitter->log,
                    (Change){variable, state->value, state->last_change});
        state->last_change = emitter->log.count;
        hold(emitter, variable, value);
    }
}

JoinValueId emitter_add_value(Emitter *emitter, KindSet kinds) {
    VECTOR_PUSH(emitter->scratch, &emitter->function.values, (JoinValue){NULL, kinds, NO_ID});
    return emitter->function.values.count - 1;
}

void emit_join_instruction(Emitter *emitter, const JoinInstruction *instruction) {
    if (emitter->reachable) {
        VECTOR_PUSH(emitter->scratch, &emitter->function.instructions, *instruction);
        emitter->reachable = !join_ends_body(instruction);
    }
}

void prepare_operation(Emitter *emitter, JoinOperation *operation) {
    if (operation->operand_count > 0) {
        operation->operands =
            copy_ids(&emitter->compilation->arena, operation->operands, operation->operand_count);
    }
    operation->result = emitter_add_value(
        emitter, operation_result_kinds(operation, emitter->function.values.items));
}

JoinValueId emit_operation(Emitter *emitter, JoinOperation operation) {
    prepare_operation(emitter, &operation);
    if (emitter->reachable) {
        value_at(emitter, operation.result)->computed_at = emitter->function.instructions.count;
    }
    emit_join_instruction(emitter,
                          &(JoinInstruction){JOIN_COMPUTE, operation.span, .operation = operation});
    return operation.result;
}

void emit_ret(Emitter *emitter, JoinValueId value, Span span) {
    emit_join_instruction(emitter, &(JoinInstruction){JOIN_RET, span, .returned = value});
}

JoinValueId emit_const(Emitter *emitter, MirConstant constant, Span span) {
    return emit_operation(emitter,
                          (JoinOperation){OPERATION_CONST, .span = span, .constant = constant});
}

JoinValueId emit_null(Emitter *emitter, Span span) {
    return emit_const(emitter, (MirConstant){KIND_NULL}, span);
}

JoinValueId emit_bool(Emitter *emitter, bool truth, Span span) {
    return emit_const(emitter, (MirConstant){KIND_BOOL, .integer = truth}, span);
}

JoinValueId emit_int(Emitter *emitter, int64_t integer, Span span) {
    return emit_const(emitter, (MirConstant){KIND_INT, .integer = integer}, span);
}

JoinValueId emit_string(Emitter *emitter, const Symbol *string, Span span) {
    return emit_const(emitter, (MirConstant){KIND_STRING, .string = string}, span);
}

JoinValueId emit_static_instance(Emitter *emitter, uint32_t box, Span span) {
    return emit_const(emitter, (MirConstant){KIND_INSTANCE, .static_box = box}, span);
}

JoinValueId emit_binary(Emitter *emitter, Operator operation, JoinValueId left, JoinValueId right,
                        Span span) {
    JoinValueId operands[] = {left, right};
    return emit_operation(
        emitter, (JoinOperation){OPERATION_BINARY, (uint8_t)operation, 2, operands, .span = span});
}

JoinValueId emit_type_op(Emitter *emitter, JoinOperationKind kind, JoinValueId value, MirType type,
                         Span span) {
    return emit_operation(
        emitter, (JoinOperation){(uint8_t)kind, 0, 1, &value, .span = span, .tested = type});
}

JoinValueId emit_cast(Emitter *emitter, JoinValueId value, KindSet kinds, Span span) {
    if ((value_at(emitter, value)->kinds & ~kinds) == 0) {
        return value;
    }
    return emit_type_op(emitter, OPERATION_CAST, value, (MirType){kinds, NO_ID}, span);
}

JoinValueId emit_raise(Emitter *emitter, ErrorKind kind, Text message, Span span) {
    return emit_operation(emitter,
                          (JoinOperation){OPERATION_RAISE, .span = span,
                                          .raise = {kind, intern(emitter->compilation, message)}});
}

JoinValueId emit_call(Emitter *emitter, uint32_t callee, Operands operands, Span span) {
    return emit_operation(emitter, (JoinOperation){OPERATION_CALL, 0, operands.count,
                                                   operands.items, .span = span, .callee = callee});
}

JoinValueId emit_box_call(Emitter *emitter, MirSelector selector, const Symbol *name,
                          Operands operands, Span span) {
    return emit_operation(emitter,
                          (JoinOperation){OPERATION_BOX_CALL, (uint8_t)selector, operands.count,
                                          operands.items, .span = span, .name = name});
}

JoinValueId emit_extern_call(Emitter *emitter, MirExtern which, Operands operands, Span span) {
    return emit_operation(emitter, (JoinOperation){OPERATION_EXTERN_CALL, (uint8_t)which,
                                                   operands.count, operands.items, .span = span});
}
