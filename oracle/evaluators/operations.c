/* One operation, by the runtime's generic means alone: the scans too. */
#include "compiler/support/memory.h"
#include "oracle/evaluators/evaluator.h"

Slot evaluator_push_nulls(Evaluator *self, size_t count) {
    if (self->height + count >= self->capacity) {
        self->capacity = 2 * (self->height + count) + 1;
        self->stack = memory_resize(self->stack, self->capacity * sizeof(Value));
    }
    memset(self->stack + self->height, 0, count * sizeof(Value));
    self->height += count;
    return self->height - count;
}

static bool call_builtin(Evaluator *self, Value receiver, Text name, Value argument,
                         Value *result) {
    const Symbol *method = intern(self->compilation, name);
    return runtime_call_builtin(self->runtime, receiver, method, &argument, 1, result);
}

/* Where the character of `text` at `position` is in `set`; `*exists` is false past either end. */
static bool look_up(Evaluator *self, Value text, Value set, int64_t position, Value *place,
                    bool *exists) {
    Value character;
    if (!call_builtin(self, text, TEXT("charAt"), value_int(position), &character)) {
        return false;
    }
    *exists = runtime_string_text(character).length > 0;
    return call_builtin(self, set, TEXT("indexOf"), character, place);
}

static bool scan(Evaluator *self, const Value *operands, bool forward, Value *result) {
    int64_t limit = operands[3].integer;
    *result = operands[2];
    while (forward ? result->integer < limit : result->integer > limit) {
        Value place;
        bool exists = false;
        if (!look_up(self, operands[0], operands[1], result->integer - !forward, &place, &exists)) {
            return false;
        }
        if (!exists || place.integer < 0) {
            break;
        }
        result->integer += forward ? 1 : -1;
    }
    return true;
}

static bool accumulate(Evaluator *self, const Value *operands, Value *total) {
    bool running = true;
    *total = operands[4];
    for (int64_t at = operands[2].integer; running && at < operands[3].integer; at++) {
        Value digit;
        bool exists = false;
        running = look_up(self, operands[0], operands[1], at, &digit, &exists);
        if (running && exists) {
            running =
                runtime_binary(self->runtime, OPERATOR_MULTIPLY, *total, operands[5], total) &&
                runtime_binary(self->runtime, OPERATOR_ADD, *total, digit, total);
        }
    }
    return running;
}

static bool call_method(Evaluator *self, const JoinOperation *call, Slot arguments, Value *result) {
    Value receiver = self->stack[arguments];
    const MirBox *box =
        receiver.kind == KIND_INSTANCE ? &self->boxes[runtime_box_id(receiver)] : NULL;
    for (uint32_t index = 0; box && index < box->methods.count; index++) {
        MirMethod method = box->methods.items[index];
        if (method.name != call->name) {
            continue;
        }
        if (evaluator_signature(self, method.function).parameter_count != call->operand_count) {
            return runtime_raise(self->runtime, ERROR_ARITY, "%s takes other arguments",
                                 call->name->text.bytes);
        }
        return evaluator_call(self, method.function, arguments, result);
    }
    return runtime_call_builtin(self->runtime, receiver, call->name, self->stack + arguments + 1,
                                call->operand_count - 1, result);
}

static bool box_call(Evaluator *self, const JoinOperation *call, Slot arguments, Value *result) {
    Runtime *runtime = self->runtime;
    const Value *operands = self->stack + arguments;
    switch (call->variant) {
    case SELECTOR_GET_FIELD:
        return runtime_get_field(runtime, operands[0], call->name, result);
    case SELECTOR_SET_FIELD:
        return runtime_set_field(runtime, operands[0], call->name, operands[1]);
    case SELECTOR_GET_INDEX:
        return runtime_get_index(runtime, operands[0], operands[1], result);
    case SELECTOR_SET_INDEX:
        return runtime_set_index(runtime, operands[0], operands[1], operands[2]);
    case SELECTOR_TEXT:
        return runtime_text(runtime, operands[0], result);
    case SELECTOR_AWAIT:
        return runtime_await(runtime, operands[0], result);
    case SELECTOR_SCAN_FORWARD:
    case SELECTOR_SCAN_BACKWARD:
        return scan(self, operands, call->variant == SELECTOR_SCAN_FORWARD, result);
    case SELECTOR_ACCUMULATE:
        return accumulate(self, operands, result);
    default:
        return call_method(self, call, arguments, result);
    }
}

