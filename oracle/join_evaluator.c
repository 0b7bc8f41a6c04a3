/* A frame is one Value for each value of its function, on a stack that is also the collector's
 * roots. Everything goes through the runtime's generic operations, the scans too. */
#include "oracle/join_evaluator.h"

#include <stdlib.h>

#include "compiler/join/structured.h"
#include "compiler/normal/normalized.h"
#include "compiler/support/limits.h"
#include "compiler/support/memory.h"

typedef struct {
    Runtime *runtime;
    const JoinInterface *interface;
    const RunRequest *request;
    const JoinModule *structured; /* one of these two is NULL */
    const NormalModule *normalized;
    BoxClass **classes;
    Value *stack; /* the static boxes' instances, by box, and then the frames */
    size_t height;
    size_t capacity;
    uint32_t depth;
    Span span;
    Value exit_value; /* what `exit` was given */
} Evaluator;

/* A place on the stack. Pointers into it last only until it next grows. */
typedef size_t Slot;

static Slot push_nulls(Evaluator *self, size_t count) {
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
    const Symbol *method = intern(self->interface->compilation, name);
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

static bool call_function(Evaluator *self, uint32_t id, Slot arguments, Value *result);

static bool call_method(Evaluator *self, const JoinOperation *call, Slot arguments, Value *result) {
    const JoinInterface *interface = self->interface;
    Value receiver = self->stack[arguments];
    const MirBox *box =
        receiver.kind == KIND_INSTANCE ? &interface->boxes.items[runtime_box_id(receiver)] : NULL;
    for (uint32_t index = 0; box && index < box->methods.count; index++) {
        MirMethod method = box->methods.items[index];
        if (method.name != call->name) {
            continue;
        }
        if (interface->signatures.items[method.function].parameter_count != call->operand_count) {
            return runtime_raise(self->runtime, ERROR_ARITY, "%s takes other arguments",
                                 call->name->text.bytes);
        }
        return call_function(self, method.function, arguments, result);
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
    Slot first = push_nulls(self, texts.count);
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

static bool has_type(Value value, MirType type) {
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
        return call_function(self, operation->callee, arguments, result);
    case OPERATION_BOX_CALL:
        return box_call(self, operation, arguments, result);
    case OPERATION_EXTERN_CALL:
        return extern_call(self, operation, operands, result);
    case OPERATION_NEW_BOX:
        *result = runtime_new_instance(runtime, self->classes[operation->box]);
        return true;
    case OPERATION_RAISE:
        return runtime_raise(runtime, operation->raise.kind, "%s",
                             operation->raise.message->text.bytes);
    case OPERATION_CHECK:
        *result = value_bool(has_type(operands[0], operation->tested));
        return true;
    case OPERATION_CAST:
        *result = operands[0];
        return has_type(operands[0], operation->tested) ||
               runtime_raise(runtime, ERROR_TYPE, "a cast of %s fails", kind_name(result->kind));
    }
    return false;
}

static bool compute(Evaluator *self, Slot frame, const JoinOperation *operation) {
    Slot arguments = push_nulls(self, operation->operand_count);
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

static bool make_test(Evaluator *self, Slot frame, JoinTest test, bool *holds) {
    bool truth = test.expected;
    self->span = test.span;
    bool running = test.value == NO_ID ||
                   runtime_condition(self->runtime, self->stack[frame + test.value], &truth);
    *holds = truth == test.expected;
    return running;
}

/* All the arguments are read before any parameter is written. */
static void pass_arguments(Evaluator *self, Slot frame, JoinBindings arguments,
                           JoinBindings parameters) {
    Slot copies = push_nulls(self, arguments.count);
    for (uint32_t index = 0; index < arguments.count; index++) {
        self->stack[copies + index] = self->stack[frame + arguments.items[index].value];
    }
    for (uint32_t index = 0; index < parameters.count; index++) {
        self->stack[frame + parameters.items[index].value] = self->stack[copies + index];
    }
    self->height = copies;
}

static bool merge(Evaluator *self, Slot frame, const JoinIfMerge *if_merge) {
    bool holds = true;
    for (uint32_t index = 0; holds && index < if_merge->tests.count; index++) {
        if (!make_test(self, frame, if_merge->tests.items[index], &holds)) {
            return false;
        }
    }
    for (uint32_t index = 0; index < if_merge->merges.count; index++) {
        JoinMerge each = if_merge->merges.items[index];
        self->stack[frame + each.result] =
            self->stack[frame + (holds ? each.then_value : each.else_value)];
    }
    return true;
}

static bool spend_step(Evaluator *self) {
    return runtime_charge(self->runtime, 1) &&
           (!runtime_wants_collection(self->runtime) ||
            runtime_collect(self->runtime, self->stack, self->height));
}

static bool run_body(Evaluator *self, const JoinFunction *function, Slot frame, Value *result) {
    bool running = true;
    for (uint32_t position = 0; running && spend_step(self); position++) {
        const JoinInstruction *instruction = &function->instructions.items[position];
        bool holds = false;
        switch (instruction->opcode) {
        case JOIN_COMPUTE:
            running = compute(self, frame, &instruction->operation);
            break;
        case JOIN_JUMP:
            running = make_test(self, frame, instruction->jump.test, &holds);
            if (holds) {
                const JoinPoint *target = &function->points.items[instruction->jump.target];
                pass_arguments(self, frame, instruction->jump.arguments, target->parameters);
                position = target->definition;
            }
            break;
        case JOIN_RET:
            *result = self->stack[frame + instruction->returned];
            return true;
        case JOIN_IF_MERGE:
        case JOIN_NESTED_IF_MERGE:
            running = merge(self, frame, &instruction->if_merge);
            break;
        case JOIN_CONDITIONAL_METHOD_CALL:
            running = make_test(self, frame, instruction->conditional.test, &holds) &&
                      (!holds || compute(self, frame, instruction->conditional.call));
            break;
        case JOIN_DEFINE:
            break;
        }
    }
    return false;
}

static void enter_environment(Evaluator *self, Slot frame, IdList env, IdList fields) {
    Slot copies = push_nulls(self, env.count);
    for (uint32_t index = 0; index < env.count; index++) {
        self->stack[copies + index] = self->stack[frame + env.items[index]];
    }
    for (uint32_t index = 0; index < fields.count; index++) {
        self->stack[frame + fields.items[index]] = self->stack[copies + index];
    }
    self->height = copies;
}

static bool run_family(Evaluator *self, const JpFamily *family, Slot frame, Value *result) {
    for (const JpInstruction *next = family->functions[JP_ENTRY].body; spend_step(self);) {
        if (next->opcode == JP_LET) {
            if (!compute(self, frame, next++->let)) {
                return false;
            }
            continue;
        }
        JoinTest test = {next->opcode == JP_IF ? next->condition : NO_ID, true, next->span};
        bool holds = false;
        if (!make_test(self, frame, test, &holds)) {
            return false;
        }
        const JpTransfer *transfer = &next->transfers[!holds];
        if (transfer->target == JP_RETURN) {
            *result = self->stack[frame + transfer->env.items[0]];
            return true;
        }
        const JpFunction *target = &family->functions[transfer->target];
        enter_environment(self, frame, transfer->env, target->env_layout.fields);
        next = target->body;
    }
    return false;
}

/* The arguments are the top of the stack, and become the first values of the frame. */
static bool call_function(Evaluator *self, uint32_t id, Slot arguments, Value *result) {
    const JoinSignature *signature = &self->interface->signatures.items[id];
    const JoinFunction *function = self->structured ? self->structured->functions.items[id] : NULL;
    const JpFamily *family = function ? NULL : &self->normalized->families[id];
    if (self->depth + signature->counts_depth > LIMIT_CALL_DEPTH) {
        return runtime_raise(self->runtime, ERROR_DEPTH, "too many calls are active");
    }
    push_nulls(self, (function ? function->values.count : family->value_count) -
                         signature->parameter_count);
    self->depth += signature->counts_depth;
    bool returned = function ? run_body(self, function, arguments, result)
                             : run_family(self, family, arguments, result);
    self->depth -= signature->counts_depth;
    return returned;
}

static RunResult evaluate(Evaluator self) {
    Runtime *runtime = self.runtime;
    const JoinInterface *interface = self.interface;
    runtime_begin(runtime, interface->compilation, self.request, false);
    self.classes = ARENA_ARRAY(&interface->compilation->arena, BoxClass *, interface->boxes.count);
    push_nulls(&self, interface->boxes.count);
    for (uint32_t box = 0; box < interface->boxes.count; box++) {
        self.classes[box] = runtime_define_box(runtime, interface->boxes.items[box].name, box);
        if (interface->boxes.items[box].is_static) {
            self.stack[box] = runtime_new_instance(runtime, self.classes[box]);
        }
    }
    Value value = value_null();
    bool returned = call_function(&self, interface->start, self.height, &value);
    RunResult result = runtime_result(runtime);
    result.status = value_exit_status(returned ? value : self.exit_value);
    result.span = self.span;
    free(self.stack);
    return result;
}

RunResult structured_evaluate(Runtime *runtime, const JoinModule *module,
                              const RunRequest *request) {
    return evaluate((Evaluator){runtime, &module->interface, request, .structured = module});
}

RunResult normalized_evaluate(Runtime *runtime, const NormalModule *module,
                              const RunRequest *request) {
    return evaluate((Evaluator){runtime, module->interface, request, .normalized = module});
}