static Value program_arguments(Evaluator *self) {
    TextList texts = self->request->arguments;
    Slot first = evaluator_push_nulls(self, texts.count);
    for (uint32_t index = 0; index < texts.count; index++) {
        self->stack[first + index] = runtime_new_string(self->runtime, texts.items[index]);
    }
    return runtime_new_array(self->runtime, self->stack + first, texts.count);
}

static bool extern_call(Evaluator *self, const JoinOperation *call, const Value *operands,
                        Value *result) {
    switch (call->variant) {
    case EXTERN_PRINT:
        return runtime_print(self->runtime, operands[0]);
    case EXTERN_EXIT:
        self->exit_value = operands[0];
        return false;
    case EXTERN_NEW_ARRAY:
        *result = runtime_new_array(self->runtime, operands, call->operand_count);
        return true;
    case EXTERN_NEW_MAP:
        *result = runtime_new_map(self->runtime);
        return true;
    case EXTERN_NEW_FUTURE:
        *result = runtime_new_future(self->runtime, operands[0]);
        return true;
    default:
        *result = program_arguments(self);
        return true;
    }
}

static Value constant_value(Evaluator *self, MirConstant constant) {
    switch (constant.kind) {
    case KIND_STRING:
        return runtime_literal(self->runtime, constant.string);
    case KIND_INSTANCE:
        return self->stack[constant.static_box];
    case KIND_FLOAT:
        return value_float(constant.real);
    default:
        return (Value){.integer = constant.integer, .kind = constant.kind};
    }
}

bool evaluator_has_type(Value value, MirType type) {
    return (type.kinds & 1 << value.kind) &&
           (value.kind != KIND_INSTANCE || type.box == NO_ID || type.box == runtime_box_id(value));
}

static bool apply(Evaluator *self, const JoinOperation *operation, Slot arguments, Value *result) {
    Runtime *runtime = self->runtime;
    const Value *operands = self->stack + arguments;
    bool truth = false;
    switch ((JoinOperationKind)operation->kind) {
    case OPERATION_CONST:
        *result = constant_value(self, operation->constant);
        return true;
    case OPERATION_BINARY:
        return runtime_binary(runtime, operation->variant, operands[0], operands[1], result);
    case OPERATION_NEGATE:
        return runtime_negate(runtime, operands[0], result);
    case OPERATION_COMPLEMENT:
        return runtime_complement(runtime, operands[0], result);
    case OPERATION_NOT:
    case OPERATION_SELECT:
        if (!runtime_condition(runtime, operands[0], &truth)) {
            return false;
        }
        *result = operation->kind == OPERATION_NOT ? value_bool(!truth) : operands[truth ? 1 : 2];
        return true;
    case OPERATION_CALL:
        return evaluator_call(self, operation->callee, arguments, result);
    case OPERATION_BOX_CALL:
        return box_call(self, operation, arguments, result);
    case OPERATION_EXTERN_CALL:
        return extern_call(self, operation, operands, result);
    case OPERATION_NEW_BOX:
        *result = runtime_new_instance(runtime, self->classes[operation->box]);
        return true;
    case OPERATION_RAISE:
        return runtime_raise(runtime, operation->raise.kind, "the program raises an error");
    case OPERATION_CHECK:
        *result = value_bool(evaluator_has_type(operands[0], operation->tested));
        return true;
    case OPERATION_CAST:
        *result = operands[0];
        return evaluator_has_type(operands[0], operation->tested) ||
               runtime_raise(runtime, ERROR_TYPE, "a cast of %s fails", kind_name(result->kind));
    }
    return false;
}

bool evaluator_compute(Evaluator *self, Slot frame, const JoinOperation *operation) {
    Slot arguments = evaluator_push_nulls(self, operation->operand_count);
    for (uint32_t index = 0; index < operation->operand_count; index++) {
        self->stack[arguments + index] = self->stack[frame + operation->operands[index]];
    }
    Value result = value_null();
    self->span = operation->span;
    bool running = apply(self, operation, arguments, &result);
    self->stack[frame + operation->result] = result;
    self->height = arguments;
    return running;
}
